"""The expressions that programs are made of. Those of cell operators and aggregates are derived from the spec.

A form is `type: text`. A type is i, d, b or s for a scalar, or two sizes for a matrix, each a letter or 1. In the text:

    {i} {rc}   an expression of that type; {n} is an integer or a double
    {rc!}      one that is exact, so that rounding cannot change what a step function makes of it
    {rc+}      one that is exact and at least 1
    {rc$}      an exact variable
    {#r} {@r}  that size, and an index up to it
    {a|b}      one of these words

A `~` after the type marks a result that is not exact.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from tests.support import SPEC


class Form(NamedTuple):
    type: str
    exact: bool
    text: str


def parsed(lines):
    pairs = (line.strip().split(": ", 1) for line in lines.strip().splitlines())
    return [Form(kind.rstrip("~"), not kind.endswith("~"), text) for kind, text in pairs]


# By opcode. One that is not named gets exact operands, and its result counts as rounded.
CONTINUOUS = {"+", "-", "*", "min", "max", "nmin", "nmax", "abs", "tanh", "atan"}
CONTINUOUS |= {f"ua{axis}{fold}" for axis in ("", "r", "c") for fold in ("k+", "min", "max", "mean")}
EXACT = {op for op in CONTINUOUS if "tan" not in op and "mean" not in op}
EXACT |= {"%%", "%/%", "sign", "floor", "ceil", "round", "isna", "isnan", "isinf", "uarimax", "uarimin", "uaktrace"}
EXACT |= {"==", "!=", "<", "<=", ">", ">=", "&&", "||", "xor", "!", "bitwAnd", "bitwOr", "bitwXor"}
EXACT |= {"bitwShiftL", "bitwShiftR"}
# Operands that keep a result finite and small. `X` stands for the operand's type.
DOMAINS = {
    **dict.fromkeys(("/", "%%", "%/%"), ("{X!}", "{X+}")),
    **dict.fromkeys(("exp", "sinh", "cosh", "ua*", "uar*", "uac*"), ("({X!} %% 3)",)),
    **dict.fromkeys(("asin", "acos"), ("(1 / {X+})",)),
    **dict.fromkeys(("bitwAnd", "bitwOr", "bitwXor"), ("({X!} %% 64)", "({X!} %% 64)")),
    **dict.fromkeys(("bitwShiftL", "bitwShiftR"), ("({X!} %% 64)", "({X+} %% 4)")),
    **dict.fromkeys(("nmin", "nmax"), ("({X} + 11)",) * 3),  # SystemDS gets them wrong on sparse matrices
    "^": ("({X+} %% 4 + 1)", "({X!} %% 3)"),
    "sqrt": ("{X+}",),
    "log": ("{X+}", "({X+} + 1)"),
}
UNBOUNDED = {"/", "%%", "sqrt", "log", "asin", "acos"}  # outside their domains they give NaN or Infinity

WRITTEN = parsed(r"""
    i: {nrow|ncol}({rc$})
    i: ({nrow|ncol}({rc}) + 1)
    i: length({rc})
    i: as.integer({d!} %% 100)
    i: as.integer({b})
    i: countDistinct({rc!})
    i: countDistinctApprox({rc!} %% 4)
    i: ifelse({b}, {i}, {i})
    i: (-{i})
    d: (-{d})
    d: as.double({i|b})
    d: as.scalar({rc$}[{@r},{@c}])
    d: as.scalar({11})
    d: ifelse({b}, {d}, {d})
    d: trace({rr})
    d: trace({rk} %*% {kr})
    d: sum({rc} * {rc})
    d: sum({rc} ^ 2)
    d: {sum|mean}({rk} %*% {kc})
    r1: rowSums({rk} %*% {kc})
    1c: colSums({rk} %*% {kc})
    r1: diag({rk} %*% {kr})
    d: sum({rc$} * ({rc$} - {rk} %*% t({ck})) ^ 2)
    d: sum(({rc$} - {rc$} * ({rk} %*% t({ck}))) ^ 2)
    d~: sum({rc$} * log({rk+} %*% t({ck+}) + {0|1}))
    rc: ({rc$} * ({rk} %*% t({ck})))
    rc: (({rc$} != 0) * ({rk} %*% t({ck}) - {rc$}))
    rc: (({rk$} * ({rc} %*% t({kc}))) %*% {kc})
    rc~: (({rk$} / ({rc+} %*% t({kc+}) + {0|1})) %*% {kc})
    rc~: (t({kr}) %*% ({kc$} / ({kj+} %*% {jc+})))
    rc~: ({rc$} * (1 / (1 + exp(-(sign({rk!}) %*% t(sign({ck!})))))))
    rc~: ({rc$} * {abs|sin|round}({rk!} %*% t({ck!})))
    d: as.scalar(t({r1}) %*% {r1})
    d: median({r1+})
    d: quantile({r1+}, {0.25|0.5|0.75})
    d~: sd({rc!})
    d~: mean({r1!}, {r1+})
    d~: moment({r1$}, {2|3|4})
    d~: cov(rbind({r1!}, {11!}), rbind({r1!}, {11!}))
    d~: interQuartileMean(rbind({r1$}, {r1$}, {r1$}, {r1$}))
    d~: det(matrix({rr!} %% 2 / {#r} / 4 + diag(matrix(1, {#r}, 1)), rows={#r}, cols={#r}))
    d~: {pnorm|pexp}(target={d+})
    d~: {qnorm|qexp}(target={0.1|0.5|0.9})
    d~: {pt|pchisq}(target={d+}, df=3)
    d~: pf(target={d+}, df1=3, df2=4)
    d~: cdf(target={d+}, dist="normal")
    d~: icdf(target={0.2|0.7}, dist="normal")
    b: ({b} {&|\|} {b})
    b: xor({b}, {b})
    b: (!{b})
    b: as.logical({i!})
    b: contains(target={rc!}, pattern={0|1|2})
    b: ({s} {==|!=|<|>} {s})
    s: ({s} + {i!})
    s: ({s} + {b})
    s: ({i!} + {s})
    s: ifelse({b}, {s}, {s})
    s: append({s}, {s})
    rc: (-{rc})
    rc: t({cr})
    rc: ({rk} %*% {kc})
    rc: (t({kr}) %*% {kc})
    rc: ({rk} %*% t({ck}))
    rc: ({rk} %*% {kj} %*% {jc})
    rc: ({rc} ^ {1|2|3})
    rc: ({rc} {*|/} {1|2})
    rc: ({rc} + {n} * {rc})
    rc: (1 - {rc} * {rc})
    rc: ifelse({rc!} > 0, {rc}, {rc|d})
    rc: ppred({rc!}, {rc!}, "{==|<|>=}")
    rc: outer({r1!}, {1c!}, "{+|-|*|<|==|min}")
    rc: matrix({d}, rows={#r}, cols={#c})
    rc: matrix({cr}, rows={#r}, cols={#c}, byrow={TRUE|FALSE})
    rc: rev({rc})
    rc: roll({rc}, {0|1|2})
    rc: {cumsum|cummin|cummax|rowcumsum}({rc})
    rc: cumprod(sign({rc!}))
    rc: order(target={rc!}, by={@c}, decreasing={TRUE|FALSE}, index.return=FALSE)
    rc: replace(target={rc!}, pattern={0|1|NaN}, replacement={0|3})
    rc: table(floor({k1+} %% {#r}) + 1, floor({k1+} %% {#c}) + 1, {#r}, {#c})
    rr: {lower.tri|upper.tri}(target={rr}, diag={TRUE|FALSE}, values=TRUE)
    rr: diag({r1})
    r1: diag({rr})
    r1: {rc$}[,{@c}]
    1c: {rc$}[{@r},]
    11: {rc$}[{@r},{@c}]
    11: as.matrix({d})
    r1: seq(1, {#r})
    r1: order(target={r1!}, by=1, decreasing={TRUE|FALSE}, index.return=TRUE)
    r1: rowSums({cbind|append}({rc}, {rk}))
    1c: colSums(rbind({rc}, {kc}))
    1c: colSums(removeEmpty(target={rc!}, margin="rows"))
    r1: rowCountDistinct({rc+} %% 4 + 1)
    1c: colCountDistinct({rc+} %% 4 + 1)
    d: sum(unique({rc!}))
    r1: cumsumprod(cbind({r1}, {r1!} > 0))
    r1: aggregate(target={k1}, groups=floor({k1+} %% {#r}) + 1, fn="{sum|count}", ngroups={#r})
    r1: sample({#r}, {#r}, FALSE, {3|4})
    r1~: rowSds({rc!})
    1c~: colSds({rc!})
    r1~: solve({rr!} %% 2 / {#r} / 4 + diag(matrix(1, {#r}, 1)), {r1})
    rr~: inv({rr!} %% 2 / {#r} / 4 + diag(matrix(1, {#r}, 1)))
    rr~: cholesky(diag({r1+}) + 1)
    r1~: solve({lower.tri|upper.tri}(target={rr!} %% 2 / {#r} + diag({r1+}), diag=TRUE, values=TRUE), {r1})
    r1~: (inv({rr!} %% 2 / {#r} / 4 + diag(matrix(1, {#r}, 1))) %*% {r1})
    rc: table(seq(1, {#r}), floor({r1+} %% {#c}) + 1, {#r}, {#c})
    rc: (table(floor({k1+} %% {#r}) + 1, seq(1, {#k}), {#r}, {#k}) %*% {kc})
    rc: (diag({r1}) %*% {rc})
    rc: ({rc} %*% diag({c1}))
    rc: (matrix({0|1|2}, {#r}, {#k}) %*% {kc})
    rr: ({rr} {+|-} diag({r1}))
    rr: (diag({r1}) {+|-} {rr})
    r1: diag({rk} %*% t({rk}))
    rc: ({rc} {+|-|*} matrix({0|1|2}, {#r}, {#c}))
    rc: (cbind({rk}, {r1}) %*% rbind({kc}, {1c}))
""")

# What the statements use, and then what no program does, by name or by the spec's file.
IN_STATEMENTS = {"[]", "[]=", "%*%", "print", "toString", "list", "rand", "eval"}
LEFT_OUT = {
    "files": "a program stands alone, with no files",
    "sites": "a program stands alone, with no sites",
    "frames": "programs have no frames",
    "services": "they need a database, lineage or a model, or change only how a matrix is stored",
    "dnn": "their shapes are not made of the program's sizes",
    "weighted": "their shapes are not made of the program's sizes",
    "einsum": "its shapes are not made of the program's sizes",
    **dict.fromkeys(("eigen", "svd", "qr", "lu", "sqrtMatrixJava"), "signs and pivots may rightly differ"),
    **dict.fromkeys(("fft", "ifft", "fft_linearized", "ifft_linearized"), "SystemDS needs powers of two"),
    **dict.fromkeys(("stft", "interQuantile"), "SystemDS always fails"),
    **dict.fromkeys(("qchisq", "qt", "qf"), "SystemDS solves them to less than the tolerance"),
    **dict.fromkeys(("rowClassMeet", "remove", "evalList", "as.list"), "they give several results or a list"),
    **dict.fromkeys(("stop", "assert"), "a program runs to its end"),
    **dict.fromkeys(("rowCountDistinctApprox", "colCountDistinctApprox"), "SystemDS's compiler takes them for scalars"),
    "local": "SystemDS has it switched off",
    "time": "it differs from run to run",
    "exists": "it switches off what frees variables",
}


def _operator(builtin):
    """The opcode and operator of a builtin that only passes its arguments on to a cell operator or an aggregate."""
    match = re.fullmatch(r"`([^`]+)`\([\w=, ]+\)", builtin.into)
    arity = sum(not parameter.mark for parameter in builtin.parameters)
    if match and not any(parameter.literal for parameter in builtin.parameters):
        for kernel in OPCODES[match[1]].kernels:
            op = kernel.constants.get("op")
            if isinstance(op, AggregateOp) and builtin.area == "aggregates":
                return match[1], op, arity
            if isinstance(op, CellOp) and (op.arity == arity or builtin.parameters[-1].mark):
                return match[1], op, arity
    return None


def _signatures(opcode, op, arity):
    """Each is the result's type and the operands' types."""
    if isinstance(op, AggregateOp):
        return [({"row": "r1", "col": "1c"}.get(op.direction, "d"), ["rr" if op.direction == "diagonal" else "rc"])]
    if op.scalar_rule == "choice":
        return []
    on_matrices = [["rc"] * arity]
    if arity == 2 and op.scalar_rule != "logical":  # SystemDS misreads a number that meets a matrix in & and |
        on_matrices += [["rc", "r1"], ["rc", "1c"], ["rc", "n"]]
        on_matrices += [["n", "rc"]] * (opcode not in ("log", "bitwShiftL", "bitwShiftR"))  # and gets these wrong
    on_scalars = {
        "number": [("i", ["i"] * arity), ("d", ["d", *["n"] * (arity - 1)])],
        "comparison": [("b", ["n", "n"])],
        "logical": [],
    }.get(op.scalar_rule, [("d", ["n"] * arity)])
    return [*(("rc", operands) for operands in on_matrices), *on_scalars]


def derived(finite):
    """Unless results must be `finite`, operands may lie outside an operator's domain."""
    for builtin in SPEC.builtins:
        if found := _operator(builtin):
            opcode, op, arity = found
            name = builtin.names[0]
            plain = ("{X}" if opcode in CONTINUOUS else "{X!}",) * arity
            for result, types in _signatures(opcode, op, arity):
                yield Form(result, opcode in EXACT, _call(name, DOMAINS.get(opcode, plain), types))
                if not finite and opcode in UNBOUNDED and result != "i":
                    yield Form(result, opcode in EXACT, _call(name, plain, types))


def _call(name, domain, types):
    operands = [text.replace("X", each) for text, each in zip(domain, types, strict=False)]
    if name[0].isalpha():
        return f"{name}({', '.join(operands)})"
    return f"({f' {name} '.join(operands)})" if len(operands) == 2 else f"({name}({operands[0]}))"


def by_type(forms):
    """Matrices go together, as one form serves many shapes."""
    table = defaultdict(list)
    for form in forms:
        table[form.type if len(form.type) == 1 else "matrix"].append(form)
    return table
