#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures what a hit costs, how soon a script becomes a module, and how late output arrives."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Callable

sys.dont_write_bytecode = True

from harness import KERNELS, SUITE, SYSTEMTAP_EXAMPLES, Harness, harness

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

# Each prints the time, from the session thread or from a probe, at odd moments.
LATENESS_SCRIPTS = {
    "threaded timer": """
        global n
        probe kernel.trace("sys_enter") { n++ }
        probe timer.ms(137) { if (n >= 0) println(gettimeofday_ns()); n = 0 }""",
    "probe": "probe timer.ms(137) { println(gettimeofday_ns()) }",
}

TRACE = "probe syscall.%s { println(name, argstr) }"
SOURCE_LINE = "probe timer.profile { println(symfileline(addr())) }"

# A program with this many functions, which waits.
FUNCTIONS = 1000
MANY_FUNCTIONS = "#include <unistd.h>\nint main(void) { pause(); }\n" + "".join(
    f"int f{n}(int n) {{ return n + {n}; }}\n" for n in range(FUNCTIONS))
ARMED_POINTS = {"1 entry": '("f0")', f"{FUNCTIONS} entries": '("f[0-9]*")',
                f"{FUNCTIONS} returns": '("f[0-9]*").return'}
# Prints the milliseconds from running a module until it is armed, and from SIGTERM until it is gone.
ARM_AND_DISARM = """
    start=$EPOCHREALTIME
    tapline-run -v -x $target '%s' 2>messages &
    { grep -qm1 'probes are armed'; armed=$EPOCHREALTIME; kill $!; cat >/dev/null; } <messages
    wait $!
    echo $(((${armed/./} - ${start/./}) / 1000)) $(((${EPOCHREALTIME/./} - ${armed/./}) / 1000))
"""

RUNS = 5


