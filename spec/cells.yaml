title: Cell-wise operations

layouts:
  Logarithm:
    fields: []
    tails:
      - {exec: CP, instead: ["x: operand", "out: result", "threads?: int", "in_place?: bool"]}
      - {exec: CP, instead: ["left: operand", "right: operand", "out: result", "threads?: int"]}
      - {exec: [SPARK, GPU, OOC], instead: ["x: operand", "out: result"]}
      - {exec: [SPARK, OOC], instead: ["left: operand", "right: operand", "out: result"]}
  Outer:
    fields: ["operator: binary_op", "left: operand", "right: operand", "out: result"]

# `scalar` is the type that scalars give: a double by default; `number` keeps integers; `comparison` gives a
# boolean; `logical` gives one unless an operand is a double; `choice` has the type of its last two operands.
# Cells of a matrix are always doubles. `ufunc` is a shortcut that the tests hold to the formula.
cells:
  plus: {opcode: "+", arity: 2, formula: a + b, ufunc: add, scalar: number, text: true,
    examples: {"7 + 2": "9", "TRUE + TRUE": "2.0", "'a' + 1.0": a1.0}}
  minus: {opcode: "-", arity: 2, formula: a - b, ufunc: subtract, scalar: number, scalar_first: "s-r"}
  times: {opcode: "*", arity: 2, formula: a * b, ufunc: multiply, scalar: number, examples: {"0 * NaN": NaN}}
  divide: {opcode: "/", arity: 2, formula: a / b, ufunc: divide, scalar_first: "so",
    examples: {"8 / 2": "4.0", "1 / 0": Infinity}}
  modulus: {opcode: "%%", arity: 2, formula: a - truncate(a / b) * b, scalar: number,
    examples: {"-7 %% 2": "-1", "1 %% 0.1": "0.0"}}
  integer_divide: {opcode: "%/%", arity: 2, formula: truncate(a / b), scalar: number, examples: {"-7 %/% 2": "-3"}}
  power: {opcode: "^", arity: 2, formula: "power(a, b)", examples: {"7 ^ 2": "49.0", "1 ^ NaN": NaN}}
  square: {opcode: "^2", arity: 2, formula: a * a}
  twice: {opcode: "*2", arity: 2, formula: a + a, scalar: number}
  one_minus_times: {opcode: "1-*", arity: 2, formula: 1.0 - a * b}
  minus_nonzero: {opcode: "-nz", arity: 2, formula: a - b if a != 0.0 else 0.0}
  minimum: {opcode: "min", arity: 2, formula: "minimum(a, b)", ufunc: minimum, scalar: number,
    examples: {"min(1, NaN)": NaN}}
  maximum: {opcode: "max", arity: 2, formula: "maximum(a, b)", ufunc: maximum, scalar: number,
    examples: {"max(7, 2.0)": "7.0"}}
  equal: {opcode: "==", arity: 2, formula: a == b, scalar: comparison, text: true, examples: {"'1' == 1": "TRUE"}}
  not_equal: {opcode: "!=", arity: 2, formula: a != b, scalar: comparison, text: true}
  less: {opcode: "<", arity: 2, formula: a < b, scalar: comparison, text: true, examples: {"'10' < '9'": "TRUE"}}
  less_or_equal: {opcode: "<=", arity: 2, formula: a <= b, scalar: comparison, text: true}
  greater: {opcode: ">", arity: 2, formula: a > b, scalar: comparison, text: true, examples: {"NaN > 1": "FALSE"}}
  greater_or_equal: {opcode: ">=", arity: 2, formula: a >= b, scalar: comparison, text: true}
  both: {opcode: "&&", arity: 2, formula: a != 0.0 and b != 0.0, scalar: logical}
  either: {opcode: "||", arity: 2, formula: a != 0.0 or b != 0.0, scalar: logical}
  one_of: {opcode: "xor", arity: 2, formula: (a != 0.0) != (b != 0.0), scalar: logical}
  bit_and: {opcode: "bitwAnd", arity: 2, formula: "bit_and(a, b)", scalar: number}
  bit_or: {opcode: "bitwOr", arity: 2, formula: "bit_or(a, b)", scalar: number}
  bit_xor: {opcode: "bitwXor", arity: 2, formula: "bit_xor(a, b)", scalar: number}
  shift_left: {opcode: "bitwShiftL", arity: 2, formula: "shift_left(a, b)", scalar: number}
  shift_right: {opcode: "bitwShiftR", arity: 2, formula: "shift_right(a, b)", scalar: number}
  log_base: {opcode: "log", arity: 2, formula: log(a) / log(b)}
  log_base_nonzero: {opcode: "log_nz", arity: 2, formula: 0.0 if a == 0.0 or b == 0.0 else log(a) / log(b)}

  log: {opcode: "log", arity: 1, formula: log(a), ufunc: log}
  log_nonzero: {opcode: "log_nz", arity: 1, formula: 0.0 if a == 0.0 else log(a)}
  negation: {opcode: "!", arity: 1, formula: a == 0.0, scalar: logical}
  abs: {opcode: "abs", arity: 1, formula: abs(a), ufunc: absolute, scalar: number, examples: {"abs(-7)": "7"}}
  sign: {opcode: "sign", arity: 1, formula: 1.0 if a > 0.0 else -1.0 if a < 0.0 else a, ufunc: sign}
  round: {opcode: "round", arity: 1, formula: floor(a) + (a - floor(a) >= 0.5),
    examples: {"round(2.5)": "3.0", "round(-2.5)": "-2.0"}}
  floor: {opcode: "floor", arity: 1, formula: floor(a), ufunc: floor}
  ceil: {opcode: "ceil", arity: 1, formula: ceil(a), ufunc: ceil}
  sqrt: {opcode: "sqrt", arity: 1, formula: sqrt(a), ufunc: sqrt}
  half_power: {opcode: "^0.5", arity: 1, formula: inf if a == -inf else sqrt(a) + 0.0}
  exp: {opcode: "exp", arity: 1, formula: exp(a), ufunc: exp}
  sin: {opcode: "sin", arity: 1, formula: sin(a), ufunc: sin}
  cos: {opcode: "cos", arity: 1, formula: cos(a), ufunc: cos}
  tan: {opcode: "tan", arity: 1, formula: tan(a), ufunc: tan}
  asin: {opcode: "asin", arity: 1, formula: asin(a), ufunc: asin}
  acos: {opcode: "acos", arity: 1, formula: acos(a), ufunc: acos}
  atan: {opcode: "atan", arity: 1, formula: atan(a), ufunc: atan}
  sinh: {opcode: "sinh", arity: 1, formula: sinh(a), ufunc: sinh}
  cosh: {opcode: "cosh", arity: 1, formula: cosh(a), ufunc: cosh}
  tanh: {opcode: "tanh", arity: 1, formula: tanh(a), ufunc: tanh}
  sigmoid: {opcode: "sigmoid", arity: 1, formula: 1.0 / (1.0 + exp(-a))}
  sprop: {opcode: "sprop", arity: 1, formula: a * (1.0 - a)}
  plogp: {opcode: "plogp", arity: 1, formula: 0.0 if a == 0.0 else a * log(a)}
  isna: {opcode: "isna", arity: 1, formula: a != a, scalar: number}
  isnan: {opcode: "isnan", arity: 1, formula: a != a, scalar: number}
  isinf: {opcode: "isinf", arity: 1, formula: abs(a) == inf, scalar: number}

  plus_times: {opcode: "+*", arity: 3, formula: a + b * c}
  minus_times: {opcode: "-*", arity: 3, formula: a - b * c}
  ifelse: {opcode: "ifelse", arity: 3, formula: b if a != 0.0 else c, scalar: choice,
    examples: {"ifelse(TRUE, 7, 2.5)": "7.0"}}

