#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""library_coverage.py TAPLINE [OPTION]...: prints each public name that lacks a comment or a test.

A function, macro or global is tested if a live case uses it, or a fixture or a tool does. An alias is
tested if a case expects lines that start with its name, and they have "NAME=" for each of its variables.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

SUITE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(SUITE.parent / "scripts"))

from case import read_cases
from reference import Entry, read_entries


class Tests:
    def __init__(self) -> None:
        cases = [case for path in (SUITE / "cases").glob("*.test") for case in read_cases(path)
                 if case.where == "guest" or '--vm="$KERNEL"' in case.shell]
        scripts = [*(SUITE / "fixtures").rglob("*.stp*"), *SUITE.parent.glob("examples/*/*.stp")]
        code = "\n".join([case.get(key) for case in cases for key in ("script", "before", "shell")] +
                         [path.read_text() for path in scripts])
        self.uses = {"function": set(re.findall(r"(\w+)\(", code)),
                     "@define": set(re.findall(r"@(\w+)", code)),
                     "global": set(re.findall(r"\w+", code))}
        # An alias with an empty body sets nothing: its members' variables are tested as theirs.
        library = "".join(path.read_text() for path in SUITE.parent.glob("tapsets/*/*.stp"))
        self.gatherers = set(re.findall(r"^probe ([\w.]+) =[^{(]*\{\}", library, re.M))
        self.shown: dict[str, set[str]] = defaultdict(set)
        for line in (line for case in cases for line in case.get("stdout").splitlines()):
            self.shown[line.split(" ")[0]].update(re.findall(r"(\w+)=", line))

    def gaps(self, entry: Entry) -> list[str]:
        if entry.kind != "probe":
            return [] if entry.name in self.uses[entry.kind] else ["no test"]
        if entry.untested:
            return []
        if entry.name not in self.shown:
            return ["no test"]
        if entry.name in self.gatherers:
            return []
        return [f"no test of {name}" for name in entry.variables if name not in self.shown[entry.name]]


def main() -> None:
    tests = Tests()
    entries = read_entries(sys.argv[1:])
    for entry in entries:
        gaps = ["no comment"] * (entry.paragraphs == ["It has no comment."])
        gaps += [f"no comment on {name}" for name, text in entry.variables.items() if not text]
        if gaps := gaps + tests.gaps(entry):
            print(f"{entry.path.name}: {entry.name} has {', '.join(gaps)}")
    print("checked", "the library" if entries else "nothing")


if __name__ == "__main__":
    main()
