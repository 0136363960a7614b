# SPDX-License-Identifier: GPL-2.0-or-later
"""One script for each tracer, as commands that can be run side by side."""

import shlex
import statistics
from dataclasses import dataclass
from itertools import count

from benchmarks.bench import Bench, Guest

FILE_NUMBERS = count()

# SystemTap turns this off and leaves it so, which would slow the tracers that come after it.
OPTIMISING = "/proc/sys/debug/kprobes-optimization"

# Tapline's figures, bpftrace's and SystemTap's. A peer that was not run, or failed, has None.
Figures = tuple[float, float | None, float | None]


@dataclass
class Rivals:
    """Shell words that run the script, to which -c may be added. None leaves a peer out."""

    tapline: str
    bpftrace: str | None = None
    stap: str | None = None


def save(bench: Bench, text: str) -> str:
    """Returns the file's name, in the folder where commands run. Some are too long for -e."""
    name = f"text-{next(FILE_NUMBERS)}"
    (bench.suite.work / name).write_text(text)
    return name


def rivals_for(bench: Bench, script: str, bpftrace: str | None = None,
               with_stap: bool = False) -> Rivals:
    source = save(bench, script)
    # The workloads do nothing but hit probes. The guard still does its work, but stops nothing.
    made = Rivals(f"tapline-run {bench.compile('-w', '-DSTP_NO_OVERLOAD', source)}")
    if bpftrace and bench.peers.bpftrace:
        made.bpftrace = f"{shlex.quote(str(bench.peers.bpftrace))} -q {save(bench, bpftrace)}"
    module = with_stap and bench.compile_with_stap(source)
    if module:
        made.stap = f"{shlex.quote(str(bench.peers.staprun))} {module}"
    return made


def compare(bench: Bench, guest: Guest, setup: str,
            rows: list[tuple[Rivals, str]]) -> list[list[Figures]]:
    """Runs each row's shell code with each of its tracers for %s, after the setup.

    The code prints lines that start with "figures". Each column of those gives one median.
    """
    commands = [setup, f"optimising=$(cat {OPTIMISING})"]
    for rivals, code in rows:
        commands.append(f"echo tracer; {code % rivals.tapline}")
        for peer in rivals.bpftrace, rivals.stap:
            commands.append(f"echo tracer; {{ {code % peer}; }} || true" if peer else "echo tracer")
        commands.append(f"echo $optimising >{OPTIMISING}")
    medians = []
    for output in bench.live(guest, *commands).split("tracer\n")[1:]:
        lines = [line.split()[1:] for line in output.splitlines() if line.startswith("figures ")]
        medians.append([statistics.median(map(float, column)) for column in zip(*lines)])
    return [[(figure, bpftrace[i] if bpftrace else None, stap[i] if stap else None)
             for i, figure in enumerate(ours)]
            for ours, bpftrace, stap in zip(medians[::3], medians[1::3], medians[2::3])]


def compare_times(bench: Bench, setup: str,
                  rows: dict[str, tuple[Rivals, str]]) -> dict[str, Figures]:
    """The same on the instruction clock, for code that prints one column."""
    results = compare(bench, Guest.INSTRUCTIONS, setup, list(rows.values()))
    return {name: figures for name, (figures,) in zip(rows, results, strict=True)}
