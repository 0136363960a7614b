# SPDX-License-Identifier: GPL-2.0-or-later
"""What every benchmark works with: a kernel, a machine that runs it, and the other tracers."""

import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Callable, Iterable, Sequence

from benchmarks.page import fill
from benchmarks.table import BPFTRACE, STAP, Table, show
from harness import Harness

RUNS = 5

# Seconds for which a kernel is still busy starting.
SETTLING_TIME = 3


class Guest(Enum):
    """How a virtual machine runs. The values are in-guest's options."""

    INSTRUCTIONS = ["--instructions"]
    REAL_TIME = []
    PARALLEL = ["--parallel"]


@dataclass
class Peers:
    """The other tracers' programs. One that was not given is None, and its column is left out."""

    bpftrace: Path | None
    stap: Path | None

    @property
    def staprun(self) -> Path | None:
        return self.stap and self.stap.with_name("staprun")


class Bench:
    def __init__(self, suite: Harness, kernel: str, peers: Peers, is_here: bool,
                 page: Path | None) -> None:
        """With is_here, probes go into this machine's own kernel. The page gets the figures."""
        self.suite = suite
        self.kernel = kernel
        self.peers = peers
        self.is_here = is_here
        self.page = page
        self.environment = suite.environment(kernel)
        self.environment["SYSTEMTAP_DIR"] = str(suite.work / "systemtap")
        self.stap_modules = 0

    @property
    def release(self) -> str:
        return self.environment["KERNEL_RELEASE"]

    @property
    def unit(self) -> str:
        """What a nanosecond of Guest.INSTRUCTIONS is."""
        return "nanoseconds" if self.is_here else "instructions"

    def report(self, table: Table, figures: Iterable[Sequence[float | None]]) -> None:
        """Takes the figures of each row, in the order of the table's rows and columns."""
        absent = {BPFTRACE: not self.peers.bpftrace, STAP: not self.peers.stap}
        rows = dict(zip(table.rows, figures, strict=True))
        columns = {column: {row: cells[index] for row, cells in rows.items()}
                   for index, column in enumerate(table.columns) if not absent.get(column)}
        show(table.title.format(unit=self.unit), table.rows, columns)
        if self.page:
            text = fill(self.page.read_text(encoding="utf-8"), table.name, self.kernel, columns)
            self.page.write_text(text, encoding="utf-8")

    def folder(self, name: str) -> Path:
        made = self.suite.work / f"{name}-{self.kernel}"
        made.mkdir()
        return made

    def run(self, *words: str | Path) -> str:
        return subprocess.run(words, cwd=self.suite.work, env=self.environment, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def live(self, guest: Guest, *commands: str) -> str:
        """The output of lines of bash, run as root on the kernel."""
        if self.is_here:
            return self.run("bash", "-ec", "\n".join(commands))
        script = "\n".join([f"sleep {SETTLING_TIME}", *commands])
        return self.run(*self.suite.in_guest(*guest.value, self.kernel, "bash", "-ec", script))

    def compile(self, *words: str | Path) -> str:
        """The module's path, quoted for a shell."""
        return shlex.quote(self.run("tapline", "-r", self.kernel, "-p4", *words).strip())

    def compile_with_stap(self, *words: str | Path) -> str | None:
        """The same, or None if there is no SystemTap or it cannot build the script."""
        if not self.peers.stap:
            return None
        self.stap_modules += 1
        name = f"peer_{self.stap_modules}"
        try:
            # The workloads do nothing but hit probes, which it would take for an overload.
            self.run(self.peers.stap, "-w", "-DSTP_OVERLOAD_THRESHOLD=9000000000ll",
                     "-r", self.release, "-p4", "-m", name, *words)
        except subprocess.CalledProcessError:
            return None
        return shlex.quote(str(self.suite.work / f"{name}.ko"))


def median_milliseconds(action: Callable[[], object], runs: int = RUNS) -> float:
    """After one run that fills the caches."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])
