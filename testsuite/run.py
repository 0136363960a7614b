#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the unit tests and the cases. Each kernel boots once, for all the cases that need a guest."""

import argparse
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

sys.dont_write_bytecode = True

from case import Case, Result, read_cases
from harness import EXTRA_KERNELS, EXTRAS, KERNELS, STRESS_KERNELS, SUITE, Harness, harness

CASE_SECONDS = 300
STRESS_SECONDS = 12 * 3600
SLOW_SECONDS = 5
PREAMBLE = '#!/bin/bash\n. "$SUITE/helpers.sh"\n'
# All of helpers.sh that matters to shellcheck, which would otherwise analyse it again for each case.
LINT_PREAMBLE = f"#!/bin/bash\n# shellcheck source-path={SUITE}\nset -euo pipefail\nexport target\n"

# No mistake in a case can load a module on this machine.
WITHOUT_MODULES = ["setpriv", "--bounding-set=-sys_module"] if os.geteuid() == 0 else []


class Tally:
    def __init__(self) -> None:
        self.passed = 0
        self.failed: list[str] = []
        self.lock = threading.Lock()

    def record(self, name: str, complaints: list[str], seconds: float = 0) -> None:
        with self.lock:
            print(f"{'FAIL' if complaints else 'ok  '} {name}" +
                  (f" ({seconds:.0f} s)" if seconds >= SLOW_SECONDS else ""))
            for complaint in complaints:
                print("     " + complaint.rstrip("\n").replace("\n", "\n     "))
            sys.stdout.flush()
            if complaints:
                self.failed.append(name)
            else:
                self.passed += 1


def seconds_allowed(environment: dict[str, str]) -> int:
    is_slow = environment["STRESS"] or "-debug-" in environment["KERNEL"]
    return int(environment.get("CASE_SECONDS", STRESS_SECONDS if is_slow else CASE_SECONDS))


def decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def run_on_host(folder: Path, file: str, environment: dict[str, str]) -> Result:
    done = subprocess.run([*WITHOUT_MODULES, "timeout", "-k5", str(seconds_allowed(environment)),
                           "bash", file], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                          capture_output=True, check=False)
    return Result(done.returncode, decode(done.stdout), decode(done.stderr))


def lay_out(case: Case, folder: Path) -> Path:
    folder.mkdir(parents=True)
    preamble = PREAMBLE + ("" if case.has_debuginfo else "hide_debuginfo\n")
    if case.is_trial:
        preamble += '. "$SUITE/trials.sh"\n'
    (folder / "before.sh").write_text(preamble + case.preparation)
    (folder / "case.sh").write_text(preamble + case.shell)
    (folder / ".randomize_va_space").write_text(f"{case.randomize_va_space}\n")
    if "script" in case.fields:
        (folder / "script.stp").write_text(case.get("script"))
    return folder


