# SPDX-License-Identifier: GPL-2.0-or-later
"""Functions that the tests probe, and that later kernels have under other names."""

import functools
import re
import subprocess

LATER_NAMES = {
    "clear_page_erms": "__clear_pages_unrolled",
    "do_rmdir": "filename_rmdir",
    "do_unlinkat": "filename_unlinkat",
}


@functools.cache
def _renames(vmlinux: str | None) -> dict[str, str]:
    listing = ["nm", vmlinux] if vmlinux else ["cat", "/proc/kallsyms"]
    names = set(subprocess.check_output(listing, text=True).split())
    return {old: new for old, new in LATER_NAMES.items() if old not in names and new in names}


def for_kernel(text: str, vmlinux: str | None) -> str:
    """The text, with the names that this kernel has, or else the running one."""
    renames = _renames(vmlinux)
    return re.sub(r"\w+", lambda word: renames.get(word[0], word[0]), text)
