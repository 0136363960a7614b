# SPDX-License-Identifier: GPL-2.0-or-later
"""What a hit costs."""

from dataclasses import dataclass

from benchmarks.bench import Bench
from benchmarks.rivals import Rivals, compare_times, rivals_for, save
from benchmarks.table import Table
from harness import SYSTEMTAP_EXAMPLES

# getppid() calls this once.
FUNCTION = "__task_pid_nr_ns"
CALL = f'kernel.function("{FUNCTION}").call'
RETURN = f'kernel.function("{FUNCTION}").return'

# bpftrace puts uprobes only in the process that it starts.
KERNEL, USER = "stopwatch kernel", "exec stopwatch user"
IDLE = 'process("stopwatch").function("idle")'
SYS_ENTER = 'kernel.trace("sys_enter")'

LINE_GOAL = 1400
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
    goal: float | None = None


def scripts(bench: Bench) -> dict[str, Script]:
    return {
        "count": Script(KERNEL, f"global n probe {CALL} {{ n++ }}",
                        f"fentry:{FUNCTION} {{ @n = count() }}", 110),
        "keyed statistic": Script(
            KERNEL, f"global n probe {CALL} {{ n[execname(), pid()] <<< 1 }}",
            f"fentry:{FUNCTION} {{ @n[comm, pid] = count() }}", 200),
        "latency histogram": Script(KERNEL, f"""
            global since, times
            probe {CALL} {{ since[tid()] = gettimeofday_ns() }}
            probe {RETURN} {{ times <<< gettimeofday_ns() - since[tid()]; delete since[tid()] }}
            probe end {{ print(@hist_log(times)) }}""", f"""
            fentry:{FUNCTION} {{ @since[tid] = nsecs }}
            fexit:{FUNCTION} {{
                @times = hist((int64)nsecs - (int64)@since[tid]); _ = delete(@since, tid)
            }}""", 780),
        "printf": Script(KERNEL, f'probe {CALL} {{ printf("%s %d\\n", execname(), tid()) }}',
                         f'fentry:{FUNCTION} {{ printf("%s %d\\n", comm, tid) }}', 235),
        "tracepoint": Script(KERNEL, f"global n probe {SYS_ENTER} {{ n++ }}",
                             "rawtracepoint:sys_enter { @n = count() }", 130),
        "uprobe": Script(USER, f"global n probe {IDLE} {{ n++ }}",
                         f"uprobe:{bench.suite.fixtures}/stopwatch:idle {{ @n = count() }}", 1630),
        "syscall.*, filtered to another pid": Script(
            KERNEL, 'probe syscall.* { if (pid() == 2) printf("%s(%s)\\n", name, argstr) }',
            'rawtracepoint:sys_enter /pid == 2/ { printf("%d\\n", arg1) }', 200),
        "member": Script(KERNEL, f"global n probe {CALL} {{ n += $task->group_leader->pid }}"),
        "return": Script(KERNEL, f"global n probe {RETURN} {{ n++ }}"),
        "backtrace": Script(KERNEL, f"global n probe {CALL} {{ n[backtrace()]++ }}"),
        "tracepoint argument": Script(KERNEL, f"global n probe {SYS_ENTER} {{ n += $id }}"),
        "syscall": Script(KERNEL, "global calls probe syscall.* { calls++ }"),
        "another syscall": Script(KERNEL, "global n probe syscall.sync { n++ }"),
        "syscall and return": Script(KERNEL, "global n probe syscall.*.return { n += retval }"),
        "uprobe, argument": Script(USER, f"global n probe {IDLE} {{ n += $number }}"),
        "user return": Script(USER, f"global n probe {IDLE}.return {{ n += $return }}"),
        "user backtrace": Script(USER, f"global n probe {IDLE} {{ n[ubacktrace()]++ }}"),
    }


def added_time(bench: Bench, script: Script) -> tuple[Rivals, str]:
    """A row for compare(), for a workload that prints one time."""
    workload = f"/bin/bash {save(bench, script.workload)}"
    return (rivals_for(bench, script.text, script.bpftrace, bool(script.bpftrace)),
            f"traced=$(%s -o /dev/null -c '{workload}') && echo figures $((traced - $({workload})))")


def linetimes(bench: Bench) -> tuple[Rivals, str]:
    words = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
    module = bench.compile_with_stap(*words)
    return (Rivals(f"tapline-run {bench.compile(*words)}",
                   stap=module and f"'{bench.peers.staprun}' {module}"), TIME_PER_LINE)


def measure(bench: Bench) -> None:
    all_scripts, per_line = scripts(bench), "linetimes.stp, for each line"
    goals = {name: script.goal for name, script in all_scripts.items()} | {per_line: LINE_GOAL}
    rows = {name: added_time(bench, script) for name, script in all_scripts.items()}
    results = compare_times(bench, "", rows | {per_line: linetimes(bench)})
    table = Table(f"{bench.unit} added to a hit", bench.peers)
    for name in sorted(results, key=lambda name: goals[name] is None):
        ours, *peers = results[name]
        table.row(name, ours, None if bench.is_here else goals[name], *peers)
