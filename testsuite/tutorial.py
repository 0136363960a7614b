#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the commands in a page's console blocks, and prints those whose output is not as shown.

A command starts with "$ " and goes on over indented lines. In output, … stands for anything, and a
number of three digits or more for any number.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*\n(?:(?:    .*)?\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)
# The lines of a here-document are as they must be typed, and so cannot be indented.
HERE_DOCUMENT = re.compile(r"(?<=<<'END'\n).*?^END\n", re.MULTILINE | re.DOTALL)


def steps(page: str) -> Iterator[tuple[str, str]]:
    for block in BLOCK.findall(page):
        indented = HERE_DOCUMENT.sub(lambda text: re.sub(r"(?m)^(?=.)", "    ", text[0]), block)
        for command, shown in COMMAND.findall(indented):
            yield re.sub(r"(?m)^    ", "", command), shown


def is_as_shown(output: str, shown: str) -> bool:
    pattern = re.sub(r"\d{3,}", r"\\d+", re.escape(shown)).replace("…", ".*")
    return bool(re.fullmatch(pattern, output, re.DOTALL))


def main() -> None:
    count = 0
    for command, shown in steps(Path(sys.argv[1]).read_text(encoding="utf-8")):
        done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, encoding="utf-8",
                              check=False)
        if done.returncode or not is_as_shown(done.stdout, shown):
            print(f"$ {command}status {done.returncode}\n{done.stdout}")
        count += 1
    print(count, "commands")


if __name__ == "__main__":
    main()
