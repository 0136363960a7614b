# SPDX-License-Identifier: GPL-2.0-or-later
"""How long many probes take to arm and to disarm."""

import re
import statistics
from collections import Counter

from benchmarks.bench import RUNS, Bench, Guest
from benchmarks.rivals import Rivals, compare_times, rivals_for
from benchmarks.table import TRACERS, Table

EXIT = "probe begin { exit() }"
BPFTRACE_EXIT = "config = { max_probes = 1000000; max_bpf_progs = 1000000 } BEGIN { exit() }"

LIST_FUNCTIONS = "cat /sys/kernel/tracing/available_filter_functions; echo; cat /proc/kallsyms"

# About 1,000 entries, of which ftrace cannot trace a few dozen.
MIXED = 'global n probe kernel.function("tcp_*").call, kernel.function("ip*").call { n++ }'

WILDCARD_POINTS = ['kernel.function("tcp_v4_*")', 'kernel.function("*").call']

# A guest's files come from the host, so they are read first. The pause lets the kernel's grace
# periods from the run before come to an end.
TIMER = """
    elapsed() {
        local runs=$1 start
        shift
        cat -- "${@: -1}" >/dev/null
        while ((runs--)); do
            sleep 0.5
            start=$EPOCHREALTIME
            "$@" >/dev/null 2>errors || { cat errors >&2; return 1; }
            echo figures $((${EPOCHREALTIME/./} - ${start/./}))e-3
        done
    }
    tapline-run -V >/dev/null
"""
THRICE = "elapsed 3 %s"
ONCE = "elapsed 1 %s"

# A program with this many functions, which waits.
FUNCTIONS = 1000
MANY_FUNCTIONS = "#include <unistd.h>\nint main(void) { pause(); }\n" + "".join(
    f"int f{n}(int n) {{ return n + {n}; }}\n" for n in range(FUNCTIONS))
ARMED_POINTS = {"1 entry": '("f0")', f"{FUNCTIONS:,} entries": '("f[0-9]*")',
                f"{FUNCTIONS:,} returns": '("f[0-9]*").return'}
# Prints the milliseconds from running a module until it is armed, and from SIGTERM to its end.
ARM_AND_DISARM = """
    start=$EPOCHREALTIME
    tapline-run -v -x $target %s 2>messages &
    { grep -qm1 'probes are armed'; armed=$EPOCHREALTIME; kill $!; cat >/dev/null; } <messages
    wait $!
    echo $(((${armed/./} - ${start/./}) / 1000)) $(((${EPOCHREALTIME/./} - ${armed/./}) / 1000))
"""

SESSION_TITLE = "milliseconds to load, arm, disarm and unload (in a guest, on the instruction clock)"
KERNEL_PROBES = Table("arming", SESSION_TITLE, [
    "only `begin`", "a tracepoint", "1 entry", "1,000 entries", "the entries of `tcp_*` and `ip*`",
    "10,000 entries", "every entry that ftrace can trace", "100 returns"], TRACERS)
WILDCARDS = Table("wildcards", SESSION_TITLE, [f"`{point}`" for point in WILDCARD_POINTS])
PROGRAM_PROBES = Table("uprobes", "milliseconds for probes in a running program", list(ARMED_POINTS),
                       ["arming", "disarming"])


def name_of(symbol: str) -> str:
    return symbol.split(".")[0]


class Traceable:
    """The kernel's own functions that ftrace can trace."""

    def __init__(self, bench: Bench) -> None:
        listed, symbols = bench.live(Guest.REAL_TIME, LIST_FUNCTIONS).split("\n\n")
        self.symbols = [line for line in listed.splitlines()
                        if " " not in line and not line.startswith("__ftrace_invalid")]
        calls = bench.run("tapline", "-r", bench.kernel, "-l", 'kernel.function("*").call')
        self.known = set(re.findall(r'function\("(\w+)', calls))
        untraceable = Counter(re.findall(r" [tT] (\S+)$", symbols, re.M)) - Counter(self.symbols)
        self.twins = ({name_of(symbol) for symbol in untraceable if ".cold" not in symbol}
                      & set(map(name_of, self.symbols)))

    def prefixes(self, count: int) -> list[str]:
        """Of that many in all, whose names no untraceable function shares.

        They are chosen by prefix because bpftrace arms a wildcard far sooner than a list.
        """
        families = Counter(symbol.split("_")[0] + "_" for symbol in self.symbols
                           if re.match("[a-z]+_", symbol))
        chosen = []
        for prefix, size in families.most_common():
            if size <= count and not any(twin.startswith(prefix) for twin in self.twins):
                chosen.append(prefix)
                count -= size
        return chosen

    def script(self, prefixes: list[str], suffix: str = "call") -> str:
        names = {name_of(symbol) for symbol in self.symbols
                 if symbol.startswith(tuple(prefixes))} & self.known
        # Optional, because SystemTap does not find a function of which only a .part is left.
        points = ",\n".join(f'kernel.function("{name}").{suffix}?' for name in sorted(names))
        return f"global n probe {points} {{ n++ }}"


