# SPDX-License-Identifier: GPL-2.0-or-later
"""The tables that benchmarks fill, and how they are shown on a terminal."""

from dataclasses import dataclass
from typing import Mapping, Sequence

TAPLINE, BPFTRACE, STAP = TRACERS = "Tapline", "bpftrace", "SystemTap"
COLUMN_WIDTH = 20

# A figure for each row. None means that the tracer was not run for the row, or failed.
Column = Mapping[str, float | None]


@dataclass(frozen=True)
class Table:
    """Declared apart from the code that measures, so that a test can hold the page to it."""

    name: str  # in the page's markers
    title: str  # {unit} stands for Bench.unit
    rows: Sequence[str]
    columns: Sequence[str] = (TAPLINE,)


def number(figure: float | None) -> str:
    if figure is None:
        return ""
    return f"{figure:,.0f}" if abs(figure) >= 10 or figure == int(figure) else f"{figure:.2f}"


def show(title: str, rows: Sequence[str], columns: Mapping[str, Column]) -> None:
    """Tapline's ratio to each other tracer follows that tracer's figure."""
    def cell(column: str, row: str) -> str:
        figure = columns[column][row]
        ours = columns[TAPLINE][row] if column in (BPFTRACE, STAP) else None
        return number(figure) + (f" ({ours / figure:.2f})" if ours is not None and figure else "")

    lines = {"": list(columns)} | {row: [cell(column, row) for column in columns] for row in rows}
    width = max(map(len, rows))
    column_width = max(COLUMN_WIDTH, *(len(column) + 2 for column in columns))
    print(f"\n{title}")
    for row, cells in lines.items():
        text = "".join(f"{cell:>{column_width}}" for cell in cells)
        print(f"  {row.replace('`', ''):<{width}}{text}".rstrip(), flush=True)
