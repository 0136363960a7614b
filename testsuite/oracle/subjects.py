# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs that others wrote, and the ways to build them. The sources are read where Debian puts them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

DRIVERS = Path(__file__).resolve().parent / "subjects"
GTEST = "/usr/src/googletest/googletest"
ZLIB = "/usr/share/doc/zlib1g-dev/examples"


@dataclass(frozen=True)
class Subject:
    name: str
    folder: str  # only the code in it is compared
    sources: tuple[str, ...]
    arguments: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    @property
    def is_cxx(self) -> bool:
        return self.sources[0].endswith(".cc")


SUBJECTS = (
    Subject("images", "/usr/include/stb/", (f"{DRIVERS}/images.c",)),
    Subject("fonts", "/usr/include/stb/", (f"{DRIVERS}/fonts.c",),
            ("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",)),
    Subject("words", "/usr/include/stb/", (f"{DRIVERS}/words.c",), (f"{ZLIB}/zpipe.c",)),
    Subject("terrain", "/usr/include/stb/", (f"{DRIVERS}/terrain.c",)),
    Subject("enough", ZLIB, (f"{ZLIB}/enough.c",), ("20", "4", "8")),
    Subject("json", "/usr/include/nlohmann/", (f"{DRIVERS}/json.cc",)),
    # Before C++20, std::string is compiled into the library, which coverage does not count.
    Subject("patterns", "/usr/include/c++/", (f"{DRIVERS}/patterns.cc",), flags=("-std=c++20",)),
    Subject("gtest", GTEST,
            tuple(f"{GTEST}/{name}.cc" for name in (
                "src/gtest-all", "src/gtest_main", "samples/sample1", "samples/sample1_unittest",
                "samples/sample3_unittest")),
            ("--gtest_print_time=0",), (f"-I{GTEST}", f"-I{GTEST}/include")),
)


@dataclass(frozen=True)
class Build:
    compiler: str
    level: str
    linker: str

    def __str__(self) -> str:
        return f"{self.compiler}-{self.level}-{self.linker}"

    @property
    def flags(self) -> list[str]:
        optimisation = ["-O2", "-flto"] if self.level == "lto" else [f"-{self.level}"]
        return [*optimisation, f"-fuse-ld={self.linker}"]


# lld cannot read gcc's objects for LTO.
BUILDS = tuple(Build(compiler, level, linker)
               for compiler in ("gcc", "clang") for level in ("O0", "O2", "O3", "lto")
               for linker in ("bfd", "lld") if (compiler, level, linker) != ("gcc", "lto", "lld"))


def compile_subject(subject: Subject, compiler: str, flags: list[str], program: Path) -> None:
    driver = {"gcc": "g++", "clang": "clang++"}[compiler] if subject.is_cxx else compiler
    subprocess.run([driver, "-g", "-w", *flags, *subject.flags, "-o", program.name, *subject.sources,
                    "-lm", "-pthread"], cwd=program.parent, check=True)
