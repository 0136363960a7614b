# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs inside gdb, for values.py. Each function runs the program, and writes a line to standard error
for each place when that is first reached."""

import json
import math
import random
import re
import struct
import sys
from itertools import islice
from typing import Callable, Iterator, Optional

import gdb  # type: ignore

MOST_PARTS = 4
SCALARS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_PTR)
REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
NAME = re.compile(r"[A-Za-z_]\w*")


def bits_of(value: gdb.Value) -> Optional[int]:
    """As a script has it: a reference is an address, and a float is a double. None if gdb has no value."""
    code = value.type.strip_typedefs().code
    try:
        # gdb says this too of what lies beyond a variable's last piece.
        if "<synthetic pointer>" in value.format_string(raw=True, deref_refs=False, max_elements=1):
            return None
        if code == gdb.TYPE_CODE_FLT:
            return None if math.isnan(value) else int(struct.unpack("Q", struct.pack("d", float(value)))[0])
        return int(value.referenced_value().address if code in REFERENCES else value) % 2**64
    except (gdb.error, TypeError):
        return None


def parts_of(path: str, value: gdb.Value) -> Iterator[tuple[str, Optional[int]]]:
    type_ = value.type.strip_typedefs()
    if type_.code in (*SCALARS, *REFERENCES, gdb.TYPE_CODE_FLT):
        if type_.sizeof <= 8:
            yield path, bits_of(value)
    elif type_.code == gdb.TYPE_CODE_ARRAY:
        for index in {0, type_.range()[1]} if type_.range()[1] >= 0 else ():
            yield from parts_of(f"{path}[{index}]", value[index])
    elif type_.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        for field in type_.fields():
            if hasattr(field, "bitpos") and not field.is_base_class and NAME.fullmatch(field.name or ""):
                yield from parts_of(f"{path}->{field.name}", value[field])


def doubtful_names(address: int, is_optimised: bool) -> set[str]:
    """The variables that gdb is known to get wrong there. It takes a register's value at the entry from what
    the caller's DWARF says of registers that the call may have changed. And without optimisation, clang says
    that an object stays where a scratch register points."""
    names = set()
    try:
        scope = gdb.execute(f"info scope *{address}", to_string=True)
    except gdb.error:  # It cannot print DW_OP_GNU_uninit, for one.
        return {f"${symbol.name}" for symbol in variables_at(gdb.newest_frame(), False)}
    for name, place in re.findall(r"^Symbol (\w+) is (.*?)(?=^Symbol|\Z)", scope, re.M | re.S):
        for start, end, expression in re.findall(r"Range (\w+)-(\w+):(.*?)(?=Range|\Z)", place, re.S):
            if int(start, 16) <= address < int(end, 16) and "entry_value" in expression:
                names.add(f"${name}")
        if not is_optimised and re.search(r"base reg \$r(di|si|dx|cx|8|9)\b", place):
            names.add(f"${name}")
    return names


def variables_at(frame: gdb.Frame, only_parameters: bool) -> Iterator[gdb.Symbol]:
    """Those of the innermost function, inlined or not, but for any that others hide."""
    block, seen = gdb.block_for_pc(frame.pc()), set()
    while block:
        for symbol in block:
            if (symbol.is_argument or not only_parameters and (symbol.is_variable or symbol.is_constant)) \
                    and symbol.name not in seen and NAME.fullmatch(symbol.name):
                seen.add(symbol.name)
                yield symbol
        block = None if block.function else block.superblock


def function_at(address: int) -> gdb.Block:
    block = gdb.block_for_pc(address)
    while not block.superblock.is_static:
        block = block.superblock
    return block


def values_at(frame: gdb.Frame, only_parameters: bool) -> dict[str, Optional[int]]:
    values: dict[str, Optional[int]] = {}
    for symbol in variables_at(frame, only_parameters):
        try:
            values.update(islice(parts_of(f"${symbol.name}", symbol.value(frame)), MOST_PARTS))
        except gdb.error:
            continue
    return values


def start() -> int:
    """Returns how far the program has been moved from where it was linked."""
    linked = int(gdb.parse_and_eval("(long)&main"))
    gdb.execute("starti", to_string=True)
    return int(gdb.parse_and_eval("(long)&main")) - linked


def visit(bias: int, places: list[tuple[int, int]], left_out: Callable[[int], set[str]]) -> None:
    """A place is where Tapline probes, and where gdb stops. They differ for a function's entry."""
    probed = {bias + stop: probe for probe, stop in places}
    stops = {address: gdb.Breakpoint(f"*{address}", internal=True) for address in probed}
    while stops:
        gdb.execute("continue", to_string=True)
        if not gdb.selected_inferior().pid:
            return
        frame = gdb.newest_frame()
        stops.pop(frame.pc()).delete()
        place = (probed[frame.pc()], frame.pc() - bias)
        names = left_out(frame.pc())
        values = {path: value for path, value in values_at(frame, place[0] != place[1]).items()
                  if re.split(r"[-[]", path)[0] not in names}
        print("@@", json.dumps([place, values]), file=sys.stderr)
    gdb.execute("continue", to_string=True)


def explore(addresses: list[int], count: int, seed: int, is_optimised: bool) -> None:
    """Of some @addresses. At an entry gdb reads a frame that the prologue has yet to fill, and sees the work of
    statements that have no code. So only unoptimised functions are entered, and gdb reads them a line later."""
    bias = start()
    places = {}
    for address in random.Random(seed).sample(addresses, min(count, len(addresses))):
        block = gdb.block_for_pc(bias + address)
        if not block or block.is_static or block.is_global:
            continue
        entry = int(function_at(bias + address).function.value().address)
        if is_optimised:
            if bias + address != entry:
                places[address] = address
            continue
        body = gdb.find_pc_line(entry).last + 1
        if bias + address > body and len(places) % 2:
            places[address] = address
        else:
            places[body - bias] = entry - bias
    visit(bias, [(probe, stop) for stop, probe in places.items()],
          lambda address: doubtful_names(address, is_optimised))


def measure(places: list[tuple[int, int]]) -> None:
    visit(start(), places, lambda address: set())
