# SPDX-License-Identifier: GPL-2.0-or-later
"""How soon a script becomes a module."""

import time
from pathlib import Path
from typing import Callable

from benchmarks.bench import Bench, median_milliseconds
from benchmarks.table import Table
from harness import SYSTEMTAP_EXAMPLES

TRACE = "probe syscall.%s { println(name, argstr) }"
SOURCE_LINE = "probe timer.profile { println(symfileline(addr())) }"


def measure(bench: Bench) -> None:
    def fresh() -> str:
        return f"probe begin {{ println({time.time_ns()}) }}"

    def empty_module() -> str:
        (folder / "empty.c").write_text('#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'
                                        'MODULE_DESCRIPTION("empty");\n')
        return bench.run("make", "-s", "-C", bench.environment["KERNEL_HEADERS"], f"M={folder}",
                        "CONFIG_DEBUG_INFO_BTF_MODULES=", "modules")

    folder = bench.folder("empty")
    (folder / "Kbuild").write_text("obj-m := empty.o\n")
    linetimes = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
    actions: dict[str, Callable[[], str]] = {
        "kbuild, empty module": empty_module,
        "new one-liner": lambda: bench.compile("-e", fresh()),
        "new linetimes.stp": lambda: bench.compile("-E", fresh(), *linetimes),
        "cached linetimes.stp": lambda: bench.compile(*linetimes),
        "new, one system call": lambda: bench.compile("-E", fresh(), "-e", TRACE % "read"),
        "new, all system calls": lambda: bench.compile("-E", fresh(), "-e", TRACE % "*"),
        "new, with symfileline()": lambda: bench.compile("-E", fresh(), "-e", SOURCE_LINE),
        "listing all functions": lambda: bench.run("tapline", "-r", bench.kernel, "-l",
                                                  'kernel.function("*")'),
    }
    table = Table("milliseconds to a module")
    for name, action in actions.items():
        table.row(name, median_milliseconds(action))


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
