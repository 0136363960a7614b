# SPDX-License-Identifier: GPL-2.0-or-later
"""What a hit costs."""

from benchmarks.bench import Bench, Guest
from benchmarks.scripts import CALL, FUNCTION, RETURN, Script, added_times, run_all, run_scripts
from benchmarks.table import Table
from harness import SYSTEMTAP_EXAMPLES

# bpftrace puts uprobes only in the process that it starts.
KERNEL, USER = "stopwatch kernel", "exec stopwatch user"
IDLE = 'process("stopwatch").function("idle")'
SYS_ENTER = 'kernel.trace("sys_enter")'

LINE_GOAL = 1400
# The pause lets the kernel optimise the probes.
UNLINKS = "sleep 1; stopwatch unlink"
# From the report of linetimes.stp: the calls, and the steps from one line to the next.
COUNT_LINES = r"""awk '/call count/ { calls = $NF } /^\t.* [0-9]+$/ { lines += $NF }
                       END { print lines / calls }' """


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


def time_per_line(bench: Bench) -> dict[str, float]:
    """All that the script adds to an unlink(), over the lines that its own report counts."""
    words = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
    runners = {"tapline": f"tapline-run {bench.compile(*words)}"}
    if module := bench.compile_with_stap(*words):
        runners["stap"] = f"{bench.peers.staprun} {module}"
    commands = {tracer: f"{runner} -o report -c '{UNLINKS}' && {COUNT_LINES} report"
                for tracer, runner in runners.items()}
    figures = run_all(bench, Guest.INSTRUCTIONS, {"lines": {"none": UNLINKS, **commands}})["lines"]
    return {tracer: time / figures[tracer][1] for tracer, time in added_times(figures).items()}


def measure(bench: Bench) -> None:
    all_scripts = scripts(bench)
    rows = {name: (added_times(figures), all_scripts[name].goal) for name, figures in
            run_scripts(bench, Guest.INSTRUCTIONS, all_scripts).items()}
    rows["linetimes.stp, for each line"] = (time_per_line(bench), LINE_GOAL)
    table = Table(f"{bench.unit} added to a hit", bench.peers)
    for name, (times, goal) in sorted(rows.items(), key=lambda row: row[1][1] is None):
        table.row(name, times["tapline"], None if bench.is_here else goal, times.get("bpftrace"),
                  times.get("stap"))
