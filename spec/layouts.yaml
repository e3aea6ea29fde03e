title: Layouts that several areas share

# A field is "name: kind". `?` after the name makes it optional, `*` and `+` make it a run, and "= value" is
# what the compiler writes. Each tail that matches a back end and dialect is one form there, and adds its
# `fields` or stands `instead` of them. Thread counts are parsed and not obeyed: kernels use all cores.
layouts:
  Unary:
    fields: ["x: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int", "in_place?: bool"]}
      - {exec: OOC, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Binary:
    fields: ["left: operand", "right: operand", "out: result"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int", "in_place?: word"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Ternary:
    fields: ["first: operand", "second: operand", "third: operand", "out: result"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
      - {exec: OOC, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Nary:
    fields: ["inputs*: operand", "out: result"]
  AggregateUnary:
    fields: ["x: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["blocks: NONE|SINGLE_BLOCK|MULTI_BLOCK"]}
      - {exec: GPU, fields: ["spare?: word"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  ParameterizedBuiltin:
    fields: ["parameters*: parameter", "out: result"]
    hints: [k, broadcast, bRmEmptyBC, maxdim]
  TwoResults:
    fields: ["x: operand", "first: result_name", "second: result_name"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
  ThreeResults:
    fields: ["x: operand", "first: result_name", "second: result_name", "third: result_name"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
