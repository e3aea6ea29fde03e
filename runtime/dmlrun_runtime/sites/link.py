"""A coordinator's work for one site. Steps wait in a queue, and travel together once a value is needed here."""

from __future__ import annotations

import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from dmlrun_runtime.core import errors
from dmlrun_runtime.core.errors import DMLError, Place, PrivacyError, SiteError
from dmlrun_runtime.core.signatures import parameter_names
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.instructions.operands import Operand
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.sites import wire
from dmlrun_runtime.sites.channel import Channel
from dmlrun_runtime.sites.settings import Endpoint, SiteAccess
from dmlrun_runtime.sites.transcript import AGAIN, CURRENT
from dmlrun_runtime.state.placement import Catalogue

_MOST_STEPS = 1000  # that wait
_MOST_BYTES = 2**19  # that wait, so that only one large value can take a request past a site's limit
_WORTH_REMEMBERING = 256  # cells of a matrix that is sent
_MOST_REMEMBERED = 8
_ERRORS = {name: each for name, each in vars(errors).items() if isinstance(each, type) and issubclass(each, DMLError)}

KEPT: weakref.WeakValueDictionary[Endpoint, Link] = weakref.WeakValueDictionary()


class Part:
    """A variable at a site, which goes with the next request once nothing here refers to it."""

    __slots__ = ("fetched", "link", "name")

    def __init__(self, link: Link, name: str) -> None:
        self.link = link
        self.name = name
        self.fetched: Value = None

    def __del__(self) -> None:
        self.link.waiting.append((["free", self.name], ()))


