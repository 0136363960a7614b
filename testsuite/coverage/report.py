#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""report.py BUILD COUNTERS: sums the counters of the host and the guests, and prints the lines covered.

It also writes BUILD/uncovered.txt, which has each line that never ran.
"""

import array
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PARTS = ["translator", "stager", "common"]
# This is a guest's first process, which starts before there is a place for its counters.
UNMEASURED = {"translator/launch/guest_init.c"}
WORST_FILES = 15


def read_counters(folder):
    """Yields a program's name and its counters, from the host's files and each guest's archive."""
    for path in folder.iterdir():
        if path.suffix != ".tar":
            yield path.name, path.read_bytes()
            continue
        with tarfile.open(path) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                yield Path(member.name).name, archive.extractfile(member).read()


def write_gcov_files(build, folder):
    sums = {}
    for name, data in read_counters(folder):
        counts = array.array("Q", data)
        sums[name] = array.array("Q", map(sum, zip(sums[name], counts))) if name in sums else counts
    for stale in build.rglob("*.gcda"):
        stale.unlink()
    with tempfile.TemporaryDirectory() as merged:
        for name, counts in sums.items():
            Path(merged, name).write_bytes(counts.tobytes())
            for place in (build, build / "testsuite", build / "testsuite/unit"):
                if (place / name).is_file():
                    subprocess.run([place / name], check=True,
                                   env={"COVERAGE_COUNTERS": merged, "COVERAGE_DUMP": "yes"})


def read_lines(build):
    """For each source file, whether each of its lines of code has run."""
    files = defaultdict(lambda: defaultdict(bool))
    notes = [path for part in PARTS for path in (build / part).rglob("*.gcno")]
    output = subprocess.run(["gcov", "--json-format", "--stdout", *notes], cwd=build, check=True,
                            capture_output=True, text=True).stdout
    for unit in map(json.loads, output.splitlines()):
        for file in unit["files"]:
            name = os.path.relpath((build / file["file"]).resolve(), SOURCE)
            if name.split("/")[0] in PARTS and name not in UNMEASURED:
                for line in file["lines"]:
                    files[name][line["line_number"]] |= line["count"] > 0
    return files


def main():
    build, counters = (Path(word).resolve() for word in sys.argv[1:3])
    write_gcov_files(build, counters)
    files = read_lines(build)
    missed = Counter()
    with open(build / "uncovered.txt", "w") as listing:
        for name, lines in sorted(files.items()):
            text = (SOURCE / name).read_text().split("\n")
            for number in sorted(number for number, ran in lines.items() if not ran):
                print(f"{name}:{number}:{text[number - 1]}", file=listing)
                missed[name] += 1
    for part in PARTS:
        ran = [ran for name, lines in files.items() if name.startswith(f"{part}/") for ran in lines.values()]
        print(f"{part}: {sum(ran)} of {len(ran)} lines ran, {sum(ran) / len(ran):.1%}")
    print("\nThe files with the most lines that did not:")
    for name, count in missed.most_common(WORST_FILES):
        print(f"{count:5} of {len(files[name]):<4} {name}")
    print(f"\n{build / 'uncovered.txt'} lists every such line.")


if __name__ == "__main__":
    main()
