"""The forms that optional fields and runs allow, and how the parser tells them apart."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, product

from codegen.entries import Entry
from codegen.fields import FieldSpec


@dataclass(frozen=True)
class Form:
    """One way to write a layout: fields that are all present."""

    fields: tuple[FieldSpec, ...]
    guards: tuple[str, ...] = ()  # tell it from later forms of its length

    @property
    def least(self) -> int:
        return sum(field.mark != "*" for field in self.fields)

    @property
    def is_open(self) -> bool:
        return any(field.many for field in self.fields)

    @property
    def condition(self) -> str:
        return " and ".join([f"count {'>=' if self.is_open else '=='} {self.least}", *self.guards])

    def readers(self) -> Iterator[tuple[str, str]]:
        """Yields each field's name, and the expression that reads it. Fields after a run count from the end."""
        names = [field.name for field in self.fields]
        runs = [at for at, field in enumerate(self.fields) if field.many]
        for at, field in enumerate(self.fields):
            after = len(self.fields) - at - 1
            if not field.many:
                yield field.name, field.read_at(at if not runs or at < runs[0] else -after - 1)
                continue
            if not field.counted_by:
                positions = f"range({at}, count{f' - {after}' if after else ''})"
            elif at == runs[0]:
                other = names.index(self.fields[runs[1]].counted_by)
                positions = f"fields.counted({at}, {names.index(field.counted_by)}, {other})"
            else:
                positions = f"range(count - fields.integer({names.index(field.counted_by)}, 'count'), count)"
            yield field.name, f"tuple({field.read_at('at')} for at in {positions})"


def forms_of(entry: Entry, written: tuple[tuple[FieldSpec, ...], ...]) -> tuple[Form, ...]:
    plain = []
    for fields in written:
        # Of neighbouring optional fields, a later one needs those before it.
        runs = [(optional, tuple(run)) for optional, run in groupby(fields, lambda field: field.mark == "?")]
        choices = [[run[:n] for n in range(len(run) + 1)] if optional else [run] for optional, run in runs]
        plain += [Form(sum(chosen, ())) for chosen in product(*choices)]
    if len(plain) > 1 and any(form.is_open for form in plain):
        return tuple(_open_forms(entry, plain))
    plain.sort(key=lambda form: (form.least, -sum(field.traits.test is not None for field in form.fields)))
    forms = []
    for _, group in groupby(plain, lambda form: form.least):
        rivals = list(group)
        for at, form in enumerate(rivals):
            guards = dict.fromkeys(_guard(entry, form, later) for later in rivals[at + 1 :])
            forms.append(Form(form.fields, tuple(guards)))
    return tuple(forms)


def _open_forms(entry: Entry, forms: list[Form]) -> Iterator[Form]:
    """Forms with a run match at many lengths, so they must differ at their start."""
    forms.sort(key=lambda form: not any(field.counted_by for field in form.fields))
    for at, form in enumerate(forms):
        yield Form(form.fields, tuple(_guard(entry, form, later) for later in forms[at + 1 :]))


def _guard(entry: Entry, form: Form, later: Form) -> str:
    for at, (field, rival) in enumerate(zip(form.fields, later.fields, strict=False)):
        if field.traits.test and field.traits.test != rival.traits.test:
            return f"fields.{field.traits.test}({at})"
        if field.many or rival.many:
            break
    raise entry.fail(f"two forms of {form.least} fields cannot be told apart")
