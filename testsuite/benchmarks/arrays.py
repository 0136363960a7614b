# SPDX-License-Identifier: GPL-2.0-or-later
"""How the cost of arrays grows with their keys."""

import math

from benchmarks.bench import Bench, Guest
from benchmarks.hits import CALL, FUNCTION, Script, added_time
from benchmarks.rivals import Rivals, compare, compare_times, save
from benchmarks.table import TRACERS, Table

LOOKUP_KEYS = [1000, 1_000_000]
REPORT_KEYS = [10_000, 100_000, 1_000_000]

LOOKUPS = Table("lookups", "{unit} added to a call by a hit that finds a row",
                [f"among {keys:,} keys" for keys in LOOKUP_KEYS], TRACERS)
ROWS = Table("rows", "{unit} and bytes for each of n rows; sorting is divided by log2 n",
             [f"{keys:,} rows" for keys in REPORT_KEYS], ["adding", "sorting", "bytes"])

# A prime, so that the keys come in no order.
STRIDE = 7919

# Prints the time for each insertion, and for each row of a sorted foreach.
REPORT = """
    global rows, filling
    probe begin {
        start = gettimeofday_ns()
        for (i = 0; i < $1; i++)
            rows[i] = randint(1000000)
        filling = gettimeofday_ns() - start
    }
    probe end {
        start = gettimeofday_ns()
        foreach (value = key in rows-)
            walked += value >= 0
        println(filling / walked, " ", (gettimeofday_ns() - start) / walked)
    }"""
KERNEL_KILOBYTES = "awk '/^(SUnreclaim|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo"


def lookups(keys: int) -> Script:
    """The calls that are not timed fill the array. The peers must be told its size."""
    return Script(f"stopwatch kernel {keys}", f"""
        global n, rows[{keys}]
        probe {CALL} {{ rows[n++ * {STRIDE} % {keys}] = 1 }}
        probe end {{ println(rows[0]) }}""", f"""
        config = {{ max_map_keys = {keys}; print_maps_on_exit = false }}
        fentry:{FUNCTION} {{ @n++; @rows[(uint64)@n * {STRIDE} % {keys}] = 1 }}""")


def measure_lookups(bench: Bench) -> None:
    rows = {name: added_time(bench, lookups(keys)) for name, keys in zip(LOOKUPS.rows, LOOKUP_KEYS)}
    bench.report(LOOKUPS, compare_times(bench, "", rows).values())


def measure_reports(bench: Bench) -> None:
    memory = f"/bin/bash {save(bench, KERNEL_KILOBYTES)}"
    rows = [(Rivals(f"tapline-run {bench.compile('-e', REPORT, str(keys))}"),
             f"echo figures $({memory}) $(%s -c '{memory}')") for keys in REPORT_KEYS]
    results = compare(bench, Guest.INSTRUCTIONS, "", rows)
    figures = []
    for keys, columns in zip(REPORT_KEYS, results, strict=True):
        before, during, filling, sorting = (ours for ours, *_ in columns)
        figures.append([filling, sorting / math.log2(keys), 1024 * (during - before) / keys])
    bench.report(ROWS, figures)


def measure(bench: Bench) -> None:
    measure_lookups(bench)
    measure_reports(bench)