defaults:
  opcodes: {type: Binary, exec: [CP, SPARK, GPU, FED@3.4, OOC@3.4]}

opcodes:
  - opcode: "{op}"
    each: {op: {"+": plus, "-": minus, "*": times, "/": divide, "%%": modulus, "%/%": integer_divide, "^": power,
      "1-*": one_minus_times}}
    types: {GPU: ArithmeticBinary}
    cell: "{op}"
    tags: [broadcast]
    example: {given: {left: [[7, -7]], right: 2}}
    examples: {"+": [[9, -5]], "-": [[5, -9]], "*": [[14, -14]], "/": [[3.5, -3.5]], "%%": [[1, -1]],
      "%/%": [[3, -3]], "^": [[49, 49]], "1-*": [[-13, 15]]}
  - opcode: "{op}"
    each: {op: {"^2": square, "*2": twice}}
    types: {GPU: ArithmeticBinary}
    cell: "{op}"
    example: {given: {left: [[3, -4]], right: 2}}
    examples: {"^2": [[9, 16]], "*2": [[6, -8]]}
  - opcode: "-nz"
    types: {GPU: ArithmeticBinary}
    exec: [CP, SPARK@3.4, GPU, FED@3.4, OOC@3.4]
    cell: minus_nonzero
    example: {given: {left: [[3, 0]], right: 2}, gives: [[1, 0]]}
  - opcode: "{op}"
    each: {op: {"min": minimum, "max": maximum}}
    types: {GPU: BuiltinBinary}
    cell: "{op}"
    tags: [broadcast]
    example: {given: {left: [[1, 5], [4, 2]], right: [[3, 3]]}}
    examples: {"min": [[1, 3], [3, 2]], "max": [[3, 5], [4, 3]]}
  - opcode: "{op}"
    each: {op: {"==": equal, "!=": not_equal, "<": less, "<=": less_or_equal, ">": greater, ">=": greater_or_equal}}
    types: {GPU: RelationalBinary}
    cell: "{op}"
    kernel: frames.compare.frames
    tags: [broadcast, comparison]
    example: {given: {left: [[1, 2, 3]], right: 2}}
    examples: {"==": [[0, 1, 0]], "!=": [[1, 0, 1]], "<": [[1, 0, 0]], "<=": [[1, 1, 0]], ">": [[0, 0, 1]],
      ">=": [[0, 1, 1]]}
  - opcode: "{op}"
    each: {op: {"&&": both, "||": either, "xor": one_of, "bitwAnd": bit_and, "bitwOr": bit_or, "bitwXor": bit_xor,
      "bitwShiftL": shift_left, "bitwShiftR": shift_right}}
    exec: [CP, SPARK, FED@3.4, OOC@3.4]
    cell: "{op}"
    tags: [broadcast]
    example: {given: {left: [[0, 6]], right: 2}}
    examples: {"&&": [[0, 1]], "||": [[1, 1]], "xor": [[1, 0]], "bitwAnd": [[0, 2]], "bitwOr": [[2, 6]],
      "bitwXor": [[2, 4]], "bitwShiftL": [[0, 24]], "bitwShiftR": [[0, 1]]}
  - {opcode: "log", type: Builtin, types: {GPU: BuiltinUnary}, layout: Logarithm, exec: [CP, SPARK, GPU, OOC@3.4],
    cell: [log, log_base], example: {given: {left: [[4, 1]], right: 2}, gives: [[2, 0]]}}
  - {opcode: "log_nz", type: Builtin, layout: Logarithm, exec: [CP, SPARK, OOC@3.4], cell: [log_nonzero, log_base_nonzero],
    example: {given: {left: [[4, 0]], right: 2}, gives: [[2, 0]]}}
  - opcode: "{op}"
    each: {op: [abs, sign, round, floor, ceil, sqrt, exp, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, sigmoid]}
    type: Unary
    types: {GPU: BuiltinUnary}
    exec: [CP, SPARK, GPU, OOC@3.4]
    cell: "{op}"
    example: {given: {x: [[0, 0.5]]}}
    examples: {abs: [[0, 0.5]], sign: [[0, 1]], round: [[0, 1]], floor: [[0, 0]], ceil: [[0, 1]],
      sqrt: [[0, 0.7071067812]], exp: [[1, 1.6487212707]], sin: [[0, 0.4794255386]], cos: [[1, 0.8775825619]],
      tan: [[0, 0.5463024898]], asin: [[0, 0.5235987756]], acos: [[1.5707963268, 1.0471975512]],
      atan: [[0, 0.463647609]], sinh: [[0, 0.5210953055]], cosh: [[1, 1.1276259652]], tanh: [[0, 0.4621171573]],
      sigmoid: [[0.5, 0.6224593312]]}
  - opcode: "{op}"
    each: {op: {"!": negation, "sprop": sprop, "plogp": plogp, "isna": isna, "isnan": isnan, "isinf": isinf}}
    type: Unary
    exec: [CP, SPARK, OOC@3.4]
    cell: "{op}"
    example: {given: {x: [[0, 1, .nan, .inf]]}}
    examples: {"!": [[1, 0, 0, 0]], sprop: [[0, 0, .nan, -.inf]], plogp: [[0, 0, .nan, .inf]], isna: [[0, 0, 1, 0]],
      isnan: [[0, 0, 1, 0]], isinf: [[0, 0, 0, 1]]}
  - opcode: "{op}"
    each: {op: {"+*": plus_times, "-*": minus_times}}
    type: Ternary
    types: {GPU: ArithmeticBinary}
    cell: "{op}"
    example: {given: {first: [[1, 2]], second: 10, third: [[3, 4]]}}
    examples: {"+*": [[31, 42]], "-*": [[-29, -38]]}
  - {opcode: "^0.5", type: Unary, own: true, exec: CP, cell: half_power, doc: "`x ^ 0.5`, which is not quite `sqrt`:",
    example: {given: {x: [[4, -.inf]]}, gives: [[2, .inf]]}}
  - {opcode: "ifelse", type: Ternary, exec: [CP, SPARK, FED@3.4, OOC@3.4], cell: ifelse,
    example: {given: {first: [[1, 0]], second: [[3, 4]], third: 9}, gives: [[3, 9]]}}
  - opcode: "n{op}"
    each: {op: {"+": plus, "min": minimum, "max": maximum}}
    type: BuiltinNary
    layout: Nary
    exec: [CP, SPARK]
    cell: "{op}"
    cpu_fusion: fold
    doc: Folds any number of operands with
    example: {given: {inputs: [[[1, 5]], [[4, 2]], 3]}}
    examples: {"n+": [[8, 10]], nmin: [[1, 2]], nmax: [[4, 5]]}
  - {opcode: "n*", type: BuiltinNary, layout: Nary, exec: [CP, SPARK], since: "3.4", cell: times,
    doc: Folds any number of operands with, example: {given: {inputs: [[[1, 5]], [[4, 2]], 3]}, gives: [[12, 30]]}}
  - {opcode: "outer", type: Binary, layout: Outer, own: true, exec: CP, kernel: cells.cellwise.outer,
    cpu_fusion: outer, views: [],
    doc: Applies the operator to every cell of a column and every cell of a row.,
    example: {given: {operator: "<", left: [[1], [2]], right: [[2, 3]]}, gives: [[1, 1], [0, 1]]}}

