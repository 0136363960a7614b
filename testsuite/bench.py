#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures Tapline beside the other tracers that it is given, and updates docs/performance.md."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import Callable

sys.dont_write_bytecode = True

from benchmarks import accuracy, arming, arrays, footprint, growth, hits, memory, parallel, stager, start
from benchmarks.bench import Bench, Peers
from benchmarks.page import PAGE
from harness import KERNELS, harness

PARTS: dict[str, Callable[[Bench], None]] = {
    "hits": hits.measure,
    "parallel": parallel.measure,
    "arrays": arrays.measure,
    "start": start.measure,
    "footprint": footprint.measure,
    "growth": growth.measure,
    "arming": arming.measure,
    "wildcards": arming.measure_wildcards,
    "stager": stager.measure,
    "memory": memory.measure,
    "accuracy": accuracy.measure,
}


def program(name: str) -> Path:
    found = shutil.which(name)
    if not found:
        raise argparse.ArgumentTypeError(f"{name} is not a program; give the path of one")
    return Path(found).absolute()


def part(name: str) -> str:
    if name not in PARTS:
        raise argparse.ArgumentTypeError(f"there is no {name}; choose from {', '.join(PARTS)}")
    return name


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", type=part, metavar="PART",
                        help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--cache", type=Path, help="a cache that lasts, under /var/tmp")
    parser.add_argument("--bpftrace", type=program, metavar="PROGRAM")
    parser.add_argument("--stap", type=program, metavar="PROGRAM", help="with staprun beside it")
    parser.add_argument("--print-only", action="store_true",
                        help="leave docs/performance.md alone, as --here and other kernels do")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--kernel", action="append", help="as for --vm; may be repeated")
    where.add_argument("--here", action="store_true",
                       help="probe this machine's own kernel, in nanoseconds; needs root")
    parser.add_argument("--find", nargs=2, metavar=("PROGRAM", "FUNCTION"),
                        help="only time the search for a function in a large program")
    parser.add_argument("--accuracy", choices=["guest", "here"],
                        help="the same as the part accuracy, without --here or with it")
    options = parser.parse_args()
    if options.accuracy:
        options.parts = ["accuracy"]
        options.here = options.accuracy == "here"
    if options.here and os.geteuid():
        parser.error("--here loads modules; run it with sudo")
    return options


def main() -> None:
    options = parse_options()
    peers = Peers(options.bpftrace, options.stap)
    with harness(options.build, options.cache) as suite:
        for kernel in [os.uname().release] if options.here else options.kernel or KERNELS:
            is_documented = kernel in KERNELS and not options.here and not options.print_only
            bench = Bench(suite, kernel, peers, options.here, PAGE if is_documented else None)
            if options.find:
                start.measure_search(bench, str(Path(options.find[0]).resolve()), options.find[1])
                return
            print(f"== {bench.release}, {'here' if options.here else 'in QEMU'}", flush=True)
            for name in options.parts or PARTS:
                PARTS[name](bench)


if __name__ == "__main__":
    main()
