"""Scripts of about `n` lines, each long in its own way. Every one leaves a result in `x`."""


def lines(template, count):
    return "\n".join(template.format(i=i, next=i + 1) for i in range(count))


START = "x = 0; M = matrix(1, 2, 2); while (FALSE) x = 1\n"

LONG_SCRIPTS = {
    "scalars": lambda n: START + lines("x = x + {i}", n),
    "matrices": lambda n: START + lines("M = abs(M - {i})", n) + "\nx = sum(M)",
    "updates": lambda n: START + lines("M[1,2] = x + {i}", n) + "\nx = sum(M)",
    "ifs": lambda n: START + lines("if (x < {i}) {{\n  x = x + 1\n}}", n // 3),
    "loops": lambda n: START + lines("for (i in 1:2) {{\n  x = x + {i}\n}}", n // 3),
    "else_ifs": lambda n: START + lines("if (x == {next})\n  y{i} = {i}\nelse", n // 3) + " x = 7",
    "functions": lambda n: (
        START
        + lines(
            "f{i} = function(Double a) return (Double b) {{\n  b = a\n  if (a > {i}) b = 1\n}}\nx = f{i}(x)", n // 5
        )
    ),
    "chained_calls": lambda n: (
        lines("f{i} = function(Double a) return (Double b) {{\n  b = a\n  if (a < 0) b = f{next}(a)\n}}", n // 4)
        + f"\nf{n // 4} = function(Double a) return (Double b) {{ b = a }}\nx = f0(1)"
    ),
    "variables": lambda n: (
        START + lines("v{i} = M + {i}", n // 2) + "\nwhile (FALSE) {}\n" + lines("x = x + sum(v{i})", n // 2)
    ),
    "variables_and_ifs": lambda n: (
        START + lines("v{i} = M + {i}", n // 4) + "\n" + lines("if (x >= 0) {{\n  x = sum(v{i})\n}}", n // 4)
    ),
    "one_loop": lambda n: (
        START + "for (i in 1:2) {\n" + lines("v{i} = x + {i}\nif (v{i} > 0) {{\n  x = x + 1\n}}", n // 4) + "}"
    ),
}
