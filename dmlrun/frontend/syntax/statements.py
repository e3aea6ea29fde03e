"""Parses a whole script: its statements, functions and imports."""

from __future__ import annotations

from copy import copy
from os.path import normpath

from dmlrun.frontend.syntax.expressions import CONSTANTS, ExpressionParser, string_value
from dmlrun.frontend.syntax.parameters import parse_parameters
from dmlrun.ir import tree
from dmlrun_runtime.core.errors import LimitError, ParseError, Source

MAX_BLOCKS = 40  # if, for and while inside one another
MAX_LOOPS = 18  # of those, loops, with a parfor as two; Python compiles no more than 20

_ASSIGNS = ("=", "<-")
_JUMPS = ("break", "continue", "next")


def parse_script(source: Source, opcodes: bool = False) -> tree.Script:
    """Parses a script. With `opcodes`, a name in backticks applies an opcode, as in the spec's patterns."""
    parser = _ScriptParser(source, opcodes)
    body = parser.statements()
    parser.tokens.expect("end", "a statement")
    return tree.Script(parser.imports, parser.functions, body)


def parse_cell(source: Source) -> tuple[tree.Script, tree.Expression | None]:
    """Parses what is typed at a prompt or in a notebook, which may end with an expression to be shown."""
    body: list[tree.Statement] = []
    parser, last = _ScriptParser(source), None
    while parser.tokens.next.kind != "end" and (last := parser.last_expression()) is None:
        body += parser.statement()
    return tree.Script(parser.imports, parser.functions, tuple(body)), last


