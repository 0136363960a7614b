# SPDX-License-Identifier: GPL-2.0-or-later
"""How long many probes take to arm and to disarm."""

import statistics

from benchmarks.bench import RUNS, Bench, Guest
from benchmarks.table import Table

# A program with this many functions, which waits.
FUNCTIONS = 1000
MANY_FUNCTIONS = "#include <unistd.h>\nint main(void) { pause(); }\n" + "".join(
    f"int f{n}(int n) {{ return n + {n}; }}\n" for n in range(FUNCTIONS))
ARMED_POINTS = {"1 entry": '("f0")', f"{FUNCTIONS} entries": '("f[0-9]*")',
                f"{FUNCTIONS} returns": '("f[0-9]*").return'}
# Prints the milliseconds from running a module until it is armed, and from SIGTERM until it is gone.
ARM_AND_DISARM = """
    start=$EPOCHREALTIME
    tapline-run -v -x $target %s 2>messages &
    { grep -qm1 'probes are armed'; armed=$EPOCHREALTIME; kill $!; cat >/dev/null; } <messages
    wait $!
    echo $(((${armed/./} - ${start/./}) / 1000)) $(((${EPOCHREALTIME/./} - ${armed/./}) / 1000))
"""


def measure(bench: Bench) -> None:
    (bench.suite.work / "many.c").write_text(MANY_FUNCTIONS)
    bench.run("gcc", "-g", "-O2", "-o", "many", "many.c")
    table = Table("milliseconds for probes in a running program")
    for name, point in ARMED_POINTS.items():
        module = bench.compile("-e", f'global n probe process("./many").function{point} {{ n++ }}')
        output = bench.live(Guest.REAL_TIME, "mkfifo messages; ./many & target=$!",
                            RUNS * (ARM_AND_DISARM % module), "kill $target; rm messages")
        times = [int(word) for word in output.split() if word.isdigit()]
        table.row(f"{name}, to arm", statistics.median(times[::2]))
        table.row(f"{name}, to disarm", statistics.median(times[1::2]))
