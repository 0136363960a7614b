# SPDX-License-Identifier: GPL-2.0-or-later
"""How fast the stager formats, how soon output reaches its reader, and what idling costs."""

import base64
import gzip
import shlex
import statistics

from benchmarks.bench import Bench, Guest
from benchmarks.rivals import compare, rivals_for, save
from benchmarks.table import TRACERS, Table

RECORDS = 100000
STREAMS = {"1 stream": 1, "as recorded": 0, "64 streams": 64}

PRINTS = {
    '`"%d\\n"`': "println(n)",
    '`"%s %d\\n"`': 'printf("%s %d\\n", execname(), tid())',
    '`"%-16s %6d %3d %08x %p\\n"`': """printf("%-16s %6d %3d %08x %p\\n",
        execname(), tid(), cpu(), n, task_current())""",
    '`"%d %s(%d) %s: %s = %d\\n"`, about 90 bytes': """printf("%d %s(%d) %s: %s = %d\\n",
        gettimeofday_ns(), execname(), pid(), ppfunc(), "/usr/lib/x86_64-linux-gnu/libc.so.6", -n)""",
}
RECORDED = """
    global n
    probe kernel.function("__x64_sys_getpgid") { %s; if (++n == %d) exit() }"""
# The guest's channel to the host is slow, so the recording waits in a file. It is made while a
# thread calls from each CPU in turn.
RECORD = """
    calls hop 1000000000 &
    %s record %s >recording
    kill $!
    gzip -1 <recording | base64 -w0
    echo
    rm recording
"""

IDLE_SECONDS = 5
SELDOM = 'kernel.function("__x64_sys_getpgid").call'
IDLE_SCRIPTS = {
    "a counter": (f"global n probe {SELDOM} {{ n++ }}",
                  "kprobe:__x64_sys_getpgid { @n = count() }"),
    "a script that prints": (f"probe {SELDOM} {{ println(tid()) }}",
                             "kprobe:__x64_sys_getpgid { print(tid) }"),
    "user stacks": (f"global n probe {SELDOM} {{ n[ubacktrace()]++ }}", None),
}
# Run by a tracer. Prints the CPU microseconds and the wakeups in each second, for the tracer's
# threads, its other children and the session thread.
IDLE_GAUGE = f"""
    totals() {{
        for pid in $PPID $(pgrep -P $PPID | grep -vx $$) $(pgrep -x -P 2 tapline); do
            cat /proc/$pid/task/*/schedstat
        done | awk '{{ time += $1; runs += $3 }} END {{ printf "%.0f %d ", time, runs }}'
    }}
    calls getpgid 1
    sleep 2
    {{ totals; sleep {IDLE_SECONDS}; totals; }} |
        awk -v s={IDLE_SECONDS} '{{ print "\\nfigures", ($3 - $1) / 1000 / s, ($4 - $2) / s }}'
"""

# Each prints the time, from the session thread or from a probe, at odd moments.
LATENESS_SCRIPTS = {
    "a timer that runs in the session thread": """
        global n
        probe kernel.trace("sys_enter") { n++ }
        probe timer.ms(137) { if (n >= 0) println(gettimeofday_ns()); n = 0 }""",
    "a probe, every 137 ms": "probe timer.ms(137) { println(gettimeofday_ns()) }",
    "a probe, every 7 ms": "probe timer.ms(7) { println(gettimeofday_ns()) }",
}

RATE = Table("stager-rate", "millions of records that the stager writes to a file in a CPU second",
             list(PRINTS), list(STREAMS))
IDLING = Table("idling", "in each second without a hit",
               [f"{name}: {what}" for name in IDLE_SCRIPTS for what in ("CPU microseconds", "wakeups")],
               TRACERS)
LATENESS = Table("lateness", "milliseconds from a print to a pipe's reader", list(LATENESS_SCRIPTS),
                 ["median", "most"])


def measure_rate(bench: Bench) -> None:
    replay = bench.suite.build / "testsuite" / "replay"
    modules = [bench.compile("-e", RECORDED % (code, RECORDS)) for code in PRINTS.values()]
    recordings = bench.live(Guest.REAL_TIME, *(RECORD % (shlex.quote(str(replay)), module)
                                               for module in modules))
    figures = []
    for module, encoded in zip(modules, recordings.split(), strict=True):
        (bench.suite.work / "recording").write_bytes(gzip.decompress(base64.b64decode(encoded)))
        plays = [bench.run(replay, "play", *shlex.split(module), "recording", str(streams),
                           "played").split() for streams in STREAMS.values()]
        figures.append([1000 * int(records) / int(nanoseconds) for records, nanoseconds in plays])
    bench.report(RATE, figures)


def measure_idling(bench: Bench) -> None:
    code = f"%s -c '/bin/bash {save(bench, IDLE_GAUGE)}'"
    rows = [(rivals_for(bench, script, bpftrace, bool(bpftrace)), code)
            for script, bpftrace in IDLE_SCRIPTS.values()]
    results = compare(bench, Guest.INSTRUCTIONS, "", rows)
    bench.report(IDLING, [figures for columns in results for figures in columns])


def measure_lateness(bench: Bench) -> None:
    figures = []
    for script in LATENESS_SCRIPTS.values():
        command = f"tapline-run -T 5 {bench.compile('-e', script)} | lateness"
        delays = [int(line) for line in bench.live(Guest.REAL_TIME, command).split()]
        figures.append([statistics.median(delays), max(delays)])
    bench.report(LATENESS, figures)


def measure(bench: Bench) -> None:
    measure_rate(bench)
    measure_idling(bench)
    measure_lateness(bench)
