# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the library's public names that no live case has run, from the cases that have passed.

A function or a global counts if the translator has put it in one of a case's modules, which -p2 tells.
A macro or an empty function leaves no trace there, so it counts if one of those modules' scripts uses
it. An alias counts if the guest has printed lines that start with its name, with "NAME=" for each of
its variables.
"""

import hashlib
import re
import sys
from collections import defaultdict
from pathlib import Path

from harness import SUITE

sys.path.append(str(SUITE.parent / "scripts"))

from reference import read_entries


def _read(path):
    return Path(path).read_text(errors="replace") if Path(path).exists() else ""


class LibraryCoverage:
    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self.used = defaultdict(set)
        self.shown = defaultdict(set)
        library = "".join(path.read_text() for path in SUITE.parent.glob("tapsets/*/*.stp"))
        self.empty_functions = set(re.findall(r"^function (\w+)\(.*\) \{\}$", library, re.MULTILINE))
        # An alias with an empty body sets nothing: its members' variables are tested as theirs.
        self.gatherers = set(re.findall(r"^probe ([\w.]+) =[^{(]*\{\}", library, re.MULTILINE))

    def log_of(self, case):
        """Where translate() of helpers.sh writes for this case."""
        return str(self.folder / hashlib.sha1(case.name.encode()).hexdigest())

    def add(self, case, result):
        log = self.log_of(case)
        for kind, lines in re.findall(r"^# (global|function)s\n((?:[^#\n].*\n)*)", _read(log), re.MULTILINE):
            self.used[kind].update(re.findall(r"^\w+", lines, re.MULTILINE))
        scripts = _read(f"{log}.scripts")
        self.used["@define"].update(re.findall(r"@(\w+)", scripts))
        self.used["function"].update(self.empty_functions.intersection(re.findall(r"(\w+)\(", scripts)))
        for line in result.stdout.splitlines():
            self.shown[line.split(" ")[0]].update(re.findall(r"(\w+)=", line))

    def _gaps_of(self, entry):
        if entry.kind != "probe":
            return [] if entry.name in self.used[entry.kind] else ["no test"]
        if entry.untested:
            return []
        if entry.name not in self.shown:
            return ["no test"]
        if entry.name in self.gatherers:
            return []
        return [f"no test of {name}" for name in entry.variables if name not in self.shown[entry.name]]

    def gaps(self, tapline):
        entries = read_entries(tapline)
        return [f"{entry.path.name}: {entry.name} has {', '.join(gaps)}" for entry in entries
                if (gaps := self._gaps_of(entry))] if entries else ["the library has no names"]