builtins:
  - {call: "`{op}`(a, b)", each: {op: ["+", "-", "*", "/", "%%", "%/%", "^"]}, into: "`{op}`(a, b)"}
  - {call: "`{op}`(a, b)", each: {op: tagged(comparison)}, into: "`{op}`(a, b)"}
  - {call: "`&`(a, b)", aliases: ["&&"], into: "`&&`(a, b)", doc: Both sides are always evaluated.}
  - {call: "`|`(a, b)", aliases: ["||"], into: "`||`(a, b)", doc: Both sides are always evaluated.}
  - {call: "`!`(a)", into: "`!`(a)"}
  - {call: "`-`(a)", into: "`*`(-1, a)"}
  - {call: "`+`(a)", into: "a"}
  - {call: "{f}(x)", into: "`{f}`(x)",
    each: {f: [abs, sign, floor, sqrt, exp, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, log]}}
  - {call: "round(x)", into: "`round`(x)", doc: Halves go up.}
  - {call: "ceil(x)", aliases: [ceiling], into: "`ceil`(x)"}
  - {call: "log(x, base)", into: "`log`(left=x, right=base)"}
  - {call: "is.na(x)", aliases: [isNA], into: "`isna`(x)"}
  - {call: "is.nan(x)", aliases: [isNaN], into: "`isnan`(x)"}
  - {call: "is.infinite(x)", aliases: [isInf], into: "`isinf`(x)"}
  - {call: "xor(a, b)", into: "`xor`(a, b)"}
  - {call: "{f}(a, b)", each: {f: [bitwAnd, bitwOr, bitwXor, bitwShiftL, bitwShiftR]}, into: "`{f}`(a, b)",
    doc: On 32-bit integers.}
  - {call: "{f}(a, b)", each: {f: [min, max]}, aliases: ["p{f}"], into: "`{f}`(a, b)", doc: Cell by cell.}
  - {call: "{f}(a, b, c, more...)", each: {f: [min, max]}, aliases: ["p{f}"], into: "`n{f}`(a, b, c, more)"}
  - {call: "ifelse(test, yes, no)", into: "`ifelse`(test, yes, no)",
    doc: "Both branches are evaluated, unless they are scalars and the test is a constant."}
  - {call: 'ppred(a, b, op: "{op}")', each: {op: tagged(comparison)}, into: "`{op}`(a, b)"}
  - {call: 'outer(column, row, op: "{op}")', each: {op: {"&": "&&", "|": "||"}}, into: '`outer`("{op}", column, row)'}
  - {call: "outer(column, row, op)", into: "`outer`(op, column, row)",
    doc: "Applies a binary operator, given as a string, to every pair."}
