# SPDX-License-Identifier: GPL-2.0-or-later
"""What a hit costs."""

from dataclasses import dataclass

from benchmarks.bench import Bench
from benchmarks.rivals import Rivals, compare_times, rivals_for, save
from benchmarks.table import TRACERS, Table
from harness import SYSTEMTAP_EXAMPLES

# getppid() calls this once.
FUNCTION = "__task_pid_nr_ns"
CALL = f'kernel.function("{FUNCTION}").call'
RETURN = f'kernel.function("{FUNCTION}").return'

# bpftrace puts uprobes only in the process that it starts.
KERNEL, USER = "stopwatch kernel", "exec stopwatch user"
IDLE = 'process("stopwatch").function("idle")'
SYS_ENTER = 'kernel.trace("sys_enter")'

PER_LINE = "SystemTap's `linetimes.stp`, for each line"
# The pause lets the kernel optimise the probes.
UNLINKS = "sleep 1; stopwatch unlink"
# The report has the calls, and the steps from one line to the next.
TIME_PER_LINE = rf"""
    traced=$(%s -o report -c '{UNLINKS}') && awk -v added=$((traced - $({UNLINKS}))) '
        /call count/ {{ calls = $NF }}
        /^\t.* [0-9]+$/ {{ lines += $NF }}
        END {{ print "figures", added * calls / lines }}' report"""


@dataclass
class Script:
    workload: str
    text: str
    bpftrace: str | None = None  # the same at its fastest; without it, no peer is run


# $FIXTURES in a bpftrace script stands for the folder of the workloads.
COMPARED = {
    "`n++` at a function's entry": Script(
        KERNEL, f"global n probe {CALL} {{ n++ }}", f"fentry:{FUNCTION} {{ @n = count() }}"),
    "`n[execname(), pid()] <<< 1` there": Script(
        KERNEL, f"global n probe {CALL} {{ n[execname(), pid()] <<< 1 }}",
        f"fentry:{FUNCTION} {{ @n[comm, pid] = count() }}"),
    "printing the task's name and id there": Script(
        KERNEL, f'probe {CALL} {{ printf("%s %d\\n", execname(), tid()) }}',
        f'fentry:{FUNCTION} {{ printf("%s %d\\n", comm, tid) }}'),
    "a histogram of latency, from entry to return": Script(KERNEL, f"""
        global since, times
        probe {CALL} {{ since[tid()] = gettimeofday_ns() }}
        probe {RETURN} {{ times <<< gettimeofday_ns() - since[tid()]; delete since[tid()] }}
        probe end {{ print(@hist_log(times)) }}""", f"""
        fentry:{FUNCTION} {{ @since[tid] = nsecs }}
        fexit:{FUNCTION} {{
            @times = hist((int64)nsecs - (int64)@since[tid]); _ = delete(@since, tid)
        }}"""),
    "`n++` at a tracepoint": Script(
        KERNEL, f"global n probe {SYS_ENTER} {{ n++ }}", "rawtracepoint:sys_enter { @n = count() }"),
    "`n++` at a uprobe": Script(
        USER, f"global n probe {IDLE} {{ n++ }}", "uprobe:$FIXTURES/stopwatch:idle { @n = count() }"),
    "`syscall.*`, printing for another pid only": Script(
        KERNEL, 'probe syscall.* { if (pid() == 2) printf("%s(%s)\\n", name, argstr) }',
        'rawtracepoint:sys_enter /pid == 2/ { printf("%d\\n", arg1) }'),
}

ALONE = {
    "`n += $task->group_leader->pid` at a function's entry":
        Script(KERNEL, f"global n probe {CALL} {{ n += $task->group_leader->pid }}"),
    "`n[backtrace()]++` at a function's entry":
        Script(KERNEL, f"global n probe {CALL} {{ n[backtrace()]++ }}"),
    "`n++` at a function's return": Script(KERNEL, f"global n probe {RETURN} {{ n++ }}"),
    "`n += $id` at a tracepoint": Script(KERNEL, f"global n probe {SYS_ENTER} {{ n += $id }}"),
    "`calls++` at `syscall.*`": Script(KERNEL, "global calls probe syscall.* { calls++ }"),
    "a probe on a different system call": Script(KERNEL, "global n probe syscall.sync { n++ }"),
    "`n += retval` at `syscall.*.return`":
        Script(KERNEL, "global n probe syscall.*.return { n += retval }"),
    "`n += $number` at a uprobe": Script(USER, f"global n probe {IDLE} {{ n += $number }}"),
    "`n += $return` at a return in a program":
        Script(USER, f"global n probe {IDLE}.return {{ n += $return }}"),
    "`n[ubacktrace()]++` at a uprobe, with six frames":
        Script(USER, f"global n probe {IDLE} {{ n[ubacktrace()]++ }}"),
}

HITS = Table("hits", "{unit} added to a call", [*COMPARED, PER_LINE], TRACERS)
OTHER_HITS = Table("other-hits", "{unit} added to a call", list(ALONE))


def added_time(bench: Bench, script: Script) -> tuple[Rivals, str]:
    """A row for compare(), for a workload that prints one time."""
    workload = f"/bin/bash {save(bench, script.workload)}"
    bpftrace = script.bpftrace and script.bpftrace.replace("$FIXTURES", str(bench.suite.fixtures))
    return (rivals_for(bench, script.text, bpftrace, bool(bpftrace)),
            f"traced=$(%s -o /dev/null -c '{workload}') && echo figures $((traced - $({workload})))")


def linetimes(bench: Bench) -> tuple[Rivals, str]:
    words = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
    module = bench.compile_with_stap(*words)
    return (Rivals(f"tapline-run {bench.compile(*words)}",
                   stap=module and f"'{bench.peers.staprun}' {module}"), TIME_PER_LINE)


def measure(bench: Bench) -> None:
    rows = {name: added_time(bench, script) for name, script in (COMPARED | ALONE).items()}
    results = compare_times(bench, "", rows | {PER_LINE: linetimes(bench)})
    for table in HITS, OTHER_HITS:
        bench.report(table, [results[row] for row in table.rows])