def run_unit_tests(suite: Harness, words: list[str], tally: Tally) -> None:
    for source in sorted((SUITE / "unit").glob("*.c")):
        group = f"unit/{source.stem}"
        if words and not any(word in group for word in words):
            continue
        done = subprocess.run([suite.build / "testsuite" / group], capture_output=True, text=True,
                              env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"}, check=False)
        outcomes = re.findall(r"^(ok|not ok) \d+ - (\w+)\n((?:# .*\n)*)", done.stdout, re.MULTILINE)
        for outcome, name, details in outcomes:
            tally.record(f"{group}: {name}", [] if outcome == "ok" else [details])
        if not outcomes or (done.returncode and all(found[0] == "ok" for found in outcomes)):
            tally.record(group, [f"status {done.returncode}\n{done.stderr}"])


def read_guest_result(stream: IO[bytes]) -> Result | None:
    """guest.sh sends a line "STATUS STDOUT_SIZE STDERR_SIZE", and then those bytes."""
    header = stream.readline().split()
    if len(header) != 3:
        return None
    status, stdout_size, stderr_size = map(int, header)
    return Result(status, decode(stream.read(stdout_size)), decode(stream.read(stderr_size)))


def run_in_guest(suite: Harness, kernel: str, cases: list[Case], guest_number: int,
                 tally: Tally) -> None:
    """The cases all want the same machine."""
    environment = suite.environment(kernel)
    seconds, ready = seconds_allowed(environment), []
    options = [f"--{word}" for word in cases[0].machine]
    # The debug kernel's first program crashes under QEMU 10, and no other can patch code safely.
    if cases[0].is_parallel and kernel != "debug":
        environment["PATH"] = f"{EXTRAS}/qemu/bin:{environment['PATH']}"
        options.append("--parallel")
    title = f"[{kernel}{', parallel' if cases[0].is_parallel else ''}]"
    for number, case in enumerate(cases):
        if kernel in case.get("unsuited").split():
            print(f"skip {title} {case.name}", flush=True)
            continue
        case = case.on_kernel(environment["KERNEL_VMLINUX"])
        folder = lay_out(case, suite.work / f"guest-{Path(kernel).name}-{guest_number}/{number}")
        prepared = run_on_host(folder, "before.sh", environment)
        if prepared.status:
            tally.record(f"{title} {case.name}", [f"preparing failed:\n{prepared.stderr}"])
        else:
            ready.append((case, folder))
    if not ready:
        return
    command = suite.in_guest(*options, environment["KERNEL"], "bash", SUITE / "guest.sh",
                             str(seconds), *(folder for _, folder in ready))
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as guest:
        assert guest.stdout
        for case, _ in ready:
            # A kernel that hangs cannot time its own case out.
            watchdog = threading.Timer(seconds + 60, guest.send_signal, [signal.SIGKILL])
            watchdog.start()
            began = time.monotonic()
            result = read_guest_result(guest.stdout)
            watchdog.cancel()
            tally.record(f"{title} {case.name}",
                         case.complaints(result) if result else ["the guest had stopped"],
                         time.monotonic() - began)
        messages = decode(guest.communicate()[1])
    tally.record(f"{title} the kernel's log stays clean",
                 [f"status {guest.returncode}\n{messages}"] if guest.returncode else [])


def run_host_case(suite: Harness, kernel: str, case: Case, number: int, tally: Tally) -> None:
    environment = suite.environment(kernel)
    case = case.on_kernel(environment["KERNEL_VMLINUX"])
    folder = lay_out(case, suite.work / f"host-{kernel}" / str(number))
    name = case.name if case.where == "host" else f"[{kernel}] {case.name}"
    began = time.monotonic()
    result = run_on_host(folder, "case.sh", environment)
    tally.record(name, case.complaints(result), time.monotonic() - began)


def run_cases(suite: Harness, kernels: list[str], cases: list[Case], tally: Tally) -> None:
    # The others are there for what they check as they run.
    stock = [kernel for kernel in kernels if kernel not in STRESS_KERNELS]
    usual = [kernel for kernel in kernels if kernel not in EXTRA_KERNELS]
    live = [case for case in cases if case.where == "guest"]
    shared: dict[tuple[bool, tuple[str, ...]], list[Case]] = {}
    for case in live:
        if not case.has_own_guest:
            shared.setdefault((case.is_parallel, case.machine), []).append(case)
    guests = [shared[key] for key in sorted(shared)] + [[case] for case in live if case.has_own_guest]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(run_in_guest, suite, kernel, chosen, number, tally)
                for number, chosen in enumerate(guests) for kernel in kernels]
        for number, case in enumerate(cases):
            chosen = {"guest": [], "host": usual[:1]}.get(case.where, stock)
            jobs += [pool.submit(run_host_case, suite, kernel, case, number, tally)
                     for kernel in chosen]
        for job in jobs:
            job.result()


def write_shell(cases: list[Case], folder: Path) -> None:
    folder.mkdir()
    for case in cases:
        stem = re.sub(r"\W+", "-", case.name)
        for key in {"before", "shell"} & case.fields.keys():
            (folder / f"{stem}.{key}.sh").write_text(LINT_PREAMBLE + case.get(key))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--kernel", action="append", help="as for --vm, or one of "
                        f"{', '.join(EXTRA_KERNELS)}; may be repeated")
    parser.add_argument("--stress", action="store_true", help="only the trials, at full length")
    parser.add_argument("--seed", type=int, default=1, help="for the trials' random choices")
    parser.add_argument("--cache", type=Path, help="a cache to keep between runs, under /var/tmp")
    parser.add_argument("--write-shell", type=Path, help="only write the cases' shell code here")
    parser.add_argument("words", nargs="*", help="run only the tests whose names hold one of these")
    options = parser.parse_args()

    os.environ.update(STRESS="yes" if options.stress else "", SEED=str(options.seed))
    cases = [case for folder in (["trials"] if options.stress else ["cases", "trials"])
             for path in sorted((SUITE / folder).glob("*.test")) for case in read_cases(path)
             if (options.stress or options.write_shell or not case.is_long) and
             (not options.words or any(word in case.name for word in options.words))]
    if options.write_shell:
        write_shell(cases, options.write_shell)
        return 0
    tally = Tally()
    with harness(options.build, options.cache) as suite:
        if not options.stress:
            run_unit_tests(suite, options.words, tally)
        run_cases(suite, options.kernel or KERNELS + STRESS_KERNELS * options.stress, cases, tally)
    for name in tally.failed:
        print(f"failed: {name}")
    print(f"{tally.passed} passed, {len(tally.failed)} failed")
    return 0 if tally.passed and not tally.failed else 1


if __name__ == "__main__":
    sys.exit(main())
