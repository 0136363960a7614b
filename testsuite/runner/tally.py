# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints each verdict as it comes, and keeps the time that each test took."""

import sys
import threading
from dataclasses import dataclass

SLOW_SECONDS = 5


@dataclass
class Cost:
    """In seconds. A guest's CPU time is that of QEMU and its file server."""

    elapsed: float = 0
    host_cpu: float = 0
    guest_cpu: float = 0

    def __add__(self, other):
        return Cost(self.elapsed + other.elapsed, self.host_cpu + other.host_cpu,
                    self.guest_cpu + other.guest_cpu)

    @property
    def cpu(self):
        return self.host_cpu + self.guest_cpu


class Tally:
    def __init__(self):
        self.passed = 0
        self.failed = []
        self.costs = []
        self.lock = threading.Lock()

    def record(self, name, complaints, cost=Cost()):
        with self.lock:
            print(f"{'FAIL' if complaints else 'ok  '} {name}" +
                  (f" ({cost.elapsed:.0f} s)" if cost.elapsed >= SLOW_SECONDS else ""))
            for complaint in complaints:
                print("     " + complaint.rstrip("\n").replace("\n", "\n     "))
            sys.stdout.flush()
            self.costs.append((name, cost))
            if complaints:
                self.failed.append(name)
            else:
                self.passed += 1

    def skip(self, name):
        with self.lock:
            print(f"skip {name}", flush=True)

    def write_times(self, path):
        """The costliest test comes first."""
        rows = [f"{cost.cpu:.2f}\t{cost.host_cpu:.2f}\t{cost.guest_cpu:.2f}\t{cost.elapsed:.2f}\t{name}\n"
                for name, cost in sorted(self.costs, key=lambda row: -row[1].cpu)]
        path.write_text("cpu\thost\tguest\telapsed\ttest\n" + "".join(rows))

    def summarise(self):
        """Returns whether the run has passed."""
        for name in self.failed:
            print(f"failed: {name}")
        print(f"{self.passed} passed, {len(self.failed)} failed, "
              f"in {sum(cost.cpu for _, cost in self.costs):.0f} s of CPU time")
        return self.passed and not self.failed
