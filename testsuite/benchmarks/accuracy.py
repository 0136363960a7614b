# SPDX-License-Identifier: GPL-2.0-or-later
"""The largest errors of the profiling tools, over several runs of testsuite/accuracy.py."""

import re
import subprocess

from benchmarks.bench import Bench
from benchmarks.table import Table
from harness import SUITE

RUNS = 6
CHECK = re.compile(r"^    (.*?) +(\d+|nan) +(\d+)(?:  missed)?$", re.MULTILINE)

# The error of a line that takes fewer nanoseconds than this is given in nanoseconds.
SHORT = 500

USER_SHORT = "a program's lines of 100 ns: error in ns"
USER_LONG = "a program's lines of 1 to 100 µs: error in %"
KERNEL_SHORT = "a module's lines of 100 and 200 ns: error in ns"
KERNEL_LONG = "a module's lines of 1 to 100 µs: error in %"
FUNCTIONS = "`functimes`: error in %"
SAMPLES = "`hotuser`: error in percentage points"
UNLINK = "all the lines of `do_unlinkat`: % of an unprobed `unlink()`"

ERRORS = Table("accuracy", f"the largest of {RUNS} runs",
               [USER_SHORT, USER_LONG, KERNEL_SHORT, KERNEL_LONG, FUNCTIONS, SAMPLES, UNLINK])


def row_of(check: str, reported: float, true: float) -> tuple[str, float]:
    """The row that a check belongs to, and its figure there."""
    error = abs(reported - true)
    if check.startswith("user line"):
        return (USER_SHORT, error) if true < SHORT else (USER_LONG, 100 * error / true)
    if check.startswith("kernel line"):
        return (KERNEL_SHORT, error) if true < SHORT else (KERNEL_LONG, 100 * error / true)
    if check.startswith("do_unlinkat"):
        return UNLINK, 100 * reported / true
    if check.endswith("percent"):
        return SAMPLES, error
    return FUNCTIONS, 100 * error / true


def measure(bench: Bench) -> None:
    largest = dict.fromkeys(ERRORS.rows, 0.0)
    for run in range(RUNS):
        output = subprocess.run([SUITE / "accuracy.py", *(["--here"] if bench.is_here else [])],
                                cwd=bench.folder(f"accuracy-{run}"), env=bench.environment,
                                stdout=subprocess.PIPE, text=True, check=True).stdout
        print(f"\n{output}", end="", flush=True)
        for check, reported, true in CHECK.findall(output):
            if reported == "nan":
                raise SystemExit(f"The tool gave no figure for this check: {check}")
            row, figure = row_of(check, float(reported), float(true))
            largest[row] = max(largest[row], figure)
    bench.report(ERRORS, [[figure] for figure in largest.values()])
