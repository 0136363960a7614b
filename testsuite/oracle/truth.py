# SPDX-License-Identifier: GPL-2.0-or-later
"""How often each function and line of a subject runs, by its compiler's coverage at -O0."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path
from typing import Iterator

from subjects import Subject, compile_subject

# "function" or "line", a file and a line. A template's instances are counted together.
Key = tuple[str, str, int]
# A key, its count and a function's symbol.
Record = tuple[Key, int, str]


def output_of(folder: Path, *words: str | Path) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_gcov(data: Path) -> Iterator[Record]:
    for file in json.loads(output_of(data.parent, "gcov", "--json-format", "--stdout", data))["files"]:
        name = os.path.normpath(file["file"])
        for function in file["functions"]:
            yield ("function", name, function["start_line"]), function["execution_count"], function["name"]
        for line in file["lines"]:
            yield ("line", name, line["line_number"]), line["count"], line.get("function_name", "")


def read_llvm_cov(data: Path) -> Iterator[Record]:
    output_of(data.parent, "llvm-cov", "gcov", "--intermediate-format", data)
    name = ""
    for report in data.parent.glob("*.gcov"):
        for row in report.read_text().splitlines():
            kind, _, value = row.partition(":")
            if kind == "file":
                name = os.path.normpath(value)
                continue
            line, count, *symbol = value.split(",")
            yield ("function" if symbol else "line", name, int(line)), int(count), "".join(symbol)
        report.unlink()


def true_counts(subject: Subject, compiler: str, folder: Path) -> Counter[Key]:
    """Works in @folder, which must be new. The keys of what never runs are there too."""
    counts: Counter[Key] = Counter()
    folder.mkdir()
    compile_subject(subject, compiler, ["-O0", "--coverage"], folder / subject.name)
    output_of(folder, f"./{subject.name}", *subject.arguments)
    for data in folder.glob("*.gcda"):
        for key, count, symbol in (read_gcov if compiler == "gcc" else read_llvm_cov)(data):
            # The destructor that frees an object calls the ordinary one, and that is one call.
            if key[1].startswith(subject.folder) and not symbol.endswith("D0Ev"):
                counts[key] += count
    return counts
