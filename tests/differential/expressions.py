"""Writes random expressions of a given type, and declares the variables that they need."""

import re
from functools import cache
from typing import NamedTuple

from tests.differential import forms

HOLE = re.compile(r"\{([^{}]*)\}")
TYPE = re.compile(r"([idbsn]|[rckj1]{2})([!+$]?)")
SPECIAL = ("NaN", "Inf", "-Inf")
GROWING = re.compile(r"[-+*^/] |%\*%|[sS]um|[pP]rod|Shift|exp|sinh|cosh|[vV]ar|trace|moment|cov|table|aggregate")
NOT_PLAIN = re.compile(
    r"cum|order|table|rev|roll|tri\(|(?<!replace\()target=|Distinct|unique|median|quantile|moment|cov|Quartile|det|"
    r"sample|seq|cholesky|\{s\}|bitw|[vV]ars?\(|[sS]ds?\(|\{r1!\}, \{r1\+"
)


@cache
def _forms(finite, plain):
    return forms.by_type(
        f for f in (*forms.WRITTEN, *forms.derived(finite)) if not (plain and NOT_PLAIN.search(f.text))
    )


class Variable(NamedTuple):
    name: str
    type: str | tuple[int, int]
    exact: bool


class ExpressionWriter:
    def __init__(self, chance, style):
        self.chance, self.pick, self.style = chance, chance.choice, style
        self.sizes = [self.pick(choices) for choices in style.sizes]
        self.variables, self.counters, self.setup = [], [], []
        self.sparsities = self.pick(((1,), (1, 1, 1, 0.6, 0.1), (1, 0.1, 0.1, 0.02)))
        self.names = 0

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def shape(self):
        return self.pick([*self.sizes, *self.sizes, 1]), self.pick([*self.sizes, 1])

    def declare(self, kind, exact):
        variable = Variable(self.fresh(kind if isinstance(kind, str) else "M"), kind, exact)
        self.setup.append(f"{variable.name} = {self.literal(kind) if isinstance(kind, str) else self.data(*kind)}")
        if not isinstance(kind, str) and not self.style.for_systemds and self.chance.random() < 0.15:
            row, col = (self.chance.randint(1, size) for size in kind)
            self.setup.append(f"{variable.name}[{row},{col}] = {self.pick(SPECIAL)}")
        self.variables.append(variable)
        return variable

    def literal(self, kind):
        if kind == "d" and not self.style.for_systemds and self.chance.random() < 0.03:
            return f"({self.pick(SPECIAL)})"
        words = {"i": "0 1 2 3 7 (-2)", "d": "0.0 1.0 0.5 2.0 2.5 (-1.5)", "b": "TRUE FALSE", "s": "'a' 'B' 'x_'"}
        return self.pick(words[kind].split())

    def data(self, rows, cols):
        """Halves: dense, sparse, all zero, or a view of another matrix."""

        def drawn(rows, cols):
            sparsity, seed = self.pick(self.sparsities), self.chance.randint(1, 999)
            if self.style.for_systemds and rows * cols * sparsity < 1.5:  # it would take the matrix for all zeros
                sparsity = 1
            return f"round(rand(rows={rows}, cols={cols}, min=-6, max=6, sparsity={sparsity}, seed={seed})) / 2"

        match self.chance.randrange(12):
            case 0:
                return f"matrix(0, {rows}, {cols})"
            case 1 | 2:
                return f"t({drawn(cols, rows)})"
            case 3 | 4:
                whole = self.fresh("W")
                self.setup.append(f"{whole} = {drawn(rows + 2, cols + 1)}")
                return f"{whole}[2:{rows + 1},2:{cols + 1}]"
        return drawn(rows, cols)

    def variable(self, kind, exact):
        found = [v for v in self.variables if v.type == kind and v.exact >= exact]
        return (self.pick(found) if found else self.declare(kind, exact=True)).name

    def index(self, size):
        if self.counters and self.chance.random() < 0.7:
            return f"({self.pick(self.counters)} %% {size} + 1)"
        return str(self.chance.randint(1, size))

    def expression(self, kind, exact, depth):
        kind = self.pick("idd") if kind == "n" else kind
        table = _forms(self.style.for_systemds, self.chance.random() < self.style.plain_share)
        choices = table[kind if isinstance(kind, str) else "matrix"]
        if depth > 0 and choices and self.chance.random() < 0.9:
            form = self.pick(choices)
            while form.exact < exact or (sizes := self.bind(form.type, kind)) is None:
                form = self.pick(choices)
            return self.filled(form.text, sizes, exact, depth - 1)
        if kind == "i" and self.counters and self.chance.random() < 0.4:
            return self.pick(self.counters)
        return (
            self.literal(kind) if isinstance(kind, str) and self.chance.random() < 0.3 else self.variable(kind, exact)
        )

    def bind(self, pattern, kind):
        """A size for each letter, if the pattern can give that type."""
        sizes = {"1": 1}
        if not isinstance(kind, str) and any(sizes.setdefault(a, b) != b for a, b in zip(pattern, kind, strict=True)):
            return None
        return {letter: self.pick(self.sizes) for letter in "rckj"} | sizes

    def filled(self, text, sizes, exact, depth):
        def fill(hole):
            word = self.pick(re.split(r"(?<!\\)\|", hole[1])).replace("\\", "")
            if word[0] in "#@":
                return str(sizes[word[1]]) if word[0] == "#" else self.index(sizes[word[1]])
            if not (match := TYPE.fullmatch(word)):
                return word
            kind = match[1] if len(match[1]) == 1 else tuple(sizes[letter] for letter in match[1])
            if match[2] == "$":
                return self.variable(kind, True)
            inner = self.expression(kind, exact or bool(match[2]), depth - (self.chance.random() < 0.3))
            return f"(abs({inner}) + 1)" if match[2] == "+" else inner

        return HOLE.sub(fill, text)

    def bounded(self, kind, exact, depth=3):
        """A value that stays small however often it is fed back."""
        bare = self.chance.random() < 0.3
        text = self.expression(kind, exact, 1 if bare else depth)
        if kind in ("b", "s") or (bare and not GROWING.search(text)):
            return text
        if not exact:
            return f"atan({text})"
        return (
            f"{text} %% 7"
            if kind == "i"
            else self.pick((f"floor({text} * 2) %% 9 / 2", f"max(min(ceil({text}), 4), -3)"))
        )
