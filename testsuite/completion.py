#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Types each line of its input into a real bash, presses Tab, and prints what the line becomes."""

import os
import pty
import re
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"
# Ctrl-T prints the line, and clears it.
SETUP = f"""
PS1='ready> '
. /usr/share/bash-completion/bash_completion
. '{DATA}/tapline.bash'
. '{DATA}/tapline-run.bash'
bind -x '"\\C-t": printf "<%s>%s<%s>\\n" line "$READLINE_LINE" end; READLINE_LINE='
"""


def complete(terminal: int, typed: str) -> str:
    os.write(terminal, f"{typed}\t\x14".encode())
    shown = b""
    while not (found := re.search(rb"<line>(.*)<end>", shown)):
        shown += os.read(terminal, 4096)
    return found[1].decode()


def main() -> None:
    Path("bashrc").write_text(SETUP)
    pid, terminal = pty.fork()
    if not pid:
        os.execvpe("bash", ["bash", "--rcfile", "bashrc", "-i"],
                   {**os.environ, "HISTFILE": "history", "INPUTRC": os.devnull, "TERM": "dumb"})
    # What is typed before readline starts would be cooked by the terminal.
    shown = b""
    while b"ready> " not in shown:
        shown += os.read(terminal, 4096)
    for line in sys.stdin:
        print(complete(terminal, line.rstrip("\n")).rstrip())


if __name__ == "__main__":
    main()
