# SPDX-License-Identifier: GPL-2.0-or-later
"""How the translator and the compiler grow with a script, in each way that a script can grow."""

import time
from pathlib import Path
from typing import Callable

from benchmarks.bench import Bench
from benchmarks.expense import Expense, expense_of
from benchmarks.table import Table, show

# Of each thing, more than most scripts have.
USUAL = 30

# The compiler is not given the hundredfold scripts, which would take it minutes in all.
TRANSLATED = 10 * USUAL, 100 * USUAL
COMPILED = USUAL, 10 * USUAL

GROWTH = Table("growth", "the largest multiple of the cost, for ten times the script",
               ["the translator, from {:,} to {:,}".format(*TRANSLATED),
                "the translator and the build, from {:,} to {:,}".format(*COMPILED)],
               ["CPU time", "memory"])

RUNS = 2

HIT = 'kernel.trace("sched_switch")'


def each(count: int, template: str) -> str:
    """The template once for each number: N stands for it, and M for the next."""
    return "\n".join(template.replace("N", str(i)).replace("M", str(i + 1)) for i in range(count))


def in_handler(body: str) -> str:
    return f"probe {HIT} {{\n{body}\n}}"


SHAPES: dict[str, Callable[[int], str]] = {
    "probes": lambda count: each(count, f"probe {HIT} {{ if (tid() == N) println(pid()) }}"),
    "functions": lambda count:
        each(count, "function fN(x) { if (x > N) println(x); return x * M }\n"
                    "probe timer.ms(M) { println(fN(cpu())) }"),
    "functions that call the next": lambda count:
        each(count, "function fN(x) { return x == N ? x : fM(x + cpu()) }")
        + f"function f{count}(x) {{ return x }}" + in_handler("println(f0(tid()))"),
    "globals": lambda count: each(count, f"global gN probe {HIT} {{ gN = tid() + gN }}\n"
                                         "probe end { println(gN) }"),
    "arrays and statistics": lambda count:
        each(count, f"global aN, sN probe {HIT} {{ aN[pid()]++; sN <<< tid() }}"),
    "statements": lambda count: in_handler(each(count, "if (tid() == N) x += cpu() * M")
                                           + " println(x)"),
    "locals": lambda count: in_handler("x0 = tid()\n" + each(count, "xM = xN * M + cpu()")
                                       + f" println(x{count})"),
    "format strings": lambda count: in_handler(each(count, 'printf("N: %d %s\\n", tid(), pp())')),
    "probes on system calls": lambda count:
        each(count, "probe syscall.read { if (fd == N) println(argstr) }"),
    "probes with $variables": lambda count:
        each(count, 'probe kernel.function("vfs_read") { println($file->f_flags + N) }'),
    "aliases": lambda count: each(count, f"probe own.aN = {HIT} {{ x = N }}\n"
                                         "probe own.aN { println(x) }"),
}


def least_expense(bench: Bench, last_pass: str, script: Path) -> Expense:
    runs = [expense_of(bench, last_pass, "-DMAXACTION=100000", script,
                       "-E", f"probe begin {{ println({time.time_ns()}) }}") for _ in range(RUNS)]
    return min(runs, key=lambda expense: expense.milliseconds)


def site_scripts(bench: Bench, counts: tuple[int, int]) -> dict[str, list[str]]:
    listed = bench.run("tapline", "-r", bench.kernel, "-l", 'kernel.function("*@fs/*").call')
    points = listed.splitlines()
    return {"functions named one by one":
            [f"global n probe {','.join(points[:count])} {{ n++ }}" for count in counts]}


def measure_pairs(bench: Bench, last_pass: str,
                  counts: tuple[int, int]) -> dict[str, list[Expense]]:
    scripts = {name: [write(count) for count in counts] for name, write in SHAPES.items()}
    path = bench.folder(f"growth{last_pass}") / "script.stp"
    expenses: dict[str, list[Expense]] = {}
    for name, texts in (scripts | site_scripts(bench, counts)).items():
        for text in texts:
            path.write_text(text)
            expenses.setdefault(name, []).append(least_expense(bench, last_pass, path))
    return expenses


def largest_multiples(bench: Bench, last_pass: str, counts: tuple[int, int]) -> list[float]:
    """Shows the figures of each kind of script, and returns the worst for time and for memory."""
    pairs = measure_pairs(bench, last_pass, counts)
    time_multiples = {name: large.milliseconds / small.milliseconds
                      for name, (small, large) in pairs.items()}
    memory_multiples = {name: large.megabytes / small.megabytes
                        for name, (small, large) in pairs.items()}
    show(f"tapline {last_pass} for {counts[1]:,} of each, and the multiple of that for {counts[0]:,}",
         list(pairs), {
             "CPU milliseconds": {name: large.milliseconds for name, (_, large) in pairs.items()},
             "multiple of time": time_multiples,
             "megabytes": {name: large.megabytes for name, (_, large) in pairs.items()},
             "multiple of memory": memory_multiples})
    return [max(time_multiples.values()), max(memory_multiples.values())]


def measure(bench: Bench) -> None:
    bench.run("tapline", "-r", bench.kernel, "--prepare")
    bench.report(GROWTH, [largest_multiples(bench, "-p3", TRANSLATED),
                          largest_multiples(bench, "-p4", COMPILED)])
