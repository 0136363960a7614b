#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Compares what the profiling tools report with costs that are known. Works in the current folder."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

sys.dont_write_bytecode = True

from renamed import for_kernel

FIXTURES = Path(__file__).resolve().parent / "fixtures"
PROGRAM = FIXTURES / "programs/costs.c"
MODULE = FIXTURES / "timed/timed.c"

# The arguments of each tool, and what it watches.
RUNS = {
    "user": (["linetimes", 'process("./costs")', "lines"], "./costs lines"),
    "module": (["linetimes", 'module("./timed/timed.ko")', "timed_lines"],
               "echo 1000 >/sys/module/timed/parameters/calls"),
    "unlink": (["linetimes", "kernel", "do_unlinkat"], "./costs unlink"),
    "functions": (["functimes", 'process("./costs")', "cost_*"], "./costs calls"),
    "samples": (["hotuser"], "./costs split"),
}

# Calls, and turns in all: of the function itself, and with its callees.
FUNCTIONS = {
    "cost_short": (5000, 2_500_000, 2_500_000),
    "cost_recursive": (100, 500_000, 500_000),
    "cost_sleepy": (1, 2_000_000, 2_000_000),
    "cost_outer": (1, 3_000_000, 8_000_000),
}

Row = dict[str, Any]


@dataclass
class Check:
    name: str
    reported: float
    true: float
    lowest: float
    highest: float

    @property
    def holds(self) -> bool:
        return self.lowest <= self.reported <= self.highest

    def __str__(self) -> str:
        return (f"{self.name:<44}{self.reported:>10.0f}{self.true:>10.0f}"
                f"{'' if self.holds else '  missed'}")


def within(name: str, reported: float, true: float, part: float, slack: float) -> Check:
    margin = max(part * true, slack)
    return Check(name, reported, true, true - margin, true + margin)


def check_lines(title: str, source: Path, rows: list[Row], turn: float, slack: int) -> Iterator[Check]:
    means = {row["line"]: row["mean_ns"] for row in rows if row["table"] == "lines"}
    body = re.search(r"lines\(void.*?\n}", source.read_text(), re.DOTALL)
    assert body
    first = source.read_text()[:body.start()].count("\n") + 1
    for number, text in enumerate(body[0].splitlines(), first):
        if spin := re.search(r'SPIN\("([^;"]*).*", (\d+)\)', text):
            yield within(f"{title} line: {spin[1].replace('%%', '%')}", means.get(number, float("nan")),
                         int(spin[2]) * turn, 0.1, slack)


def check_functions(rows: list[Row], turn: float) -> Iterator[Check]:
    found = {row["function"]: row for row in rows if row["table"] == "functions"}
    for name, (calls, own, total) in FUNCTIONS.items():
        for field, turns in ("self_ns", own), ("total_ns", total):
            yield within(f"{name}: {field} a call", found[name][field] / found[name]["calls"],
                         turns * turn / calls, 0.05, 150)


def check_all(output: str) -> Iterator[Check]:
    truth, *reports = output.split("@@\n")
    turn_ps, unlink = map(int, truth.split())
    turn = turn_ps / 1000
    rows = {name: [json.loads(line) for line in report.splitlines()]
            for name, report in zip(RUNS, reports, strict=True)}
    summary = next(row for row in rows["unlink"] if row["table"] == "summary")
    shares = {row["function"]: row["percent"] for row in rows["samples"]}

    yield from check_lines("user", PROGRAM, rows["user"], turn, 150)
    yield from check_lines("kernel", MODULE, rows["module"], turn, 50)
    yield Check("do_unlinkat, against unlink()", summary["total_ns"] / summary["calls"], unlink,
                0.75 * unlink, 1.1 * unlink)
    yield from check_functions(rows["functions"], turn)
    yield within("three_quarters: percent", shares["three_quarters"], 75, 0, 5)
    yield within("one_quarter: percent", shares["one_quarter"], 25, 0, 5)


def never_idle(command: str) -> str:
    """An idle guest's clock follows the host's, so a busy host would make it miss timer ticks."""
    return f"chrt --idle 0 sh -c 'while :; do :; done' &\n{command}\nkill $!"


def measure(kernel: str, headers: str, vmlinux: str | None, launcher: list[str]) -> list[Check]:
    """@launcher runs a command as root on that kernel."""
    def run(*words: str | Path) -> str:
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    shutil.copytree(MODULE.parent, "timed")
    run(FIXTURES.parent / "build-module", headers, "timed")
    run("gcc", "-g", "-O2", "-mno-red-zone", "-o", "costs", PROGRAM)
    # The kernel is still busy starting for a few seconds.
    commands = ["sleep 5", "load-module timed/timed.ko ''", "trap 'unload-module timed' EXIT",
                "./costs truth"]
    for name, (arguments, command) in RUNS.items():
        run("tapline", "-r", kernel, "-p4", "-m", name, "--example",
            *(for_kernel(word, vmlinux) for word in arguments))
        session = f"tapline-run --format=json {name}.ko -c {shlex.quote(command)}"
        commands += ["echo @@", never_idle(session) if name == "samples" else session]
    return list(check_all(run(*launcher, "sh", "-ec", "\n".join(commands))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--here", action="store_true", help="on the running kernel, as root")
    parser.add_argument("--misses", action="store_true", help="print only those, and a count")
    options = parser.parse_args()

    if options.here:
        kernel = os.uname().release
        checks = measure(kernel, f"/lib/modules/{kernel}/build", None, [])
    else:
        kernel = os.environ["KERNEL"]
        checks = measure(kernel, os.environ["KERNEL_HEADERS"], os.environ["KERNEL_VMLINUX"],
                         [f"{os.environ['BUILD']}/testsuite/in-guest", "--instructions", kernel])
    if not options.misses:
        print(f"  {'accuracy of the tools, in ns':<46}{'reported':>10}{'true':>10}")
    for check in checks:
        if not options.misses or not check.holds:
            print(f"    {check}")
    if options.misses:
        print(f"{sum(check.holds for check in checks)} of {len(checks)} hold")
    return 0


if __name__ == "__main__":
    sys.exit(main())
