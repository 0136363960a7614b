# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether handlers on two CPUs hold each other up."""

from benchmarks.bench import Bench, Guest
from benchmarks.scripts import CALL, FUNCTION, Script, run_scripts
from benchmarks.table import Table

# The pauses keep the load away from arming and disarming: see in-guest --parallel.
RACES = "sleep 0.2; race 1; race 2; sleep 0.2"

SCRIPTS = {
    "count": Script(RACES, f"global n probe {CALL} {{ n++ }}",
                    f"fentry:{FUNCTION} {{ @n = count() }}"),
    "count in an array with a size": Script(
        RACES, f"global n[1000] probe {CALL} {{ n[execname()]++ }}",
        f"fentry:{FUNCTION} {{ @n[comm] = count() }}"),
    "keyed statistic": Script(RACES, f"global n probe {CALL} {{ n[execname(), pid()] <<< 1 }}",
                              f"fentry:{FUNCTION} {{ @n[comm, pid] = count() }}"),
    "printf": Script(RACES, f'probe {CALL} {{ printf("%s %d\\n", execname(), tid()) }}'),
    "array keyed by thread": Script(
        RACES, f"global n probe {CALL} {{ n[tid()] = gettimeofday_ns() - n[tid()] }}",
        f"fentry:{FUNCTION} {{ @n[tid] = (int64)nsecs - @n[tid] }}"),
    "for contrast, one that needs a lock": Script(
        RACES, f"global n probe {CALL} {{ n[pid()] = gettimeofday_ns() - n[pid()] }}"),
}


def measure(bench: Bench) -> None:
    results = run_scripts(bench, Guest.PARALLEL, SCRIPTS)
    table = Table("calls a second on two CPUs, as a multiple of those on one", bench.peers)
    table.row("with no tracer", max(two / one for one, two in
                                    (figures["none"] for figures in results.values())))
    for name, figures in results.items():
        gains = {tracer: two / one for tracer, (one, two) in figures.items()}
        table.row(name, gains["tapline"], None, gains.get("bpftrace"), gains.get("stap"))
