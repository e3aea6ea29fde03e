"""Writes random DML programs that are well typed, end soon, and print all their variables."""

import random
from typing import NamedTuple

from tests.differential.expressions import ExpressionWriter, Variable

DECLARED = {"i": "Integer", "d": "Double", "b": "Boolean", "s": "String"}


class Style(NamedTuple):
    sizes: tuple[tuple[int, ...], ...]  # a program takes one size from each
    for_systemds: bool  # steers round its faults; its zeros may or may not absorb NaN, so all values are finite
    plain_share: float  # of the expressions, those that must be of the kind that fusion and compiled loops take
    statements: str  # a letter of `Writer.statement` for each chance


STYLES = {
    "systemds": Style(((2, 3, 4), (3, 5, 12)), True, 0.0, "aaaaaawwcifWulpe"),
    "small": Style(((2, 3), (4, 5, 9)), False, 0.3, "aaaaawwwcciffWulpezgQIIC"),
    "loops": Style(((2, 3, 4), (5, 9, 9, 190)), False, 1.0, "aaaawwwwwccciifWugQrvD"),
    "fusion": Style(((2, 3, 8, 17), (33, 70), (70, 129, 300)), False, 0.9, "aaaaaaaawcfzooSSIIC"),
}


def program(seed, style):
    """The text, and the names of its variables."""
    return Writer(random.Random(f"{style} {seed}"), STYLES[style]).program()


