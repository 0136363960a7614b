# SPDX-License-Identifier: GPL-2.0-or-later
"""The memory that a session takes, in the kernel and in the stager."""

from benchmarks.arming import Traceable
from benchmarks.bench import RUNS, Bench, Guest
from benchmarks.rivals import compare, rivals_for, save
from benchmarks.table import TRACERS, Table

CALL = 'kernel.function("__x64_sys_getpgid").call'
KPROBE = "kprobe:__x64_sys_getpgid"
SCRIPTS = {
    "a counter": (f"global n probe {CALL} {{ n++ }}", f"{KPROBE} {{ @n = count() }}"),
    "a `printf`": (f'probe {CALL} {{ printf("%s %d\\n", execname(), tid()) }}',
                   f'{KPROBE} {{ printf("%s %d\\n", comm, tid) }}'),
    "an array": (f"global n probe {CALL} {{ n[execname()]++ }}",
                 f"{KPROBE} {{ @n[comm] = count() }}"),
    "an array and a `printf`": (
        f"global n probe {CALL} {{ n[execname()]++; println(tid()) }}",
        f"{KPROBE} {{ @n[comm] = count(); print(tid) }}"),
}
ENTRIES = {f"{count:,} entries": count for count in (1000, 10000)}

IN_KERNEL = Table("kernel-memory", "megabytes of the kernel's memory for each CPU",
                  [*SCRIPTS, *ENTRIES], TRACERS)
RESIDENT = Table("resident", "megabytes that the tracer's process has resident, at most",
                 IN_KERNEL.rows, TRACERS)

# The kilobytes that are neither free, even on a CPU's own list, nor programs' pages or files'.
KERNEL_MEMORY = """
    kernel_memory() {
        cat /proc/sys/vm/stat_refresh
        awk '$1 == "MemTotal:" { used += $2 }
             $1 ~ /^(MemFree|Buffers|Cached|AnonPages):$/ { used -= $2 }
             $1 == "count:" { used -= 4 * $2 }
             END { print used }' /proc/meminfo /proc/zoneinfo
    }
"""
# Run by a tracer. Prints the kernel's megabytes for each CPU, and the most that the tracer has had.
GAUGE = KERNEL_MEMORY + """
    calls getpgid 20000
    sleep 1
    awk -v kernel=$(($(kernel_memory) - BEFORE)) -v cpus=$(nproc --all) \\
        '$1 == "VmHWM:" { print "figures", kernel / 1024 / cpus, $2 / 1024 }' /proc/$PPID/status
"""


def measure(bench: Bench) -> None:
    traceable = Traceable(bench)
    # Only a real machine's memory has other users.
    code = f"""for run in $(seq {RUNS if bench.is_here else 1}); do
        sleep 1
        BEFORE=$(kernel_memory) %s -o /dev/null -c '/bin/bash {save(bench, GAUGE)}'
    done"""
    rows = [rivals_for(bench, *scripts, with_stap=True) for scripts in SCRIPTS.values()]
    rows += [rivals_for(bench, traceable.script(traceable.prefixes(count)))
             for count in ENTRIES.values()]
    results = compare(bench, Guest.INSTRUCTIONS, KERNEL_MEMORY, [(rivals, code) for rivals in rows])
    bench.report(IN_KERNEL, [in_kernel for in_kernel, _ in results])
    bench.report(RESIDENT, [resident for _, resident in results])
