title: Printing

opcodes:
  - {opcode: "print", type: Unary, effects: true}
  - {opcode: "printf", type: BuiltinNary, layout: Nary, effects: true}
  - {opcode: "toString", type: ParameterizedBuiltin, layout: Parameterized}