class Bench:
    def __init__(self, suite: Harness, kernel: str) -> None:
        self.suite = suite
        self.kernel = kernel
        self.environment = suite.environment(kernel)

    def run(self, *words: str | Path) -> str:
        return subprocess.run(words, cwd=self.suite.work, env=self.environment, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def compile(self, *words: str | Path) -> str:
        return self.run("tapline", "-r", self.kernel, "-p4", *words).strip()

    def hit_cost(self) -> None:
        commands = [f"stopwatch {kind}; tapline-run -o /dev/null -c 'stopwatch {kind}' "
                    f"'{self.compile('-e', script)}'" for kind, script in HIT_SCRIPTS.values()]
        # The kernel is still busy starting for a few seconds.
        output = self.run(*self.suite.in_guest("--instructions", self.kernel, "sh", "-ec",
                                               "\n".join(["sleep 3", *commands])))
        times = [int(line) for line in output.split()]
        print("  instructions added to a hit")
        for name, plain, traced in zip(HIT_SCRIPTS, times[::2], times[1::2], strict=True):
            print(f"    {name:<24}{traced - plain:>7}")

    def start_cost(self) -> None:
        def fresh() -> str:
            return f"probe begin {{ println({time.time_ns()}) }}"

        def empty_module() -> str:
            (folder / "empty.c").write_text('#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'
                                            'MODULE_DESCRIPTION("empty");\n')
            return self.run("make", "-s", "-C", self.environment["KERNEL_HEADERS"], f"M={folder}",
                            "CONFIG_DEBUG_INFO_BTF_MODULES=", "modules")

        folder = self.suite.work / f"empty-{self.kernel}"
        folder.mkdir()
        (folder / "Kbuild").write_text("obj-m := empty.o\n")
        linetimes = [str(SYSTEMTAP_EXAMPLES / "profiling/linetimes.stp"), "kernel", "do_unlinkat"]
        actions: dict[str, Callable[[], str]] = {
            "kbuild, empty module": empty_module,
            "new one-liner": lambda: self.compile("-e", fresh()),
            "new linetimes.stp": lambda: self.compile("-E", fresh(), *linetimes),
            "cached linetimes.stp": lambda: self.compile(*linetimes),
            "new, one system call": lambda: self.compile("-E", fresh(), "-e", TRACE % "read"),
            "new, all system calls": lambda: self.compile("-E", fresh(), "-e", TRACE % "*"),
            "new, with symfileline()": lambda: self.compile("-E", fresh(), "-e", SOURCE_LINE),
            "listing all functions": lambda: self.run("tapline", "-r", self.kernel, "-l",
                                                      'kernel.function("*")'),
        }
        print("  milliseconds to a module")
        for name, action in actions.items():
            print(f"    {name:<24}{median_milliseconds(action):>7.0f}")

    def arming_cost(self) -> None:
        (self.suite.work / "many.c").write_text(MANY_FUNCTIONS)
        self.run("gcc", "-g", "-O2", "-o", "many", "many.c")
        print("  milliseconds to arm a running program, and to disarm it")
        for name, point in ARMED_POINTS.items():
            module = self.compile("-e", f'global n probe process("./many").function{point} {{ n++ }}')
            command = "mkfifo messages; ./many & target=$!; sleep 3" + RUNS * (ARM_AND_DISARM % module)
            output = self.run(*self.suite.in_guest(self.kernel, "bash", "-ec", command))
            times = [int(word) for word in output.split() if word.isdigit()]
            print(f"    {name:<24}{statistics.median(times[::2]):>7}"
                  f"{statistics.median(times[1::2]):>7}")

    def search_cost(self, program: str, function: str) -> None:
        point = f'process("{program}").function("{function}")'
        actions: dict[str, Callable[[], str]] = {
            "at first": lambda: self.run("tapline", "-r", self.kernel, "--poison-cache", "-l", point),
            "after": lambda: self.run("tapline", "-r", self.kernel, "-l", point),
            "after, with variables": lambda: self.run("tapline", "-r", self.kernel, "-L", point),
        }
        print(f"milliseconds to find {function} in {Path(program).name}")
        for name, action in actions.items():
            print(f"    {name:<24}{median_milliseconds(action):>7.0f}")

    def accuracy(self, *flags: str) -> None:
        folder = self.suite.work / f"accuracy-{self.kernel}"
        folder.mkdir()
        sys.stdout.flush()
        subprocess.run([SUITE / "accuracy.py", *flags], cwd=folder, env=self.environment, check=True)

    def lateness(self) -> None:
        print("  milliseconds from a print to a pipe's reader: median, most")
        for name, script in LATENESS_SCRIPTS.items():
            command = f"tapline-run -T 10 '{self.compile('-e', script)}' | lateness"
            delays = [int(line) for line in
                      self.run(*self.suite.in_guest(self.kernel, "sh", "-c", command)).split()]
            print(f"    {name:<24}{statistics.median(delays):>7.0f}{max(delays):>7}")


def median_milliseconds(action: Callable[[], str]) -> float:
    """After one run that fills the caches."""
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--kernel", action="append", help="as for --vm; may be repeated")
    parser.add_argument("--find", nargs=2, metavar=("PROGRAM", "FUNCTION"),
                        help="only time the search for a function in a large program")
    parser.add_argument("--accuracy", choices=["guest", "here"],
                        help="only check the profiling tools; here loads modules, and needs root")
    options = parser.parse_args()

    with harness(options.build) as suite:
        if options.find:
            program, function = options.find
            Bench(suite, KERNELS[0]).search_cost(str(Path(program).resolve()), function)
            return
        if options.accuracy == "here":
            Bench(suite, KERNELS[0]).accuracy("--here")
            return
        for kernel in options.kernel or KERNELS:
            bench = Bench(suite, kernel)
            print(bench.environment["KERNEL_RELEASE"], flush=True)
            bench.accuracy()
            if options.accuracy:
                continue
            bench.hit_cost()
            bench.start_cost()
            bench.arming_cost()
            bench.lateness()


if __name__ == "__main__":
    main()
