# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether handlers on two CPUs hold each other up."""

from benchmarks.bench import RUNS, Bench, Guest
from benchmarks.hits import CALL, FUNCTION
from benchmarks.rivals import Rivals, compare, rivals_for, save
from benchmarks.table import TRACERS, Table

# The pauses keep the load away from arming and disarming: see in-guest --parallel.
RACES = f"""
    sleep 0.2
    for run in $(seq {RUNS}); do
        awk "BEGIN {{ print \\"figures\\", $(race 2) / $(race 1) }}"
    done
    sleep 0.2
"""

SCRIPTS = {
    "counts": (f"global n probe {CALL} {{ n++ }}", f"fentry:{FUNCTION} {{ @n = count() }}"),
    "counts in an array with a size": (f"global n[1000] probe {CALL} {{ n[execname()]++ }}", None),
    "adds to an array of statistics": (
        f"global n probe {CALL} {{ n[execname(), pid()] <<< 1 }}",
        f"fentry:{FUNCTION} {{ @n[comm, pid] = count() }}"),
    "prints": (f'probe {CALL} {{ printf("%s %d\\n", execname(), tid()) }}', None),
    "stores a time in an array keyed by thread": (
        f"global n probe {CALL} {{ n[tid()] = gettimeofday_ns() - n[tid()] }}",
        f"fentry:{FUNCTION} {{ @n[tid] = (int64)nsecs - @n[tid] }}"),
    "stores a time in an array keyed by process": (
        f"global n probe {CALL} {{ n[pid()] = gettimeofday_ns() - n[pid()] }}", None),
}
NO_TRACER = "no tracer"

SPEEDUP = Table("parallel", "the rate of calls on two CPUs, as a multiple of the rate on one",
                [NO_TRACER, *SCRIPTS], TRACERS)


def measure(bench: Bench) -> None:
    races = f"/bin/bash {save(bench, RACES)}"
    rows = {NO_TRACER: (Rivals(races), "%s")} | {
        name: (rivals_for(bench, script, bpftrace, bool(bpftrace)), f"%s -o /dev/null -c '{races}'")
        for name, (script, bpftrace) in SCRIPTS.items()}
    results = compare(bench, Guest.PARALLEL, "", list(rows.values()))
    bench.report(SPEEDUP, [figures for (figures,) in results])
