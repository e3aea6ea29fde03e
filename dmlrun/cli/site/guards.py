"""Machine code that stands before an allocator, and refuses what would take the process past its limit.

Python's own allocator cannot call Python, and Arrow's threads must not wait for it. A guard measures the process only
once the allocators have used up an allowance, which is a share of the room that the last measure found.
"""

from __future__ import annotations

import ctypes
import mmap
from collections.abc import Sequence
from ctypes import CFUNCTYPE, c_int64, c_void_p
from typing import NamedTuple

from dmlrun_runtime.core import locks

LARGE = 2**18  # bytes
_SLACK = 2**22  # bytes past the limit for smaller blocks, so that an error can be raised
_LEAST_ALLOWANCE, _MOST_ALLOWANCE = 2**18, 2**28


class Signature(NamedTuple):
    """Of a function that allocates. Each argument is a word."""

    words: int
    factors: tuple[int, ...]  # the arguments that multiply to the size
    has_status: bool = False  # a C++ object as its result, where the others give an address or null


class Settings(ctypes.Structure):
    """The sizes are bytes. Those of the idle process do not count."""

    _fields_ = tuple(
        (name, c_int64)
        for name in ("allowance", "limit", "mapped", "resident", "allocated", "statm", "spared", "reclaim")
    )


_LOADS = "\n".join(
    f"%{name}.at = getelementptr i64, ptr @settings, i64 {at}\n%{name} = load i64, ptr %{name}.at"
    for at, (name, *_) in enumerate(Settings._fields_)
)
_MALLINFO = "{" + ", ".join(["i64"] * 10) + "}"
_FORMAT = "%*ld %ld %ld %*ld %*ld %ld"

# `room` follows LinuxCeiling.has_room. A large block must also leave what other threads have been promised. A small
# one need not, as a promise may yet be withdrawn, and it is never refused to a spared thread.
_MEASURE = f"""
@settings = global [{len(Settings._fields_)} x i64] zeroinitializer
@promised = global i64 0
@format = constant [{len(_FORMAT) + 1} x i8] c"{_FORMAT}\\00"
declare i64 @pread(i32, ptr, i64, i64)
declare i32 @sscanf(ptr, ptr, ...)
declare void @mallinfo2(ptr sret({_MALLINFO}))
declare i32 @malloc_trim(i64)
declare ptr @pthread_getspecific(i32)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)

define internal i64 @room(i1 %is_large) noinline {{
    %text = alloca [200 x i8]
    %total.at = alloca i64
    %files.at = alloca i64
    %data.at = alloca i64
    %heap.at = alloca {_MALLINFO}
    {_LOADS}
    %promised = load atomic i64, ptr @promised seq_cst, align 8
    %owed = select i1 %is_large, i64 %promised, i64 0
    %free = sub i64 %limit, %owed
    store [200 x i8] zeroinitializer, ptr %text
    %file = trunc i64 %statm to i32
    call i64 @pread(i32 %file, ptr %text, i64 199, i64 0)
    call i32 (ptr, ptr, ...) @sscanf(ptr %text, ptr @format, ptr %total.at, ptr %files.at, ptr %data.at)
    %total = load i64, ptr %total.at
    %files = load i64, ptr %files.at
    %data = load i64, ptr %data.at
    %own = sub i64 %total, %files
    %own.bytes = mul i64 %own, {mmap.PAGESIZE}
    %data.bytes = mul i64 %data, {mmap.PAGESIZE}
    %touched = sub i64 %own.bytes, %resident
    %reserved = sub i64 %data.bytes, %mapped
    %growth = call i64 @llvm.smax.i64(i64 %touched, i64 %reserved)
    %rough = sub i64 %free, %growth
    %half = lshr i64 %limit, 1
    %is_ample = icmp sgt i64 %rough, %half
    br i1 %is_ample, label %ample, label %tight
ample:
    ret i64 %rough
tight:
    call void @mallinfo2(ptr sret({_MALLINFO}) %heap.at)
    %heap = load {_MALLINFO}, ptr %heap.at
    %hblkhd = extractvalue {_MALLINFO} %heap, 4
    %uordblks = extractvalue {_MALLINFO} %heap, 7
    %blocks = add i64 %hblkhd, %uordblks
    %taken = sub i64 %blocks, %allocated
    %used = call i64 @llvm.smax.i64(i64 %touched, i64 %taken)
    %room = sub i64 %free, %used
    ret i64 %room
}}

define internal i1 @admit(i1 %has_size, i1 %may_reclaim, i1 %serves_flight) noinline {{
start:
    {_LOADS}
    %key = trunc i64 %spared to i32
    %mark = call ptr @pthread_getspecific(i32 %key)
    %is_spared = icmp ne ptr %mark, null
    %is_exempt = and i1 %is_spared, %serves_flight
    %is_large = select i1 %is_exempt, i1 false, i1 %has_size
    %of_small = select i1 %is_spared, i64 {-(2**62)}, i64 -{_SLACK}
    %least = select i1 %is_large, i64 0, i64 %of_small
    %reclaims = and i1 %may_reclaim, %is_large
    %tries = select i1 %reclaims, i64 3, i64 2
    br label %measure
measure:
    %try = phi i64 [1, %start], [%next, %trim], [%next, %drop]
    %room = call i64 @room(i1 %is_large)
    %fits = icmp sge i64 %room, %least
    %is_last = icmp eq i64 %try, %tries
    %is_settled = or i1 %fits, %is_last
    %next = add i64 %try, 1
    br i1 %is_settled, label %settled, label %again
again:
    switch i64 %try, label %drop [i64 1, label %trim]
trim:
    call i32 @malloc_trim(i64 0)
    br label %measure
drop:
    %callback = inttoptr i64 %reclaim to ptr
    call void %callback()
    br label %measure
settled:
    %share = ashr i64 %room, 3
    %capped = call i64 @llvm.smin.i64(i64 %share, i64 {_MOST_ALLOWANCE})
    %granted = call i64 @llvm.smax.i64(i64 %capped, i64 {_LEAST_ALLOWANCE})
    store atomic i64 %granted, ptr %allowance.at monotonic, align 8
    ret i1 %fits
}}
"""