class Link:
    """A parfor's threads share it. Once a step has failed, `failure` tells them all why their variables are gone."""

    def __init__(self, access: SiteAccess, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.endpoint = access.endpoint
        self.lock = threading.RLock()
        self.waiting: deque[tuple[Any, Sequence[Array]]] = deque()
        self.channel = Channel(access)
        self.instructions = 0
        self.parts_made = 0
        self.is_checked = True  # the site runs only allowed scripts, or has not yet said that it runs more
        self.keeps_rows = True
        self._places: dict[int, Place] = {}  # of the calls in the next request, by their numbers
        self._asked_places = self._places
        self._calls = 0
        self._waiting_bytes = 0
        self._sent: deque[tuple[Dense, Part]] = deque(maxlen=_MOST_REMEMBERED)
        self.failure: DMLError | None = None
        self._is_kept = False

    def new_part(self) -> Part:
        with self.lock:
            self.parts_made += 1
            return Part(self, f"v{self.parts_made}")

    def queue(self, step: Any) -> None:
        self.waiting.append((step, ()))

    def tell(self, step: list[Any]) -> None:
        if self.is_checked:
            self.queue(step)

    def announce(self, step: list[Any], place: Place | None) -> None:
        """Begins a call. The site gives its number back if it refuses it."""
        self._calls += 1
        if place:
            self._places[self._calls] = place
        self.queue([*step, self._calls, self.parts_made])

    def read(self, path: str, data_type: str, shape: tuple[int, int]) -> Part:
        part = self.new_part()
        self.queue(["read", part.name, path, data_type, *shape])
        return part

    def put(self, value: Value) -> Part:
        """A loop that keeps using one local matrix, such as its labels, sends it once."""
        is_dense = type(value) is np.ndarray
        remembers = is_dense and value.size >= _WORTH_REMEMBERING and not wire.is_constant(value)
        with self.lock:
            for at, (cells, part) in enumerate(self._sent if remembers else ()):
                if _same_bits(cells, value):
                    del self._sent[at]
                    self._sent.append((cells, part))
                    self.tell([AGAIN, part.name])
                    return part
            if is_dense:
                value = value.copy()  # a compiled loop may write to it before it is sent
            part, arrays = self.new_part(), list[Array]()
            self.waiting.append((["put", part.name, wire.packed(value, arrays)], arrays))
            self._waiting_bytes += sum(each.nbytes for each in arrays)
            if remembers:
                self._sent.append((value, part))
        return part

    def run(self, kernel: Callable[..., Any], /, *values: Part | Value, **named: Part | Value) -> Part:
        """Queues a call of a kernel, as its CP instruction. `values` fill the parameters that are not named.

        A local matrix or frame is sent along, and a cell operator may be given by its symbol.
        """
        given = dict(zip((name for name in parameter_names(kernel) if name not in named), values, strict=False)) | named
        result, sent = self.new_part(), list[Part]()  # held until the instruction is in the queue
        self.instructions += 1
        if template := self._template(kernel, given):
            self.queue(template.format(result.name, *(x.name for x in given.values() if isinstance(x, Part))))
            return result
        arguments = {name: Operand(x.name, "", "") if isinstance(x, Part) else x for name, x in given.items()}

        def store(value: Value) -> str:
            sent.append(self.put(value))
            return sent[-1].name

        self.queue(self.catalogue.instruction(kernel, arguments, result.name, store))
        return result

    def _template(self, kernel: Callable[..., Any], given: dict[str, Any]) -> str | None:
        """A loop's products and aggregates differ only in their variables, so each is printed once."""
        settings: list[tuple[str, type, Any]] = []
        for name, x in given.items():
            if isinstance(x, Part):
                settings.append((name, Part, ""))
            elif x is None or type(x) in (bool, int) or (type(x) is str and x.isalnum()):
                settings.append((name, type(x), x))
            elif name == "op":
                settings.append((name, str, getattr(x, "opcode", x)))
            else:
                return None
        return _printed(self.catalogue, kernel, (*settings,))

    @property
    def is_full(self) -> bool:
        return len(self.waiting) > _MOST_STEPS or self._waiting_bytes > _MOST_BYTES

    def ask(self, names: list[str]) -> None:
        taken = [self.waiting.popleft() for _ in range(len(self.waiting))]
        self._waiting_bytes = 0
        self._asked_places, self._places = self._places, {}
        body = {"steps": [step for step, _ in taken], "fetch": names}
        self.channel.ask(body, [array for _, arrays in taken for array in arrays])

    def answer(self, parts: list[Part]) -> None:
        body, arrays, _ = self.channel.answer()
        try:
            if "error" in body:
                kind, message, hint = body["error"]
                problem = f"at the site {self.endpoint}: {message}"
                error = _ERRORS.get(kind, SiteError)(problem, str(hint))
                error.place = self._asked_places.get(body.get("call"))
                is_harmless = isinstance(error, PrivacyError) and "call" not in body  # every step was taken
                self.failure = None if is_harmless else type(error)(problem, error.hint, error.place)
                raise error
            self.is_checked, self.keeps_rows = body["terms"]
            cells = iter(arrays)
            for part, description in zip(parts, body["values"], strict=True):
                part.fetched = wire.unpacked(description, cells)
        except (ValueError, TypeError, LookupError, StopIteration) as error:
            raise SiteError(f"the site {self.endpoint} gave an answer that cannot be read: {error}") from None

    def keep(self) -> None:
        """A caller is to hold one of its parts. Later runs share it, and it closes once nothing refers to it."""
        if not self._is_kept:
            self._is_kept, KEPT[self.endpoint.numeric()] = True, self
            weakref.finalize(self, self.channel.close)

    def end_run(self) -> None:
        with self.lock:
            self._sent.clear()
            self.failure = None
            if not self._is_kept:
                self.waiting.clear()
                self.channel.close()


@lru_cache(1024)
def _printed(
    catalogue: Catalogue, kernel: Callable[..., Any], settings: tuple[tuple[str, type, Any], ...]
) -> str | None:
    """Has a field of `str.format` for the result, and then for each variable. None if a setting must be sent apart."""
    numbers, stored = count(1), list[Value]()
    arguments = {name: Operand(f"{{{next(numbers)}}}", "", "") if kind is Part else x for name, kind, x in settings}

    def store(value: Value) -> str:
        stored.append(value)
        return "stored"

    text = catalogue.instruction(kernel, arguments, "{0}", store)
    return None if stored else text


def _same_bits(a: Dense, b: Dense) -> bool:
    if a.shape != b.shape:
        return False
    left, right = a.view(np.int64), b.view(np.int64)
    return bool(left[-1, -1] == right[-1, -1] and (left == right).all())


def fetch(parts: Iterable[Part], links: Iterable[Link] = ()) -> list[Value]:
    """One request to each site of these parts and to each of `links`, at once. All answer, or it raises."""
    parts = list(parts)
    wanted: dict[Link, list[Part]] = {link: [] for link in links}
    for part in dict.fromkeys(parts):
        if part.fetched is None:
            wanted.setdefault(part.link, []).append(part)
    with ExitStack() as locks:
        for link in sorted(wanted, key=id):
            locks.enter_context(link.lock)
            if link.failure:
                raise type(link.failure)(link.failure.message, link.failure.hint, link.failure.place)
        for link, its_parts in wanted.items():
            link.ask([part.name for part in its_parts])
        for link, its_parts in wanted.items():
            link.answer(its_parts)
    if parts and (transcript := CURRENT.get()):
        transcript.fetched(parts)
    return [part.fetched for part in parts]
