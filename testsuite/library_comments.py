#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""library_comments.py TAPLINE [OPTION]...: prints each public name or variable that lacks a comment."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "scripts"))

from reference import read_entries

entries = read_entries(sys.argv[1:])
for entry in entries:
    gaps = ["no comment"] * (entry.paragraphs == ["It has no comment."])
    gaps += [f"no comment on {name}" for name, text in entry.variables.items() if not text]
    if gaps:
        print(f"{entry.path.name}: {entry.name} has {', '.join(gaps)}")
print("checked", "the library" if entries else "nothing")