class Guard(NamedTuple):
    signature: Signature
    may_reclaim: bool = False  # whether Python can run where it is called
    serves_flight: bool = False  # a refusal crashes it, so a spared thread gets blocks of any size


def _guard(at: int, guard: Guard) -> str:
    """A function with a status is refused by asking it for more than any machine has, so that it words the error."""
    words, factors, has_status = guard.signature
    result, status = ("void", ["ptr sret(ptr) %status"]) if has_status else ("ptr", [])

    def arguments(size: str = "") -> str:
        return ", ".join([*status, *(f"i64 {size * (n in factors) or f'%word{n}'}" for n in range(words))])

    def allocate(name: str, size: str = "") -> tuple[str, str]:
        call = f"call {result} %own({arguments(size)})"
        return (call, "ret void") if has_status else (f"%{name} = {call}", f"ret ptr %{name}")

    return f"""
@own{at} = global ptr null
define {result} @guard{at}({arguments()}) {{
    %own = load ptr, ptr @own{at}
    %size = mul i64 %word{factors[0]}, {f"%word{factors[1]}" if factors[1:] else 1}
    %left = load atomic i64, ptr @settings monotonic, align 8
    %is_covered = icmp ule i64 %size, %left
    br i1 %is_covered, label %covered, label %weigh
covered:
    %rest = sub i64 %left, %size
    store atomic i64 %rest, ptr @settings monotonic, align 8
    {" ".join(allocate("quickly"))}
weigh:
    {_LOADS}
    %is_hopeless = icmp ugt i64 %size, %limit
    br i1 %is_hopeless, label %refuse, label %ask
ask:
    atomicrmw add ptr @promised, i64 %size seq_cst
    %is_large = icmp uge i64 %size, {LARGE}
    %fits = call i1 @admit(i1 %is_large, i1 {int(guard.may_reclaim)}, i1 {int(guard.serves_flight)})
    br i1 %fits, label %grant, label %withdraw
grant:
    {allocate("slowly")[0]}
    atomicrmw sub ptr @promised, i64 %size seq_cst
    {allocate("slowly")[1]}
withdraw:
    atomicrmw sub ptr @promised, i64 %size seq_cst
    br label %refuse
refuse:
    {" ".join(allocate("never", str(2**62))) if has_status else "ret ptr null"}
}}"""


def guarded(functions: Sequence[tuple[Guard, int]]) -> tuple[Settings, list[int]]:
    """Gives the address of a guard for that of each function. Call once: the code stays until the process ends."""
    from dmlrun_runtime.jit import machine

    guards = [guard for guard, _ in functions]
    names = ["settings", *(f"{name}{at}" for at in range(len(guards)) for name in ("own", "guard"))]
    parts = [
        _MEASURE,
        *(_guard(at, guard) for at, guard in enumerate(guards)),
        f"@addresses = constant [{len(names)} x ptr] [{', '.join(f'ptr @{name}' for name in names)}]",
        f"define ptr @{machine.SYMBOL}() {{ ret ptr @addresses }}",
    ]
    ir = "\n".join(parts)
    with locks.compiling:
        entry = machine.entry_of(ir, lambda: ir)
    keep_for_ever(entry)
    settings_at, *addresses = CFUNCTYPE(ctypes.POINTER(c_void_p))(entry.address)()[: len(names)]
    for slot, (_, own) in zip(addresses[::2], functions, strict=True):
        c_void_p.from_address(slot).value = own
    return Settings.from_address(settings_at), addresses[1::2]


def keep_for_ever(value: object) -> None:
    """Allocators are called until the process is gone, which is after Python has freed its modules."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))
