# SPDX-License-Identifier: GPL-2.0-or-later
"""How soon output reaches its reader."""

import statistics

from benchmarks.bench import Bench, Guest
from benchmarks.table import Table

# Each prints the time, from the session thread or from a probe, at odd moments.
LATENESS_SCRIPTS = {
    "threaded timer": """
        global n
        probe kernel.trace("sys_enter") { n++ }
        probe timer.ms(137) { if (n >= 0) println(gettimeofday_ns()); n = 0 }""",
    "probe": "probe timer.ms(137) { println(gettimeofday_ns()) }",
}


def measure(bench: Bench) -> None:
    table = Table("milliseconds from a print to a pipe's reader")
    for name, script in LATENESS_SCRIPTS.items():
        command = f"tapline-run -T 10 {bench.compile('-e', script)} | lateness"
        delays = [int(line) for line in bench.live(Guest.REAL_TIME, command).split()]
        table.row(f"{name}, median", statistics.median(delays))
        table.row(f"{name}, most", max(delays))
