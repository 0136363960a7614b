# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tests and the benchmarks share: a scratch folder, kernels, fixtures and guests."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

SUITE = Path(__file__).resolve().parent
KERNELS = ["6.1", "6.12"]
STORE = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "tapline")
# What scripts/prepare-extras makes.
EXTRAS = STORE / "extras"
STRESS_KERNELS = ["rt", "debug"]
EXTRA_KERNELS = ["generic", "newest", *STRESS_KERNELS]
SYSTEMTAP_EXAMPLES = Path("/usr/share/systemtap/examples")


def choose_kernel(kernel: str) -> dict[str, str]:
    """The variables under which -r "$KERNEL" finds it."""
    if kernel not in EXTRA_KERNELS:
        return {"KERNEL": kernel}
    found = sorted((EXTRAS / kernel).glob("[0-9]*"))
    if not found:
        raise SystemExit(f"Run scripts/prepare-extras {kernel} to get that kernel.")
    return {"KERNEL": found[-1].name, "TAPLINE_KERNELS": str(found[-1].parent),
            "PATH": f"{found[-1]}/toolchain:{os.environ['PATH']}"}


@dataclass
class Harness:
    build: Path
    work: Path
    cache: Path

    @property
    def fixtures(self) -> Path:
        return self.work / "fixtures"

    def in_guest(self, *words: str | Path) -> list[str]:
        return [str(self.build / "testsuite/in-guest"), *map(str, words)]

    def environment(self, kernel: str) -> dict[str, str]:
        """With KERNEL, and KERNEL_RELEASE and the other lines of in-guest --describe."""
        inherited = {**os.environ, **choose_kernel(kernel)}
        described = subprocess.run(self.in_guest("--describe", inherited["KERNEL"]), env=inherited,
                                   stdout=subprocess.PIPE, text=True, check=False)
        if described.returncode:
            raise SystemExit("Run ./dev kernels to fetch the kernels that the tests need.")
        facts = dict(line.split("=", 1) for line in described.stdout.splitlines())
        return {
            **inherited,
            **{f"KERNEL_{key.upper()}": value for key, value in facts.items()},
            "PATH": f"{self.build}:{self.fixtures}:{inherited['PATH']}:/usr/sbin:/sbin",
            "LC_ALL": "C",
            "DEBUGINFOD_URLS": "",
            "BUILD": str(self.build),
            "SUITE": str(SUITE),
            "FIXTURES": str(self.fixtures),
            "SERVERS": str(STORE / "servers"),
            "SYSTEMTAP_EXAMPLES": str(SYSTEMTAP_EXAMPLES),
            "TAPLINE_CACHE": str(self.cache),
        }

    def build_fixtures(self) -> None:
        self.fixtures.mkdir()
        os.mkfifo(self.fixtures / "silence")
        for source in sorted((SUITE / "fixtures").glob("*.c")):
            subprocess.run(["gcc", "-g", "-O2", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-pthread",
                            "-o", self.fixtures / source.stem, source], check=True)


@contextmanager
def harness(build: Path, cache: Path | None = None) -> Iterator[Harness]:
    # Root, in a guest too, trusts no cache that a group can write.
    os.umask(0o022)
    # A guest sees /var/tmp and can write there, without changing the host's copy.
    with tempfile.TemporaryDirectory(prefix="tapline-test.", dir="/var/tmp") as work:
        os.chmod(work, 0o755)
        made = Harness(build.resolve(), Path(work), (cache or Path(work, "cache")).resolve())
        made.build_fixtures()
        # Cases count on what they have compiled staying in the cache.
        made.cache.mkdir(exist_ok=True)
        (made.cache / "cache_mb_limit").write_text("100000\n")
        yield made
