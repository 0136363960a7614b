#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""disassembly.py MODULE FUNCTION...: lists what the usual hit does that CPUs could fight over.

From each function it follows all calls and jumps, except to cold code and the slow paths below. It
reports locked instructions, mentions of data that is ever written while probes run, and calls of
the kernel that are not known to be harmless. All else is reached through the CPU's own context.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Iterator

SLOW_PATHS = {
    "tl_insert", "tl_shard_insert",  # the first hit with a key on a CPU
    "open_anywhere",  # once in a sub-buffer, or after the reader has slept
    "tl_thread_commit_output",  # not in a probe
    "tl_clocks_stop", "tl_clocks_resume", "serve_fully", "enter_fully",  # other kinds of script
}
# From Linux 7 on, a module's sections do not show what is cold, and its compiler inlines otherwise.
HAS_COLD_SECTION = int(os.environ["KERNEL_RELEASE"].split(".")[0]) < 7
if not HAS_COLD_SECTION:
    SLOW_PATHS |= {"add_segment", "make_room", "reload_or_carve", "tl_merge_shards", "memcpy",
                   "tl_budget_renew", "tl_fail", "tl_free_list_set_aside", "tl_handler_failed",
                   "tl_meter_hit"}
HARMLESS = re.compile(r"__x86_(return|indirect)_thunk|ktime_get_(mono|real)_fast_ns$|pv_ops$|"
                      r"(const_)?(pcpu_hot|current_task)$|tl_offset_of_")
UNSHARED_SECTIONS = (".rodata", ".data..read_mostly", ".data..percpu")


@dataclass
class Symbol:
    name: str
    section: str
    start: int
    size: int
    instructions: list[str] = field(default_factory=list)
    # Each a symbol or a section, and an offset from it.
    references: list[tuple[str, int]] = field(default_factory=list)


def objdump(module: str, *flags: str) -> list[str]:
    return subprocess.run(["objdump", *flags, module], check=True, stdout=subprocess.PIPE,
                          text=True).stdout.splitlines()


def read_symbols(module: str) -> dict[str, Symbol]:
    found = (re.fullmatch(r"([0-9a-f]+) .{7} (\S+)\t([0-9a-f]+) (?:\.hidden )?(\S+)", line)
             for line in objdump(module, "-t"))
    return {m[4]: Symbol(m[4], m[2], int(m[1], 16), int(m[3], 16)) for m in found if m}


def read_code(module: str, symbols: dict[str, Symbol]) -> None:
    function = Symbol("", "", 0, 0)
    for line in objdump(module, "-drw", "--no-show-raw-insn"):
        if label := re.fullmatch(r"[0-9a-f]+ <(\S+)>:", line):
            function = symbols[label[1]]
        elif code := re.fullmatch(r" *[0-9a-f]+:\t(.*)", line):
            function.instructions.append(code[1])
            relocations = re.findall(r"R_X86_64_(\w+)\t([^\s+-]+)([+-]0x[0-9a-f]+)?", line)
            for kind, name, addend in relocations:
                from_end = 4 if kind in ("PC32", "PLT32") else 0
                function.references.append((name, int(addend or "0", 16) + from_end))
            if not relocations and (branch := re.match(r"(call|j\w+) .*<([^+>]+)", code[1])):
                function.references.append((branch[2], 0))


def resolve(symbols: dict[str, Symbol], name: str, offset: int) -> Symbol:
    """A static symbol is referred to by its section."""
    inside = (symbol for symbol in symbols.values()
              if symbol.section == name and symbol.start <= offset < symbol.start + symbol.size)
    return next(inside, symbols[name]) if name.startswith(".") else symbols[name]


def hazards(symbols: dict[str, Symbol], function: Symbol, seen: set[str]) -> Iterator[str]:
    seen.add(function.name)
    if any(re.match(r"lock |xchg .*\(", text) for text in function.instructions):
        yield f"{function.name} has a locked instruction"
    for target in (resolve(symbols, *reference) for reference in function.references):
        if (target.name in seen or target.name.split(".")[0] in SLOW_PATHS or
                target.section == ".text.unlikely" or
                (target.name.endswith(".cold") and not HAS_COLD_SECTION) or
                HARMLESS.match(target.name) or target.section.startswith(UNSHARED_SECTIONS)):
            continue
        if target.section == ".text":
            yield from hazards(symbols, target, seen)
        else:
            yield f"{function.name} uses {target.name}"


def main() -> None:
    module, *names = sys.argv[1:]
    symbols = read_symbols(module)
    read_code(module, symbols)
    seen: set[str] = set()
    for line in sorted({line for name in names for line in hazards(symbols, symbols[name], seen)}):
        print(line)


if __name__ == "__main__":
    main()
