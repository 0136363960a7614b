# SPDX-License-Identifier: GPL-2.0-or-later
"""The translator's peak resident memory, which counts the pages of the files that it maps."""

from benchmarks.bench import Bench
from benchmarks.expense import expense_of
from benchmarks.table import Table

LIBRARY = """probe vfs.read, vfs.write, ioblock.request, netdev.receive, tcp.sendmsg, signal.send,
    scheduler.cpu_on, vm.pagefault
    { println(pn(), task_execname(task_current()), cmdline_str()) }"""
FUNCTION = 'probe kernel.function("vfs_read") { println($count, $file->f_flags) }'
LINES = "probe timer.profile { println(symfileline(addr())) }"
VARIABLE = 'probe begin { println(@var("jiffies_64")) }'
TRACEPOINTS = 'probe kernel.trace("*") { println(pp()) }'

WITHOUT_DWARF = {
    "a one-line script": "probe begin { println(1) }",
    "a kernel function's arguments": FUNCTION,
    "eight aliases from different tapsets": LIBRARY,
    "`syscall.*`, with `argstr`": "probe syscall.* { println(name, argstr) }",
    "`syscall.*` and the returns, with `$$parms`":
        "probe syscall.*, syscall.*.return { println(name, $$parms) }",
    "every tracepoint": TRACEPOINTS,
    "every tracepoint, with `$$parms`": 'probe kernel.trace("*") { println($$parms) }',
    "every kernel function": 'probe kernel.function("*") { println(pp()) }',
}

INDEXING = {
    "functions": FUNCTION,
    "types and variables": VARIABLE,
    "lines": LINES,
    "all three, for one script": FUNCTION + VARIABLE + LINES,
}
INDEXING_WITHOUT_DWARF = {
    "the boot image of a kernel without DWARF": FUNCTION,
    "modules' tracepoints": TRACEPOINTS,
}

WHILE_INDEXING = Table("indexing", "the translator's megabytes, while it indexes",
                       [*INDEXING, *INDEXING_WITHOUT_DWARF])
TRANSLATING = Table("translating", "the translator's megabytes, on a kernel without DWARF",
                    list(WITHOUT_DWARF))


def measure(bench: Bench) -> None:
    def megabytes(script: str, *words: str, **settings: str) -> float:
        return expense_of(bench, "-p3", *words, "-e", script, **settings,
                          TAPLINE_CACHE=cache).megabytes

    cache = bench.folder("memory")
    no_dwarf = {"TAPLINE_DEBUGINFO_PATH": "/nowhere"}
    figures = [[megabytes(script, "--poison-cache")] for script in INDEXING.values()]
    figures += [[megabytes(script, **no_dwarf)] for script in INDEXING_WITHOUT_DWARF.values()]
    bench.report(WHILE_INDEXING, figures)
    bench.report(TRANSLATING, [[megabytes(script, **no_dwarf)] for script in WITHOUT_DWARF.values()])
