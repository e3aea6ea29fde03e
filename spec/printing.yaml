title: Printing

opcodes:
  - {opcode: "print", type: Unary, effects: true, kernel: printing.line, doc: Prints a line.,
    example: {dml: "print(1e7)", prints: "1.0E7"}}
  - {opcode: "printf", type: BuiltinNary, layout: Nary, effects: true}
  - {opcode: "toString", type: ParameterizedBuiltin, layout: Parameterized}

builtins:
  - {call: 'print(x = "")', into: "`print`(x)"}
