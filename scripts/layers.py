#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks that no folder of the source uses a higher one, by its includes or by its objects' symbols.
layers.txt has the order. Run it from the top of the source, with the folders that hold the objects."""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Iterator

MOST_FILES = 36
# A file, the file that it uses, and how.
Use = tuple[Path, Path, str]


def output_of(*words: str | Path) -> list[str]:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def includes(sources: list[Path]) -> Iterator[Use]:
    for source in sources:
        for name in re.findall(r'^#include "(.*/.*)"', source.read_text(), re.M):
            yield source, Path(name), "includes"


def references(sources: list[Path], build: Path) -> Iterator[Use]:
    objects = {str(build / source.with_suffix(".o")): source for source in sources if source.suffix != ".h"}
    definers: dict[str, list[Path]] = defaultdict(list)
    wanted: list[tuple[Path, str]] = []

    for row in output_of("nm", "-APg", *filter(lambda name: Path(name).exists(), objects)):
        name, _, description = row.rpartition(": ")
        symbol, kind = description.split()[:2]
        if kind == "U":
            wanted.append((objects[name], symbol))
        else:
            definers[symbol].append(objects[name])
    for source, symbol in wanted:
        # The translator and the stager may each have a function of one name.
        own = [definer for definer in definers[symbol] if definer.parts[0] == source.parts[0]]
        for definer in own or definers[symbol]:
            yield source, definer, f"uses {symbol} of"


def faults(builds: list[Path]) -> Iterator[str]:
    order = [Path(row) for row in re.findall(r"^\w.*", Path(__file__).with_suffix(".txt").read_text(), re.M)]
    tops = {f"{folder.parts[0]}/*.[chly]" for folder in order}
    sources = [Path(name) for name in output_of("git", "ls-files", "-co", "--exclude-standard", *tops)]
    rank = {folder: number for number, folder in enumerate(order)}

    for folder, count in Counter(source.parent for source in sources).items():
        if folder not in rank:
            yield f"{folder} is missing from scripts/layers.txt"
        if count > MOST_FILES:
            yield f"{folder} has {count} files: split it"
    for source, used, how in [*includes(sources), *(use for build in builds for use in references(sources, build))]:
        if rank.get(used.parent, 0) > rank.get(source.parent, len(order)):
            yield f"{source} {how} {used}, which is in a higher layer"


if __name__ == "__main__":
    sys.exit("\n".join(faults([Path(word) for word in sys.argv[1:]])) or None)
