# SPDX-License-Identifier: GPL-2.0-or-later
"""What a hit costs."""

from benchmarks.bench import Bench, Guest
from benchmarks.table import Table

# getppid() calls this once. Each script is given with the kind of call that it makes dearer.
CALL = 'kernel.function("__task_pid_nr_ns").call'
RETURN = 'kernel.function("__task_pid_nr_ns").return'
IDLE = 'process("stopwatch").function("idle")'
HIT_SCRIPTS = {
    "count": ("kernel", f"global n probe {CALL} {{ n++ }}"),
    "keyed": ("kernel", f"global n probe {CALL} {{ n[execname(), pid()] <<< 1 }}"),
    "latency": ("kernel", f"""
        global since, times
        probe {CALL} {{ since[tid()] = gettimeofday_ns() }}
        probe {RETURN} {{ times <<< gettimeofday_ns() - since[tid()]; delete since[tid()] }}
        probe end {{ print(@hist_log(times)) }}"""),
    "printf": ("kernel", f'probe {CALL} {{ printf("%s %d\\n", execname(), tid()) }}'),
    "tracepoint": ("kernel", 'global n probe kernel.trace("sys_enter") { n++ }'),
    "member": ("kernel", f"global n probe {CALL} {{ n += $task->group_leader->pid }}"),
    "return": ("kernel", f"global n probe {RETURN} {{ n++ }}"),
    "backtrace": ("kernel", f"global n probe {CALL} {{ n[backtrace()]++ }}"),
    "tracepoint argument": ("kernel", 'global n probe kernel.trace("sys_enter") { n += $id }'),
    "syscall": ("kernel", "global calls probe syscall.* { calls++ }"),
    "another syscall": ("kernel", "global n probe syscall.sync { n++ }"),
    "syscall and return": ("kernel", "global n probe syscall.*.return { n += retval }"),
    "uprobe": ("user", f"global n probe {IDLE} {{ n++ }}"),
    "uprobe, argument": ("user", f"global n probe {IDLE} {{ n += $number }}"),
    "user return": ("user", f"global n probe {IDLE}.return {{ n += $return }}"),
    "user backtrace": ("user", f"global n probe {IDLE} {{ n[ubacktrace()]++ }}"),
}


def measure(bench: Bench) -> None:
    commands = [f"stopwatch {kind}; tapline-run -o /dev/null -c 'stopwatch {kind}' "
                f"{bench.compile('-e', script)}" for kind, script in HIT_SCRIPTS.values()]
    times = [int(line) for line in bench.live(Guest.INSTRUCTIONS, *commands).split()]
    table = Table(f"{bench.unit} added to a hit")
    for name, plain, traced in zip(HIT_SCRIPTS, times[::2], times[1::2], strict=True):
        table.row(name, traced - plain)
