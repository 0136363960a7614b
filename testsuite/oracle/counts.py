#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Probes every function and line of optimised programs in a guest, and compares the hits with the
compilers' coverage at -O0. Works in the current folder, with tapline on PATH."""

import argparse
import os
import re
import shlex
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

sys.dont_write_bytecode = True

from subjects import BUILDS, SUBJECTS, Build, Subject, compile_subject
from truth import Key, output_of, true_counts

SCRIPT = Path(__file__).resolve().parent / "counts.stp"
SITE = re.compile(r'\.(function|statement)\(".*@([^"@]*):(\d+)"\)(\.\w+)?\??( /\* inexact \*/)?$', re.M)


@dataclass
class Tally:
    """Of the functions or lines that run, or are hit."""
    right: int = 0
    wrong: int = 0
    marked_right: int = 0
    marked_wrong: int = 0
    placeless: int = 0
    misses: list[str] = field(default_factory=list)

    def add(self, is_right: bool, is_marked: bool, description: str) -> None:
        self.right += is_right
        self.wrong += not is_right
        self.marked_right += is_right and is_marked
        self.marked_wrong += is_marked and not is_right
        if not is_right and not is_marked:
            self.misses.append(description)

    def shares(self) -> tuple[float, float, float, float]:
        """In percent: the right ones, the marked among the wrong and among the right, and those with a probe."""
        return (100 * self.right / (self.right + self.wrong),
                100 * self.marked_wrong / self.wrong if self.wrong else 100,
                100 * self.marked_right / max(self.right, 1),
                100 - 100 * self.placeless / (self.right + self.wrong + self.placeless))


@cache
def truth_of(subject: Subject, compiler: str) -> Counter[Key]:
    return true_counts(subject, compiler, Path(f"{subject.name}-{compiler}-coverage").resolve())


def agreed_truth(subject: Subject, compiler: str) -> dict[Key, int]:
    """Each tool has its own ways with statements of several lines, so a line counts only if both agree."""
    other = truth_of(subject, "clang" if compiler == "gcc" else "gcc")
    return {key: count for key, count in truth_of(subject, compiler).items()
            if key[0] == "function" or other.get(key) == count}


def sites_in(listing: str) -> dict[Key, bool]:
    """Whether each is marked."""
    sites: dict[Key, bool] = defaultdict(bool)
    for form, file, line, suffix, mark in SITE.findall(listing):
        kind = "line" if form == "statement" else "return" if suffix == ".return" else "function"
        sites[kind, os.path.normpath(file), int(line)] |= bool(mark)
    return sites


def lines_with_calls(program: Path) -> set[tuple[str, int]]:
    """By objdump. No optimisation excuses the lack of a place to probe on such a line."""
    lines: set[tuple[str, int]] = set()
    position = ("", 0)
    for row in output_of(program.parent, "objdump", "-dl", "--no-show-raw-insn", program).splitlines():
        if match := re.match(r"(/.*):(\d+)", row):
            position = os.path.normpath(match[1]), int(match[2])
        elif "\tcall " in row:
            lines.add(position)
    return lines


def hits_in(output: str) -> Counter[Key]:
    hits: Counter[Key] = Counter()
    for kind, file, line, count in re.findall(r"^@@\t(.*)\t(.*)\t(\d+)\t(\d+)$", output, re.M):
        hits[kind, os.path.normpath(file), int(line)] += int(count)
    return hits


def measure(subject: Subject, build: Build, kernel: str, tallies: dict[tuple[str, str], Tally]) -> None:
    here = Path.cwd()
    program = here / f"{subject.name}-{build}"
    compile_subject(subject, build.compiler, build.flags, program)
    # clang reaches the C++ headers by a path with ".." in it.
    script = ["-w", SCRIPT, program, subject.folder.replace("/usr/", "*/")]
    sites = sites_in(output_of(here, "tapline", "-r", kernel, "-p2", *script))
    inlined = sites_in(output_of(here, "tapline", "-r", kernel, "-p2", "-we",
                                 'probe begin, process(@1).function("*").inline? { exit() }', program))
    command = shlex.join([str(program), *subject.arguments])
    hits = hits_in(output_of(here, "tapline", f"--vm={kernel}", "-DSTP_NO_OVERLOAD", "-c", command, *script))
    truth = agreed_truth(subject, build.compiler)
    calling = lines_with_calls(program)
    group = f"{build.compiler} {'-O0' if build.level == 'O0' else 'optimised'}"
    for key, is_marked in sites.items():
        kind, file, line = key
        function = ("function", file, line)
        # A call that an exception ends has no return, which coverage does not show.
        true = hits[function] if kind == "return" else truth.get(key)
        if true is None or not (true or hits[key]):
            continue
        name = "lines" if kind == "line" else f"{'inlined' if function in inlined else 'called'} {kind}s"
        tallies[group, name].add(hits[key] == true, is_marked,
                                 f"{program.name}: {kind} {file}:{line}: {hits[key]}, not {true}")
    for (kind, file, line), true in truth.items():
        if kind == "line" and true and (kind, file, line) not in sites and (file, line) in calling:
            tallies[group, "lines"].placeless += 1
            tallies[group, "lines"].misses.append(f"{program.name}: line {file}:{line}: no place")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel")
    parser.add_argument("words", nargs="*", help="parts of names such as json-gcc-O2-bfd; with none, all")
    parser.add_argument("--misses", action="store_true", help="also list what is wrong and not marked")
    options = parser.parse_args()
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)

    for subject in SUBJECTS:
        for build in BUILDS:
            if any(word in f"{subject.name}-{build}" for word in options.words or [""]):
                measure(subject, build, options.kernel, tallies)
    print("build\twhat\tcount\t% right\t% of wrong marked\t% of right marked\t% with a place")
    for (group, name), tally in sorted(tallies.items()):
        print(group, name, tally.right + tally.wrong, *(f"{share:.1f}" for share in tally.shares()), sep="\t")
    for tally in tallies.values() if options.misses else []:
        print(*tally.misses, sep="\n", end="\n" if tally.misses else "")


if __name__ == "__main__":
    main()
