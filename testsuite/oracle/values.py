#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the variables of optimised programs at random instructions, with Tapline and with gdb, and compares
them. Both watch one process in a guest, so even addresses and uninitialised values must agree. Works in
the current folder, with tapline on PATH."""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Optional

sys.dont_write_bytecode = True

from subjects import BUILDS, SUBJECTS, Build, Subject, compile_subject
from truth import output_of

IN_GDB = Path(__file__).resolve().parent / "values_in_gdb.py"
# Of the places that are tried on the host, many never run.
TRIED_PER_PLACE = 8

# Where Tapline probes, and where gdb stops.
Place = tuple[int, int]
Values = dict[Place, dict[str, Optional[int]]]


def gdb_command(program: Path, subject: Subject, call: str) -> list[str]:
    """@call is of a function in values_in_gdb.py."""
    commands = program.with_name(f"{program.name}.gdb")
    commands.write_text(f"""set auto-solib-add off
set debug-file-directory /none
set breakpoint always-inserted on
set language c++
file {program}
set args {shlex.join(subject.arguments)} >/dev/null
source {IN_GDB}
python {call}
""")
    return ["gdb", "-q", "-nx", "-batch", "-x", str(commands)]


def read_gdb(run: subprocess.CompletedProcess[str]) -> Values:
    if run.returncode:
        sys.exit(run.stderr)
    rows = [json.loads(row) for row in re.findall(r"^@@ (.*)$", run.stderr, re.M)]
    return {(probe, stop): values for (probe, stop), values in rows}


def choose_places(program: Path, subject: Subject, is_optimised: bool, count: int, seed: int) -> Values:
    """Some that run, with the variables that gdb knows there."""
    table = output_of(program.parent, "llvm-dwarfdump", "--debug-line", program)
    rows = sorted({int(address, 16) for address in re.findall(r"^(0x[0-9a-f]{16}) +[1-9]", table, re.M)})
    call = f"explore({rows}, {TRIED_PER_PLACE * count}, {seed}, {is_optimised})"
    found = read_gdb(subprocess.run(gdb_command(program, subject, call), capture_output=True, text=True))
    places = sorted(place for place, values in found.items() if values)
    return {place: found[place] for place in random.Random(seed).sample(places, min(count, len(places)))}


def script_for(program: Path, places: Values) -> str:
    script = "global seen\n"
    for (probe, stop), values in places.items():
        script += f'probe process("{program}").{"statement" if probe == stop else "function"}({probe:#x})? {{\n'
        script += f'\tif (seen[{probe}]++) next\n\tprintf("@@ {probe} {stop} hit 0\\n")\n'
        for path in values:
            script += f'\ttry {{ if (@defined({path})) printf("@@ {probe} {stop} {path} %u\\n", {path}) }} catch {{}}\n'
        script += "}\n"
    return script


def compare(name: str, theirs: Values, ours: Values, tally: Counter[str], notes: list[str]) -> None:
    for place, values in theirs.items():
        if place not in ours:
            tally["unprobed"] += 1
            continue
        for path, true in values.items():
            own = ours[place].get(path)
            verdict = ("neither" if own is None else "only ours") if true is None else \
                "lacking" if own is None else "same" if own == true else "different"
            tally[verdict] += 1
            if verdict in ("lacking", "different"):
                notes.append(f"{verdict}: {name} {place[0]:#x} {path}: {own}, not {true}")


def measure(subject: Subject, build: Build, options: argparse.Namespace) -> tuple[Values, Values]:
    program = Path.cwd() / f"{subject.name}-{build}"
    is_optimised = build.level != "O0"
    if not program.exists():
        compile_subject(subject, build.compiler, build.flags, program)
    places = choose_places(program, subject, is_optimised, options.places, options.seed)
    script = program.with_name(f"{program.name}.stp")
    script.write_text(script_for(program, places))
    command = shlex.join(gdb_command(program, subject, f"measure({list(places)})"))
    run = subprocess.run(["tapline", f"--vm={options.kernel}", "-w", "-DSTP_NO_OVERLOAD", "-c", command, script],
                         capture_output=True, text=True)
    ours: Values = defaultdict(dict)
    for probe, stop, path, value in re.findall(r"^@@ (\d+) (\d+) (\S+) (\d+)$", run.stdout, re.M):
        ours[int(probe), int(stop)][path] = int(value)
    theirs = read_gdb(run)
    return {place: {path: theirs[place].get(path) for path in places[place]} for place in theirs}, ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel")
    parser.add_argument("words", nargs="*", help="parts of names such as json-gcc-O2-bfd; with none, all")
    parser.add_argument("--places", type=int, default=200, help="in each program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="also list the values that only gdb has")
    options = parser.parse_args()
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    notes: list[str] = []

    for subject in SUBJECTS:
        for build in BUILDS:
            name = f"{subject.name}-{build}"
            if any(word in name for word in options.words or [""]):
                group = f"{build.compiler} {'-O0' if build.level == 'O0' else 'optimised'}"
                compare(name, *measure(subject, build, options), tallies[group], notes)
    print("build\tgdb has\tdifferent\t% lacking\tonly ours\tplaces not probed")
    for group, tally in sorted(tallies.items()):
        count = tally["same"] + tally["different"] + tally["lacking"]
        print(group, count, tally["different"], f"{100 * tally['lacking'] / max(count, 1):.1f}",
              tally["only ours"], tally["unprobed"], sep="\t")
    for note in notes:
        if options.misses or note.startswith("different"):
            print(note, file=sys.stderr)


if __name__ == "__main__":
    main()
