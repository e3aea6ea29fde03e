title: Variables, casts and calls

layouts:
  Assign:
    fields: ["x: operand", "out: result"]
  Copy:
    fields: ["x: variable", "out: result_name"]
  Move:
    fields: []
    tails:
      - {instead: ["x: variable", "out: result_name"]}
      - {instead: ["x: variable", "path: word", "format: word"]}
  Variables:
    fields: ["names+: variable"]
  FCall:
    fields: ["namespace: word", "function: word", "optimised: bool = true", "argument_count: int",
      "result_count: int", "arguments*argument_count: argument", "results*result_count: result_name"]
  Time:
    fields: ["out: result"]
  Spoof:
    fields: []
    tails:
      - {dialect: "2.0", instead: ["code: word", "inputs*: operand", "out: result", "threads: int"]}
      - {dialect: "3.4", instead: ["generator: word", "code: word", "inputs*: operand", "out: result", "threads: int"]}
      - dialect: "3.4"
        instead: ["generator: word", "code: word", "input_count: int", "result_count: int", "inputs*input_count: operand",
          "results*result_count: result_name"]

opcodes:
  - {opcode: "assignvar", type: Variable, layout: Assign, link: copy, doc: Sets a variable to a scalar.,
    example: {given: {x: 2.5}, gives: 2.5}}
  - {opcode: "cpvar", type: Variable, layout: Copy, link: copy, doc: "Gives a value a second name, and copies no cell.",
    example: {given: {x: [[1, 2]]}, gives: [[1, 2]]}}
  - {opcode: "mvvar", type: Variable, layout: Move, link: move, kernel: io.files.kernels.move,
    doc: "Renames a variable, or with a path and a format, moves it to a file.",
    example: {given: {x: [[1, 2]]}, gives: [[1, 2]]}}
  - {opcode: "rmvar", type: Variable, layout: Variables, link: remove, doc: Frees variables.,
    example: {run: "CP°assignvar°1·SCALAR·INT64·true°a·SCALAR·INT64‡CP°rmvar°a‡CP°print°a·SCALAR·INT64°o·SCALAR·STRING",
      fails: "a is not defined"}}
  - {opcode: "exists", type: AggregateUnary, link: exists, doc: "Whether a variable, or one named by a string, is set.",
    example: {dml: "if (1 > 2) x = 1; print(exists(x))", prints: "FALSE"}}
  - {opcode: "castdts", type: Variable, layout: Unary, kernel: [control.variables.matrix_to_scalar, control.variables.identity_scalar, frames.casts.to_scalar, control.lists.to_scalar],
    doc: "The scalar in a 1x1 matrix or frame, or in a list of one.", example: {given: {x: [[4]]}, gives: 4.0}}
  - {opcode: "castdtm", type: Variable, types: {SPARK: Cast}, layout: Unary, exec: [CP, SPARK],
    kernel: [control.variables.identity_matrix, control.variables.scalar_to_matrix, frames.casts.to_matrix, control.lists.to_matrix],
    doc: "A matrix from a scalar, a frame or a list.", example: {given: {x: 4}, gives: [[4]]}}
  - {opcode: "castdtl", type: Variable, layout: Unary, since: "3.4", kernel: control.lists.to_list,
    doc: The list inside a list of one.,
    example: {dml: "L = list(list(1, 2)); print(length(as.list(L[1])))", prints: "2"}}
  - opcode: "castvt{to}"
    each: {to: {d: double, i: integer, b: boolean}}
    type: Variable
    layout: Unary
    kernel: "control.variables.to_{to}"
    doc: "A scalar as {to}."
    example: {given: {x: -2.5}}
    examples: {castvtd: -2.5, castvti: -2, castvtb: true}
  - {opcode: "fcall", type: FCall, link: call, effects: true, doc: Calls a DML function.,
    example: {dml: "f = function(Int n) return (Int r) { if (n < 2) r = 1 else r = n * f(n - 1) }; print(f(5))",
      prints: "120"}}
  - {opcode: "eval", type: BuiltinNary, layout: Nary, kernel: control.calls.evaluate, effects: true,
    doc: "Calls a function by name. An output of type LIST takes all the results; any other takes the first, as a matrix.",
    example: {dml: "f = function(Double a) return (Double b) { b = 2 * a }; arguments = list(4);
      for (i in 1:1) print(sum(eval('f', arguments)))", prints: "8.0"}}
  - {opcode: "defer", type: BuiltinNary, layout: Nary, own: true, kernel: control.calls.defer, effects: true,
    doc: "In a worker of a parfor, records a write to a result: the number of its merge, the value and four bounds.",
    example: {dml: "R = as.matrix(0); parfor (i in 1:3) R += i; print(as.scalar(R))", prints: "6.0"}}
  - {opcode: "select", type: AggregateBinary, layout: Binary, own: true, kernel: matmul.selection.product,
    doc: "A matrix product in which a zero on the left also cancels NaN. The library picks rows so.",
    example: {given: {left: [[0, 1]], right: [[.nan], [5]]}, gives: [[5]]}}
  - {opcode: "time", type: Rand, layout: Time, kernel: control.variables.time, effects: true, repeatable: true,
    doc: Nanoseconds on a steady clock., example: {dml: "start = time(); print(time() >= start)", prints: "TRUE"}}
  - {opcode: "stop", type: Unary, kernel: control.variables.stop, effects: true, repeatable: true,
    doc: Ends the run with an error., example: {dml: "stop('no data')", fails: "no data"}}
  - {opcode: "assert", type: Unary, kernel: control.variables.check, effects: true, repeatable: true,
    doc: Ends the run unless it is given TRUE., example: {given: {x: true}, gives: true}}
  - {opcode: "spoof", type: SpoofFused, layout: Spoof, exec: [CP, SPARK, GPU@3.4], link: fused,
    doc: "A fused operator of our own, whose generator is DMLRUN. One that names a class of SystemDS's JVM cannot run.",
    example: {dml: "X = seq(1, 3); print(sum(X * X + 1))", prints: "17.0"}}
  - {opcode: "tee", type: Tee, layout: Unary, exec: [CP, OOC], since: "3.4", kernel: control.variables.identity,
    doc: "Gives its input, which any number of instructions may read.", example: {given: {x: [[1, 2]]}, gives: [[1, 2]]}}
  - opcode: "{op}"
    each: {op: {prefetch: Prefetch, local: Local, broadcast: Broadcast, trigremote: TrigRemote,
      _evict: EvictLineageCache}}
    type: "{op}"
    layout: Unary
    since: "3.4"
    kernel: control.variables.identity
    doc: A hint about placement or caching. On CP it gives its input.
    example: {given: {x: [[1, 2]]}, gives: [[1, 2]]}

builtins:
  - {call: "as.scalar(x)", aliases: [castAsScalar], into: "`castdts`(x)"}
  - {call: "as.matrix(x)", into: "`castdtm`(x)"}
  - {call: "as.list(x)", into: "`castdtl`(x)"}
  - {call: "as.double(x)", into: "`castvtd`(x)"}
  - {call: "as.integer(x)", into: "`castvti`(x)", doc: Towards zero.}
  - {call: "as.logical(x)", aliases: [as.boolean], into: "`castvtb`(x)"}
  - {call: "exists(variable)", into: "`exists`(variable)"}
  - {call: "eval(name, arguments...)", into: "`eval`(name, arguments, out='MATRIX')",
    doc: "The first result of the function with that name, as a matrix. One list is spread over the parameters."}
  - {call: "evalList(name, arguments...)", into: "`eval`(name, arguments, out='LIST')",
    doc: "As eval, but gives all the results in a list."}
  - {call: "time()", into: "`time`()", doc: Nanoseconds on a steady clock.}
  - {call: "stop(message)", into: "`stop`(message)"}
  - {call: "assert(condition)", into: "`assert`(condition)"}
  - {call: "local(x)", into: "x", doc: "A hint about placement, with no effect."}