class _ScriptParser(ExpressionParser):
    def __init__(self, source: Source, opcodes: bool = False) -> None:
        super().__init__(source, opcodes)
        self.imports: dict[str, tree.Import] = {}
        self.functions: dict[str, tree.Function] = {}
        self._folder = ""
        self._blocks = 0
        self._loops = 0

    def last_expression(self) -> tree.Expression | None:
        tokens, start = self.tokens, self.tokens.next
        if start.kind in ("[", ";", "if", "for", "parfor", "while") or start.text in ("source", "setwd"):
            return None
        rest = copy(self)
        rest.tokens = copy(tokens)
        try:
            expression = rest.expression()
        except ParseError:
            if tokens.peek(1).kind == "(":  # a call is also a statement, and another may follow it
                return None
            raise
        return expression if rest.tokens.next.kind == "end" else None

    def statements(self) -> tree.Body:
        body: list[tree.Statement] = []
        while self.tokens.next.kind not in ("}", "end"):
            body += self.statement()
        return tuple(body)

    def statement(self) -> tree.Body:
        """Parses one statement. The body is empty if that only declares something."""
        statement = self._bare_statement()
        while self.tokens.skip(";"):
            pass
        return (statement,) if statement else ()

    def _bare_statement(self) -> tree.Statement | None:
        tokens = self.tokens
        token = tokens.next
        match token.kind:
            case ";":
                return None
            case "if":
                return self._if()
            case "while":
                tokens.take()
                return tree.While(tokens.place(token), self._condition(), self._block(loops=1))
            case "for" | "parfor":
                return self._for()
            case "[":
                return self._several_targets()
            case "name" if tokens.peek(1).kind in _ASSIGNS and tokens.peek(2).kind == "function":
                self._function()
                return None
            case "name" if token.text in _JUMPS and tokens.peek(1).kind not in (*_ASSIGNS, "+=", "[", "("):
                hint = "put the rest of the body under an if, or a flag in the condition of a while"
                raise ParseError(f"DML has no {token.text} statement", hint, tokens.place(token))
            case "name" if tokens.peek(1).kind in _ASSIGNS and tokens.peek(2).text == "externalFunction":
                raise ParseError("a function written in Java cannot run", "write it in DML", tokens.place(token))
            case "name" if tokens.peek(1).kind != "(":
                return self._assignment()
            case "name" if token.text in ("source", "setwd"):
                self._import()
                return None
            case "name" if token.text == "return":
                hint = "assign the results that the function's header names"
                raise ParseError("DML has no return statement", hint, tokens.place(token))
            case "name":
                return tree.Assign(tokens.place(token), (), self.call())
        raise tokens.unexpected("a statement", tokens.range_hint())

    def _target(self) -> tree.Name | tree.Index:
        token = self.tokens.expect("name", "a variable")
        if "::" in token.text:
            raise ParseError("a variable's name cannot hold ::", place=self.tokens.place(token))
        if token.text in CONSTANTS:
            raise ParseError(f"{token.text} is a constant", "give the variable another name", self.tokens.place(token))
        name = tree.Name(self.tokens.place(token), token.text)
        return self.index(name, token.offset) if self.tokens.next.kind == "[" else name

    def _assignment(self) -> tree.Assign:
        target = self._target()
        accumulates = self.tokens.skip("+=")
        if not accumulates and not self.tokens.skip(*_ASSIGNS):
            raise self.tokens.unexpected("'=' or '('", "a statement is an assignment, a call, a loop or an if")
        return tree.Assign(target.place, (target,), self.expression(), accumulates)

    def _several_targets(self) -> tree.Assign:
        tokens = self.tokens
        opener = tokens.take()
        targets = [self._target()]
        while tokens.skip(","):
            targets.append(self._target())
        tokens.close("]", opener)
        place = tokens.place_from(opener.offset)
        if not tokens.skip(*_ASSIGNS):
            raise tokens.unexpected("'='")
        is_callable = tokens.next.kind == "name" or (tokens.next.kind == "opcode" and self._opcodes)
        if not is_callable or tokens.peek(1).kind != "(":
            raise tokens.unexpected("a call that has several results")
        return tree.Assign(place, tuple(targets), self.call())

    def _condition(self) -> tree.Expression:
        opener = self.tokens.expect("(")
        test = self.expression()
        if self.tokens.next.kind in _ASSIGNS:
            raise self.tokens.unexpected("')'", "== compares; and write x < -1 with a space")
        self.tokens.close(")", opener)
        return test

    def _block(self, loops: int = 0) -> tree.Body:
        tokens = self.tokens
        self._blocks += 1
        self._loops += loops
        if self._blocks > MAX_BLOCKS or self._loops > MAX_LOOPS:
            problem = f"more than {MAX_LOOPS} loops or {MAX_BLOCKS} blocks are nested here"
            raise LimitError(problem, "move the inner ones into a function", tokens.place(tokens.next))
        if tokens.next.kind == "{":
            opener = tokens.take()
            body = self.statements()
            tokens.close("}", opener)
        else:
            body = self.statement()
        self._blocks -= 1
        self._loops -= loops
        return body

    def _if(self) -> tree.If:
        tokens = self.tokens
        place = tokens.place(tokens.next)
        branches = []
        while tokens.skip("if"):
            branches.append((self._condition(), self._block()))
            if not tokens.skip("else"):
                return tree.If(place, tuple(branches), ())
        return tree.If(place, tuple(branches), self._block())

    def _for(self) -> tree.For:
        tokens = self.tokens
        keyword = tokens.take()
        opener = tokens.expect("(")
        variable = tokens.expect("name", "the loop's variable").text
        tokens.expect("in")
        first, last, step = self._range()
        options = []
        while tokens.skip(","):
            options.append(self.argument())
        tokens.close(")", opener)
        parallel = keyword.kind == "parfor"
        body = self._block(loops=1 + parallel)
        return tree.For(tokens.place(keyword), variable, first, last, step, body, parallel, (*options,))

    def _range(self) -> tuple[tree.Expression, tree.Expression, tree.Expression | None]:
        first = self.expression()
        if self.tokens.skip(":"):
            return first, self.expression(), None
        if not (isinstance(first, tree.Call) and first.name == "seq" and len(first.arguments) in (2, 3)):
            raise ParseError("a loop runs over from:to, or seq(from, to, step)", place=first.place)
        names = ("from", "to", "incr")
        bounds = {argument.name or name: argument.value for name, argument in zip(names, first.arguments, strict=False)}
        bounds = {"incr" if name == "by" else name: bound for name, bound in bounds.items()}
        if set(bounds) != set(names[: len(first.arguments)]):
            raise ParseError("seq takes from, to and incr", place=first.place)
        return bounds["from"], bounds["to"], bounds.get("incr")

    def _import(self) -> None:
        tokens = self.tokens
        keyword = tokens.take()
        opener = tokens.take()
        path = string_value(tokens.expect("string", "a path in quotes"))
        tokens.close(")", opener)
        if keyword.text == "setwd":
            self._folder = path
            return
        if tokens.next.text != "as":
            raise tokens.unexpected("'as'", 'write source("file.dml") as name')
        tokens.take()
        namespace = tokens.expect("name", "a name for the file's functions").text
        new = tree.Import(tokens.place_from(keyword.offset), path, namespace, self._folder)
        earlier = self.imports.setdefault(namespace, new)
        if normpath(earlier.file) != normpath(new.file):
            problem = f"{namespace} already names {earlier.path}, at line {earlier.place.line}"
            raise ParseError(problem, "give each file its own namespace", new.place)

    def _function(self) -> None:
        tokens = self.tokens
        name = tokens.take()
        place = tokens.place(name)
        if self._blocks:
            raise ParseError("a function can only be defined at the top level of a script", place=place)
        if earlier := self.functions.get(name.text):
            raise ParseError(f"{name.text}() is already defined, at line {earlier.place.line}", place=place)
        tokens.skip(*_ASSIGNS)
        tokens.expect("function")
        parameters = parse_parameters(self)
        results: tuple[tree.Parameter, ...] = ()
        if tokens.next.text == "return":
            tokens.take()
            results = parse_parameters(self)
        if tokens.next.kind != "{":
            raise tokens.unexpected("'{' or 'return'")
        self.functions[name.text] = tree.Function(place, name.text, parameters, results, self._block())