class Writer(ExpressionWriter):
    def __init__(self, chance, style):
        super().__init__(chance, style)
        self.functions = []
        self.calls = 0  # around the present statement

    def program(self):
        for kind in ("i", "i", "d", "d", "b", "s", self.shape(), self.shape(), self.shape()):
            self.declare(kind, exact=True)
        for kind in ("d", self.shape(), self.shape()):
            self.declare(kind, exact=False)
        body = self.block(self.chance.randint(3, 7), depth=2) if self.style.plain_share < 1 else self.for_loop(3)
        # A loop hides the first values from both compilers.
        barrier = ["while (FALSE) {}"] * (self.chance.random() < 0.7)
        shown = [self.printing(v.name, v.type) for v in self.variables] if self.style.for_systemds else []
        return "\n".join([*self.functions, *self.setup, *barrier, *body, *shown]), [v.name for v in self.variables]

    def printing(self, text, kind):
        return f"print({text})" if isinstance(kind, str) else f"print(toString({text}, decimal=10))"

    def block(self, count, depth):
        return [line for _ in range(count) for line in self.statement(depth)]

    def nested(self, header, depth, *last):
        return [
            f"{header} {{",
            *(f"  {line}" for line in (*self.block(self.chance.randint(1, 4), depth - 1), *last)),
            "}",
        ]

    def statement(self, depth):
        letter = self.pick([each for each in self.style.statements if depth or each not in "ifW"])
        write = {
            "a": self.assignment,
            "w": self.update,
            "o": self.rotation,
            "S": self.stencil,
            "C": self.sweep,
            "c": self.copy,
            "I": self.idiom,
            "i": lambda: self.branches(depth),
            "f": lambda: self.for_loop(depth),
            "W": lambda: self.while_loop(depth),
            "u": self.call,
            "r": lambda: self.call(recurses=True),
            "v": self.window,
            "D": self.recurrence,
            "e": self.evaluation,
            "l": self.listing,
            "p": self.output,
            "z": self.empty,
            "g": self.growth,
            "Q": self.queue,
        }
        return write[letter]()

    def matrix(self):
        return self.pick([v for v in self.variables if not isinstance(v.type, str)])

    def assignment(self):
        target = self.pick([v for v in self.variables if v.type != "s" or not self.counters])
        return [f"{target.name} = {self.bounded(target.type, target.exact)}"]

    def span(self, size, length):
        first = self.index(size - length + 1)
        return "" if length == size else first if length == 1 else f"{first}:({first} + {length - 1})"

    def ranges(self, whole, part):
        rows, cols = map(self.span, whole, part)
        return f"{rows},{cols}" if rows or cols else f"1:{part[0]},"

    def update(self):
        """Writes a value or a slice to a cell or a range."""
        target = self.matrix()
        part = tuple(self.pick([n for n in (1, 1, *self.sizes) if n <= size]) for size in target.type)
        source = self.pick([v for v in self.variables if v == target or self.holds(v, part, target.exact)])
        left, right = self.ranges(target.type, part), self.ranges(source.type, part)
        value = f"{source.name}[{right}]" if self.chance.random() < 0.4 else self.bounded(part, target.exact, 2)
        if part == (1, 1) and self.chance.random() < 0.7:
            value = self.bounded("d", target.exact, 2)
        return [f"{target.name}[{left}] = {value}"]

    def rotation(self):
        """Cuts a computed matrix in two, and joins the pieces the other way round."""
        target, name = self.matrix(), self.fresh("Z")
        terms = [name]
        for bind, size, last, index in zip(
            ("rbind", "cbind"), target.type, ("nrow", "ncol"), ("{},", ",{}"), strict=True
        ):
            if size > 1 and self.chance.random() < 0.7:
                cut = self.index(size - 1)
                spans = f"({cut} + 1):{self.pick((size, f'{last}({name})'))}", f"1:{cut}"
                terms.append(f"{bind}({', '.join(f'{name}[{index.format(span)}]' for span in spans)})")
        return [
            f"{name} = {self.bounded(target.type, target.exact)}",
            f"{target.name} = min(max({' - '.join(terms)}, -4), 4)",
        ]

    def stencil(self):
        """Writes to a range what it computes from other ranges of the same matrix."""
        target = self.matrix()
        part = tuple(max(1, size - self.pick((0, 1, 2, 5))) for size in target.type)
        a, b, c, written = (f"{target.name}[{self.ranges(target.type, part)}]" for _ in range(4))
        return [f"{written} = max({a}, -{b}) - ({c} > {0 if target.exact else 9})"]

    def recurrence(self):
        """Sets each cell to an extreme of its neighbours, as dynamic programming does."""
        target, row, col = self.matrix(), self.fresh("k"), self.fresh("k")
        if min(target.type) < 2:
            return self.assignment()
        extreme, shifts = self.pick(("min", "max")), ("", " + 1", " - 1", f" + {row} %% 2")
        places = self.chance.sample((f"{row} - 1,{col}", f"{row},{col} - 1", f"{row} - 1,{col} - 1"), 3)
        a, b, c = (f"as.scalar({target.name}[{place}]){self.pick(shifts)}" for place in places)
        value = f"{extreme}({a}, {extreme}({b}, {c}){self.pick(shifts)}){self.pick(shifts)}"
        loops = f"for ({row} in 2:{target.type[0]}) for ({col} in 2:{target.type[1]})"
        return [f"{loops} {target.name}[{row},{col}] = {value}"]

    def sweep(self):
        """Goes along the columns of a matrix, and writes to each from its own or from an earlier copy's."""
        target, copy, j = self.matrix(), self.fresh("Z"), self.fresh("j")
        a, b = (f"{self.pick((target.name, copy))}[,{at}]" for at in (j, self.pick((j, 1, f"max({j} - 1, 1)"))))
        loop = f"for ({j} in 1:{self.index(target.type[1])}) {target.name}[,{j}] = max({a}, -{b})"
        return [f"{copy} = {target.name}", loop]

    def window(self):
        """Folds a range whose size varies."""
        source = self.matrix()
        target = self.pick([v for v in self.variables if v.type == "d" and not v.exact] or [None])
        if target is None:
            return self.assignment()
        rows, cols = (self.pick((f"1:{self.index(size)}", f"{self.index(size)}:{size}", "")) for size in source.type)
        part = f"{source.name}[{rows or 1},{cols}]"
        cells = self.pick((part, part, f"{part} * {part} - 1"))
        return [f"{target.name} = tanh({self.pick(('sum', 'mean', 'max', 'min', 'var'))}({cells}))"]

    def idiom(self):
        """Uses only a range of a sorted matrix or a product, or only the values of a decomposition."""
        target, whole = self.matrix(), self.fresh("t")
        rows, cols = (self.pick([n for n in (size, *self.sizes) if n >= size]) for size in target.type)
        if not target.exact and self.chance.random() < 0.5:
            x = self.bounded((rows, cols), True, 1)
            call = self.pick((f"[u, {whole}, v] = svd({x})", f"[{whole}, v] = eigen(sign({x}) %*% t(sign({x})))"))
            return [call, f"{target.name} = atan({target.name} + max({whole}))"]
        if self.chance.random() < 0.5:
            by, flag = self.index(cols), self.pick(("TRUE", "FALSE"))
            value = f"order(target={self.bounded((rows, cols), True, 1)}, by={by}, decreasing={flag})"
        else:
            inner = self.pick(self.sizes)
            left, right = (self.bounded(kind, True, 1) for kind in ((rows, inner), (inner, cols)))
            value = f"sign({left}) %*% sign({right})"
        return [f"{whole} = {value}", f"{target.name} = {whole}[{self.ranges((rows, cols), target.type)}]"]

    def holds(self, variable, part, exact):
        return (
            not isinstance(variable.type, str) and variable.exact >= exact and all(map(int.__le__, part, variable.type))
        )

    def copy(self):
        """Gives a value a second name, or swaps two."""
        a = self.pick([self.matrix(), self.pick(self.variables)])
        others = [v for v in self.variables if v[1:] == a[1:] and v != a]
        b = self.pick(others) if others else self.declare(a.type, a.exact)
        spare = self.fresh("t")
        if self.style.for_systemds or self.chance.random() < 0.5:  # SystemDS loses one side of a swap
            return [f"{a.name} = {b.name}"]
        return [f"{spare} = {a.name}", f"{a.name} = {b.name}", f"{b.name} = {spare}"]

    def branches(self, depth):
        lines = self.nested(f"if ({self.expression('b', True, 2)})", depth)
        for _ in range(self.pick((0, 0, 1, 2))):
            lines += self.nested(f"else if ({self.expression('b', True, 2)})", depth)
        return lines + (self.nested("else", depth) if self.chance.random() < 0.5 else [])

    def for_loop(self, depth):
        counter = self.fresh("k")
        last = f"(abs({self.variable('i', True)}) %% 4)"
        start = 0 if self.style.for_systemds else 1
        spans = ("1:3", "1:4", "3:1", "0:1", "seq(1, 7, 3)", "seq(4, 1, -2)", f"1:{last}", f"seq({start}, {last}, 1)")
        span = self.pick(spans)
        self.counters.append(counter)
        lines = self.nested(f"for ({counter} in {span})", depth)
        self.counters.pop()
        return lines

    def while_loop(self, depth):
        counter = self.fresh("k")
        more = self.pick(("", f" & ({counter} == 0 | {self.expression('b', True, 1)})"))
        # After a loop that never ran, SystemDS may use a constant that its body sets.
        count = self.pick((2, 3, 4) if self.style.for_systemds else (0, 2, 3, 4))
        self.counters.append(counter)
        lines = self.nested(f"while ({counter} < {count}{more})", depth, f"{counter} = {counter} + 1")
        self.counters.pop()
        return [f"{counter} = 0", *lines]

    def function(self, results, recurses=False):
        """Defines one that gives values like these variables. Gives its name and the arguments of a call."""
        given = [*results, *(self.pick(self.variables) for _ in range(2))]
        outer = self.variables, self.counters, self.setup
        parameters = [Variable(self.fresh("p"), *v[1:]) for v in given]
        self.variables, self.counters, self.setup = [*parameters], [], []
        self.declare(self.shape(), exact=True)
        self.calls += 1
        body = self.block(self.chance.randint(1, 3), self.pick((0, 0, 1)))
        self.calls -= 1
        returned = [Variable(self.fresh("r"), *v[1:]) for v in results]
        body = [*self.setup, *body, *(f"{r.name} = {p.name}" for r, p in zip(returned, parameters, strict=False))]
        self.variables, self.counters, self.setup = outer
        name = self.fresh("f")
        if recurses:
            left = self.fresh("k")
            again = f"{name}({', '.join(p.name for p in parameters)}, {left} - 1)"
            body.append(f"if ({left} > 0) [{', '.join(r.name for r in returned)}] = {again}")
            parameters, given = [*parameters, Variable(left, "i", True)], [*given, Variable("2", "i", True)]
        heads = (
            ", ".join(f"{DECLARED.get(v.type, 'Matrix[Double]')} {v.name}" for v in side)
            for side in (parameters, returned)
        )
        self.functions += [
            "{} = function({}) return ({}) {{".format(name, *heads),
            *(f"  {line}" for line in body),
            "}",
        ]
        names = [f"{p.name}=" for p in parameters] if self.chance.random() < 0.3 else [""] * len(given)
        return name, ", ".join(prefix + v.name for prefix, v in zip(names, given, strict=True))

    def call(self, recurses=False):
        if self.calls > 1:
            return self.assignment()
        results = self.chance.sample(self.variables, self.pick((1, 2)))
        name, arguments = self.function(results, recurses)
        return [f"[{', '.join(v.name for v in results)}] = {name}({arguments})"]

    def evaluation(self):
        if self.calls > 1:
            return self.assignment()
        target = self.matrix()
        name, arguments = self.function([target])
        return [f"{target.name} = eval('{name}', list({arguments}))"]

    def listing(self):
        """A matrix goes into a list, changes, and comes back."""
        matrix, name, number = self.matrix(), self.fresh("L"), self.expression("d", True, 1)
        named = self.chance.random() < 0.5
        items, key = (f"a={number}, b={matrix.name}", "'b'") if named else (f"{number}, {matrix.name}", "2")
        return [f"{name} = list({items})", *self.update(), f"{matrix.name} = as.matrix({name}[{key}])"]

    def repeated(self, steps):
        """A loop over some of these statements, of which any may be in a branch."""
        counter = self.fresh("k")
        self.counters.append(counter)
        chosen = [step() for step in self.chance.choices(steps, k=self.pick((1, 1, 2, 3)))]
        body = [self.pick((line, line, f"if ({self.expression('b', True, 1)}) {{ {line} }}")) for line in chosen]
        self.counters.pop()
        return [f"for ({counter} in 1:{self.pick((2, 9, 40))}) {{", *(f"  {line}" for line in body), "}"]

    def growth(self):
        """Binds to a matrix in a loop, and prints it and an earlier version."""
        shape, name, old = self.matrix().type, self.fresh("G"), self.fresh("G")
        bind, size = self.pick((("rbind", "nrow"), ("cbind", "ncol")))
        first = self.pick(("matrix(0, 0, 0)", self.bounded(shape, True, 1)))

        def line():
            at = self.pick((1, f"{size}({name})"))
            return f"{at}," if bind == "rbind" else f",{at}"

        steps = [
            *[lambda: f"{name} = {bind}({name}, {self.bounded(shape, True, 1)})"] * 4,
            lambda: f"{name} = {bind}({self.bounded(shape, True, 1)}, {name})",
            lambda: f"{name} = {self.bounded(shape, True, 1)}",
            lambda: f"if ({size}({name}) > 0) {name} = {bind}({name}, -{name}[{line()}])",
            lambda: f"{old} = {name}",
            lambda: f"if ({size}({name}) > 0) {name}[1, 1] = {size}({name})",
        ]
        ends = [f"{each} = {bind}({each}, matrix(1, {shape[0]}, {shape[1]}))" for each in (name, old)]
        sums = [f"print(sum(cumsum(t(cumsum({each})))))" for each in (name, old)]
        return [f"{name} = {first}", f"{old} = {name}", *self.repeated(steps), *ends, *sums]

    def queue(self):
        """Adds to a list and a string in a loop, takes from the list, and prints them and earlier versions."""
        name, old, text, item = (self.fresh(prefix) for prefix in "LLTL")
        kind = self.pick(("i", "d", "b", (1, 1), (1, 2)))
        steps = [
            *[lambda: f"{name} = append({name}, {self.bounded(kind, True, 1)})"] * 4,
            lambda: f"{name}[1] = {self.bounded(kind, True, 1)}",
            lambda: f"if (length({name}) > 1) [{name}, {item}] = remove({name}, {self.pick((1, f'length({name})'))})",
            lambda: f"{old} = {name}",
            lambda: f"{text} = {text} + length({name}) + ' ' + {self.variable('d', True)}",
        ]
        start = [f"{name} = list(0)", f"{old} = {name}", f"{text} = ''"]
        return [*start, *self.repeated(steps), f"print(toString({name}) + toString({old}) + {text})"]

    def output(self):
        if self.style.for_systemds and self.calls:  # it drops an eval whose result is unused, and what that prints
            return self.assignment()
        kind = self.pick(("i", "d", "b", "s", self.shape()))
        name = self.fresh("shown")  # SystemDS prints abs() of an integer as a double, unless it has a name
        return [f"{name} = {self.expression(kind, False, 3)}", self.printing(name, kind)]

    def empty(self):
        """Computes on a matrix with no rows."""
        source, name = self.matrix(), self.fresh("E")
        select = f"matrix(0, {source.type[0]}, 1)"
        work = self.pick(("sum({0} * 2 + {0})", "sum(t({0}) %*% exp({0}))", "sum(colSums({0} ^ 2))", "nrow(t({0}))"))
        emptied = f"removeEmpty(target={source.name}, margin='rows', select={select}, empty.return=FALSE)"
        return [f"{name} = {emptied}", f"print({work.format(name)})"]