def bpftrace_script(*points: str) -> str:
    return f"{BPFTRACE_EXIT} {', '.join(points)} {{ @n = count() }}"


def has_multiple_attach(bench: Bench) -> bool:
    """Without it, bpftrace takes 60 ms for each function."""
    command = f"'{bench.peers.bpftrace}' --info 2>&1"
    return bool(bench.peers.bpftrace and
                re.search(r"kprobe_multi: +yes", bench.live(Guest.REAL_TIME, command)))


def time_sessions(bench: Bench, table: Table, rows: list[tuple[Rivals, str]]) -> None:
    warming = f"'{bench.peers.bpftrace}' -e 'BEGIN {{ exit() }}' >/dev/null 2>&1 || true"
    setup = TIMER + (warming if bench.peers.bpftrace else "")
    bench.report(table, compare_times(bench, setup, dict(zip(table.rows, rows, strict=True))).values())


def measure_kernel(bench: Bench) -> None:
    traceable = Traceable(bench)
    is_quick = has_multiple_attach(bench)

    def few(probe: str, bpftrace: str, with_stap: bool = True) -> tuple[Rivals, str]:
        return rivals_for(bench, f"{EXIT} {probe}", bpftrace, with_stap), THRICE

    def many(prefixes: list[str], suffix: str, with_slow_peers: bool) -> tuple[Rivals, str]:
        kind = "kprobe" if suffix == "call" else "kretprobe"
        bpftrace = bpftrace_script(*(f"{kind}:{prefix}*" for prefix in prefixes))
        return rivals_for(bench, f"{EXIT} {traceable.script(prefixes, suffix)}",
                          bpftrace if is_quick or with_slow_peers else None,
                          with_slow_peers), ONCE

    print(f"\nftrace can trace {len(traceable.symbols):,} of the kernel's entries")
    time_sessions(bench, KERNEL_PROBES, [
        few("", BPFTRACE_EXIT),
        # SystemTap would take minutes to find the tracepoints.
        few('global n probe kernel.trace("sys_enter") { n++ }',
            bpftrace_script("rawtracepoint:sys_enter"), with_stap=False),
        few('global n probe kernel.function("vfs_read").call { n++ }', bpftrace_script("fentry:vfs_read")),
        many(traceable.prefixes(1000), "call", True),
        (rivals_for(bench, f"{EXIT} {MIXED}"), ONCE),
        many(traceable.prefixes(10000), "call", False),
        many([""], "call", False),
        many(traceable.prefixes(100), "return", False),
    ])


def measure_wildcards(bench: Bench) -> None:
    """These also match code that ftrace cannot trace, which takes a kprobe for each site."""
    time_sessions(bench, WILDCARDS, [(rivals_for(bench, f"{EXIT} global n probe {point} {{ n++ }}"), ONCE)
                                     for point in WILDCARD_POINTS])


def measure_program(bench: Bench) -> None:
    (bench.suite.work / "many.c").write_text(MANY_FUNCTIONS)
    bench.run("gcc", "-g", "-O2", "-o", "many", "many.c")
    figures = []
    for point in ARMED_POINTS.values():
        module = bench.compile("-e", f'global n probe process("./many").function{point} {{ n++ }}')
        output = bench.live(Guest.REAL_TIME, "mkfifo messages; ./many & target=$!",
                            RUNS * (ARM_AND_DISARM % module), "kill $target; rm messages")
        times = [int(word) for word in output.split() if word.isdigit()]
        figures.append([statistics.median(times[::2]), statistics.median(times[1::2])])
    bench.report(PROGRAM_PROBES, figures)


def measure(bench: Bench) -> None:
    measure_kernel(bench)
    measure_program(bench)
