# SPDX-License-Identifier: GPL-2.0-or-later
"""The translator's peak resident memory, which counts the pages of the files that it maps."""

from benchmarks.bench import Bench
from benchmarks.expense import expense_of
from benchmarks.table import Table

MEGABYTES_WITHOUT_DWARF = 60
MEGABYTES_INDEXING = 400

LIBRARY = """probe vfs.read, vfs.write, ioblock.request, netdev.receive, tcp.sendmsg, signal.send,
    scheduler.cpu_on, vm.pagefault
    { println(pn(), task_execname(task_current()), cmdline_str()) }"""
FUNCTION = 'probe kernel.function("vfs_read") { println($count, $file->f_flags) }'
LINES = "probe timer.profile { println(symfileline(addr())) }"
VARIABLE = 'probe begin { println(@var("jiffies_64")) }'
TRACEPOINTS = 'probe kernel.trace("*") { println(pp()) }'

WITHOUT_DWARF = {
    "a one-liner": "probe begin { println(1) }",
    "a kernel function's arguments": FUNCTION,
    "eight families of the library": LIBRARY,
    "every system call, with argstr": "probe syscall.* { println(name, argstr) }",
    "the same and the returns, with $$parms":
        "probe syscall.*, syscall.*.return { println(name, $$parms) }",
    "every tracepoint": TRACEPOINTS,
    "the same with $$parms": 'probe kernel.trace("*") { println($$parms) }',
    "every kernel function": 'probe kernel.function("*") { println(pp()) }',
}

INDEXING = {
    "functions": FUNCTION,
    "types and variables": VARIABLE,
    "lines": LINES,
    "all three for one script": FUNCTION + VARIABLE + LINES,
}


def measure(bench: Bench) -> None:
    def megabytes(script: str, *words: str, **settings: str) -> float:
        return expense_of(bench, "-p3", *words, "-e", script, **settings,
                          TAPLINE_CACHE=cache).megabytes

    cache = bench.folder("memory")
    no_dwarf = {"TAPLINE_DEBUGINFO_PATH": "/nowhere"}
    table = Table("the translator's megabytes, while it indexes")
    for name, script in INDEXING.items():
        table.row(name, megabytes(script, "--poison-cache"), MEGABYTES_INDEXING)
    for name, script in ("a boot image", FUNCTION), ("modules' tracepoints", TRACEPOINTS):
        table.row(name, megabytes(script, **no_dwarf), MEGABYTES_INDEXING)
    table = Table("the translator's megabytes, on a kernel without DWARF")
    for name, script in WITHOUT_DWARF.items():
        table.row(name, megabytes(script, **no_dwarf), MEGABYTES_WITHOUT_DWARF)
