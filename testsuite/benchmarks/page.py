# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes figures into the tables of docs/performance.md.

Each table stands between markers that hold its name:

    <!-- bench: hits -->
    | instructions | Tapline on 6.1 | bpftrace on 6.1 |
    |---|---|---|
    | a counter | 89 | 282 |
    <!-- end -->

The page chooses the rows and columns that it shows, and a run changes only the cells that it has
measured. A column whose heading names no kernel takes the figures of any.
"""

import re
from pathlib import Path
from typing import Mapping

from benchmarks.table import Column, number

PAGE = Path(__file__).resolve().parents[2] / "docs/performance.md"
MARKED_TABLE = re.compile(r"^<!-- bench: (\S+) -->\n((?:\|.*\n)+)<!-- end -->$", re.MULTILINE)


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")[1:-1]]


def headings_of(column: str, kernel: str) -> list[str]:
    return [column, f"{column} on {kernel}"]


def fill_table(table: str, kernel: str, columns: Mapping[str, Column]) -> str:
    header, rule, *body = table.splitlines()
    by_heading = {heading: figures for column, figures in columns.items()
                  for heading in headings_of(column, kernel)}
    lines = [header, rule]
    for cells in map(cells_of, body):
        for index, heading in enumerate(cells_of(header)):
            if cells[0] in by_heading.get(heading, {}):
                cells[index] = number(by_heading[heading][cells[0]])
        lines.append("|" + "".join(f" {cell} |" if cell else " |" for cell in cells))
    return "\n".join(lines) + "\n"


def fill(page: str, name: str, kernel: str, columns: Mapping[str, Column]) -> str:
    """Returns the page with these figures in the table of that name, if it has one."""
    for match in MARKED_TABLE.finditer(page):
        if match[1] == name:
            return page[:match.start(2)] + fill_table(match[2], kernel, columns) + page[match.end(2):]
    return page
