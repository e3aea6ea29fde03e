title: Printing

opcodes:
  - {opcode: "print", type: Unary, effects: true, kernel: control.printing.line, doc: Prints a line.,
    example: {dml: "print(1e7)", prints: "1.0E7"}}
  - {opcode: "printf", type: BuiltinNary, layout: Nary, effects: true, kernel: control.printing.formatted_line,
    doc: "Prints a line in a format, as Java's String.format does.",
    example: {dml: "print('%5.2f|%-3d|%b', 0.125, 7, TRUE)", prints: " 0.13|7  |true"}}
  - opcode: "toString"
    type: ParameterizedBuiltin
    kernel: [control.printing.matrix_text, control.printing.list_text, frames.display.text, control.printing.plain_text]
    doc: "A value as text. With `sparse`, a matrix has a line for each non-zero: its row, column and value."
    example: {given: {target: [[1, 0.25], [0, -3]], decimal: 1, linesep: ";"}, gives: "1.0 0.2;0.0 -3.0;"}

builtins:
  - {call: 'print(x: scalar = "")', into: "`print`(x)"}
  - {call: "print(x)", into: "`print`(toString(x))"}
  - {call: "print(format, values...)", into: "`printf`(format, values)",
    doc: "As Java's String.format: `%d` takes an integer, `%f`, `%e` and `%g` a double, and `%s` any scalar."}
  - call: "toString(target, rows?, cols?, decimal?, sparse?, sep?, linesep?)"
    into: "`toString`(target=target, rows=rows, cols=cols, decimal=decimal, sparse=sparse, sep=sep, linesep=linesep)"
    doc: "By default 100 rows and columns with 3 decimals, a space between cells and a line break after each row."
