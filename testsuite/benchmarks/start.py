# SPDX-License-Identifier: GPL-2.0-or-later
"""How soon a script becomes a module, and what a whole short session takes."""

import shlex
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable

from benchmarks.bench import Bench, Guest, median_milliseconds
from benchmarks.expense import Expense
from benchmarks.table import BPFTRACE, STAP, TAPLINE, Table
from harness import SYSTEMTAP_EXAMPLES

LINETIMES = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
TRACE = "probe syscall.%s { println(name, argstr) }"
SOURCE_LINE = "probe timer.profile { println(symfileline(addr())) }"
FUNCTION = 'probe kernel.function("vfs_read") { println(1) }'

# The shell puts a number of its own in each, so that no run finds its module in the cache.
BEGIN_LINE = "probe begin { println(%s); exit() }"
FUNCTION_LINE = 'global n probe kernel.function("vfs_read") { n += %s } probe begin { exit() }'
BPFTRACE_BEGIN_LINE = "BEGIN { print(%s); exit() }"
BPFTRACE_FUNCTION_LINE = "fentry:vfs_read { @n = sum(%s) } BEGIN { exit() }"


@dataclass
class Build:
    name: str
    words: list[str]
    is_new: bool = True
    asks_stap: bool = True


BUILDS = [
    Build("a new one-line script", ["-e", "probe begin { println(1) }"]),
    Build("a new `linetimes.stp`", LINETIMES),
    Build("a cached `linetimes.stp`", LINETIMES, is_new=False),
    Build("a new script on a kernel function", ["-e", FUNCTION]),
    Build("a new script that prints `argstr` of `syscall.read`", ["-e", TRACE % "read"], asks_stap=False),
    Build("a new script that prints `argstr` of `syscall.*`", ["-e", TRACE % "*"], asks_stap=False),
    Build("a new script that calls `symfileline()`", ["-e", SOURCE_LINE], asks_stap=False),
]

TO_MODULE = Table("builds", "milliseconds to a module",
                  [*(build.name for build in BUILDS), "listing every kernel function with `-l`",
                   "for comparison, kbuild making an empty module"], [TAPLINE, STAP])
FIRST_RUNS = Table("first-runs", "seconds with an empty cache",
                   ["the first script", "`--prepare`", "`--prepare` again"])
SESSIONS = Table("sessions", "millions of {unit} of CPU for a new script, from command to end",
                 ["`begin` prints and exits", "a sum at `vfs_read`, and `begin` exits",
                  "the same without the kernel's DWARF"], [TAPLINE, BPFTRACE])
# Its one column is named after the program.
SEARCH = Table("search", "milliseconds to find a function",
               ["`-l`, the first time", "`-l`, with the index cached", "`-L`, with the index cached"])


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
    stap = bench.peers.stap
    figures = []
    for build in BUILDS:
        ours = median_milliseconds(builder(bench, "tapline", build))
        theirs = (median_milliseconds(builder(bench, stap, build), runs=1)
                  if stap and build.asks_stap else None)
        figures.append((ours, theirs))
    # SystemTap takes minutes.
    listing = median_milliseconds(
        lambda: bench.run("tapline", "-r", bench.kernel, "-l", 'kernel.function("*")'))
    bench.report(TO_MODULE, [*figures, (listing, None), (kbuild_milliseconds(bench), None)])


def measure_first_runs(bench: Bench) -> None:
    def seconds(cache: str, *words: str) -> float:
        start = time.perf_counter()
        bench.run("env", f"TAPLINE_CACHE={folder / cache}", "tapline", "-r", bench.kernel, *words)
        return time.perf_counter() - start

    folder = bench.folder("first-runs")
    bench.report(FIRST_RUNS, [[seconds("script", "-p4", "-e", FUNCTION, "-E", SOURCE_LINE)],
                              [seconds("prepared", "--prepare")],
                              [seconds("prepared", "--prepare")]])


def session(words: list[str], script: str) -> str:
    """Lines of bash that print the expense of a run, after one that reads the files."""
    before, after = script.split("%s")
    command = f"{shlex.join(words)} -e {shlex.quote(before)}$SRANDOM{shlex.quote(after)}"
    return f"{command} >/dev/null\n{command}"


def measure_sessions(bench: Bench) -> None:
    no_dwarf = "TAPLINE_DEBUGINFO_PATH=/nowhere"
    tapline = ["expense", "tapline"]
    rows = [(session(tapline, BEGIN_LINE), BPFTRACE_BEGIN_LINE),
            (session(tapline, FUNCTION_LINE), BPFTRACE_FUNCTION_LINE),
            (session(["env", no_dwarf, *tapline], FUNCTION_LINE), BPFTRACE_FUNCTION_LINE)]
    commands = {command: command for command, _ in rows}
    bpftrace = bench.peers.bpftrace
    if bpftrace:
        commands |= {script: session(["expense", str(bpftrace), "-q"], script) for _, script in rows}
    for settings in [], [no_dwarf]:
        bench.run("env", *settings, "tapline", "-r", bench.kernel, "--prepare")
    lines = bench.live(Guest.INSTRUCTIONS, *commands.values()).splitlines()
    # A real machine has other work too, so there the kernel's threads cannot be counted.
    figures = {name: expense.milliseconds if bench.is_here else expense.machine_milliseconds
               for name, expense in zip(commands, map(Expense.parse, lines), strict=True)}
    bench.report(SESSIONS, [(figures[command], figures.get(script)) for command, script in rows])


def measure(bench: Bench) -> None:
    measure_builds(bench)
    measure_first_runs(bench)
    measure_sessions(bench)


def measure_search(bench: Bench, program: str, function: str) -> None:
    def milliseconds(*words: str) -> float:
        point = f'process("{program}").function("{function}")'
        return median_milliseconds(lambda: bench.run("tapline", "-r", bench.kernel, *words, point))

    bench.report(replace(SEARCH, columns=[Path(program).name]),
                 [[milliseconds("--poison-cache", "-l")], [milliseconds("-l")], [milliseconds("-L")]])
