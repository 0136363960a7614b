# SPDX-License-Identifier: GPL-2.0-or-later
"""How soon a script becomes a module, and what a whole short session takes."""

import shlex
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from benchmarks.bench import Bench, Guest, Peers, median_milliseconds
from benchmarks.expense import Expense
from benchmarks.table import Table
from harness import SYSTEMTAP_EXAMPLES

LINETIMES = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
TRACE = "probe syscall.%s { println(name, argstr) }"
SOURCE_LINE = "probe timer.profile { println(symfileline(addr())) }"
FUNCTION = 'probe kernel.function("vfs_read") { println(1) }'
FIRST_RUN_SECONDS = 20

# The shell puts a number of its own in each, so that no run finds its module in the cache.
BEGIN_LINE = "probe begin { println(%s); exit() }"
FUNCTION_LINE = 'global n probe kernel.function("vfs_read") { n += %s } probe begin { exit() }'
BPFTRACE_BEGIN_LINE = "BEGIN { print(%s); exit() }"
BPFTRACE_FUNCTION_LINE = "fentry:vfs_read { @n = sum(%s) } BEGIN { exit() }"


@dataclass
class Build:
    name: str
    words: list[str]
    share: float | None = None  # the goal, as a part of kbuild's time for an empty module
    is_new: bool = True
    asks_stap: bool = True


BUILDS = [
    Build("a new one-liner", ["-e", "probe begin { println(1) }"], 0.15),
    Build("a new linetimes.stp", LINETIMES, 0.40),
    Build("a cached linetimes.stp", LINETIMES, 0.10, is_new=False),
    Build("new, on a kernel function", ["-e", FUNCTION]),
    Build("new, on one system call", ["-e", TRACE % "read"], asks_stap=False),
    Build("new, on all system calls", ["-e", TRACE % "*"], asks_stap=False),
    Build("new, with symfileline()", ["-e", SOURCE_LINE], asks_stap=False),
]


def kbuild_milliseconds(bench: Bench) -> float:
    def make() -> None:
        (folder / "empty.c").write_text('#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'
                                        'MODULE_DESCRIPTION("empty");\n')
        bench.run("make", "-s", "-C", bench.environment["KERNEL_HEADERS"], f"M={folder}",
                  "CONFIG_DEBUG_INFO_BTF_MODULES=", "modules")

    folder = bench.folder("empty")
    (folder / "Kbuild").write_text("obj-m := empty.o\n")
    return median_milliseconds(make)


def builder(bench: Bench, program: str | Path, build: Build) -> Callable[[], object]:
    def run() -> str:
        novelty = ["-E", f"probe begin {{ println({time.time_ns()}) }}"] * build.is_new
        return bench.run(program, "-w", "-r", bench.release, "-p4", *novelty, *build.words)

    return run


def measure_builds(bench: Bench) -> None:
    kbuild = kbuild_milliseconds(bench)
    stap = bench.peers.stap
    table = Table("milliseconds to a module", Peers(None, stap))
    table.row("kbuild, for an empty one", kbuild)
    for build in BUILDS:
        ours = median_milliseconds(builder(bench, "tapline", build))
        theirs = (median_milliseconds(builder(bench, stap, build), runs=1)
                  if stap and build.asks_stap else None)
        table.row(build.name, ours, build.share and build.share * kbuild, stap=theirs)
    # SystemTap takes minutes.
    listing = median_milliseconds(
        lambda: bench.run("tapline", "-r", bench.kernel, "-l", 'kernel.function("*")'))
    table.row("listing every kernel function", listing, 2 * kbuild)


def measure_first_runs(bench: Bench) -> None:
    def seconds(cache: str, *words: str) -> float:
        start = time.perf_counter()
        bench.run("env", f"TAPLINE_CACHE={folder / cache}", "tapline", "-r", bench.kernel, *words)
        return time.perf_counter() - start

    folder = bench.folder("first-runs")
    table = Table("seconds with an empty cache")
    table.row("a kernel function, with lines",
              seconds("script", "-p4", "-e", FUNCTION, "-E", SOURCE_LINE), FIRST_RUN_SECONDS)
    table.row("--prepare", seconds("prepared", "--prepare"), FIRST_RUN_SECONDS)
    table.row("--prepare again", seconds("prepared", "--prepare"))


def session(words: list[str], script: str) -> str:
    """Lines of bash that print the expense of a run, after one that reads the files."""
    before, after = script.split("%s")
    command = f"{shlex.join(words)} -e {shlex.quote(before)}$SRANDOM{shlex.quote(after)}"
    return f"{command} >/dev/null\n{command}"


def measure_sessions(bench: Bench) -> None:
    no_dwarf = "TAPLINE_DEBUGINFO_PATH=/nowhere"
    tapline = ["expense", "tapline"]
    rows = [("begin and exit", session(tapline, BEGIN_LINE), BPFTRACE_BEGIN_LINE),
            ("a kernel function", session(tapline, FUNCTION_LINE), BPFTRACE_FUNCTION_LINE),
            ("the same without DWARF", session(["env", no_dwarf, *tapline], FUNCTION_LINE),
             BPFTRACE_FUNCTION_LINE)]
    commands = {name: command for name, command, _ in rows}
    bpftrace = bench.peers.bpftrace
    if bpftrace:
        commands |= {script: session(["expense", str(bpftrace), "-q"], script)
                     for _, _, script in rows}
    for settings in [], [no_dwarf]:
        bench.run("env", *settings, "tapline", "-r", bench.kernel, "--prepare")
    lines = bench.live(Guest.INSTRUCTIONS, *commands.values()).splitlines()
    # A real machine has other work too, so there the kernel's threads cannot be counted.
    figures = {name: expense.milliseconds if bench.is_here else expense.machine_milliseconds
               for name, expense in zip(commands, map(Expense.parse, lines), strict=True)}
    table = Table(f"millions of {bench.unit} of CPU for a new one-liner, from command to end",
                  Peers(bpftrace, None))
    for name, _, script in rows:
        theirs = figures.get(script)
        table.row(name, figures[name], theirs and theirs / 2, bpftrace=theirs)


def measure(bench: Bench) -> None:
    measure_builds(bench)
    measure_first_runs(bench)
    measure_sessions(bench)


def measure_search(bench: Bench, program: str, function: str) -> None:
    point = f'process("{program}").function("{function}")'
    actions: dict[str, Callable[[], str]] = {
        "at first": lambda: bench.run("tapline", "-r", bench.kernel, "--poison-cache", "-l", point),
        "after": lambda: bench.run("tapline", "-r", bench.kernel, "-l", point),
        "after, with variables": lambda: bench.run("tapline", "-r", bench.kernel, "-L", point),
    }
    table = Table(f"milliseconds to find {function} in {Path(program).name}")
    for name, action in actions.items():
        table.row(name, median_milliseconds(action))
