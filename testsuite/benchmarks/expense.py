# SPDX-License-Identifier: GPL-2.0-or-later
"""What a command takes in memory and CPU time, as fixtures/expense.c measures it."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import Bench


@dataclass
class Expense:
    megabytes: float
    milliseconds: float
    machine_milliseconds: float

    @classmethod
    def parse(cls, line: str) -> "Expense":
        kilobytes, own, machine = map(int, line.split())
        return cls(kilobytes / 1024, own / 1000, machine / 1000)


def expense_of(bench: Bench, *words: str | Path, **settings: str | Path) -> Expense:
    """Of tapline for the kernel, with these added to its environment."""
    assignments = [f"{name}={value}" for name, value in settings.items()]
    return Expense.parse(bench.run("env", *assignments, "expense", "tapline", "-w", "-r",
                                   bench.kernel, *words))
