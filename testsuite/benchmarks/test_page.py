# SPDX-License-Identifier: GPL-2.0-or-later
"""Tests the writer of docs/performance.md, and that the page has only tables that it can fill."""

import unittest

from benchmarks import accuracy, arming, arrays, footprint, growth, hits, memory, page, parallel, stager, start
from benchmarks.table import Table
from harness import KERNELS

BEFORE = """Text with 89 in it.
<!-- bench: hits -->
| instructions | Tapline on 6.1 | bpftrace on 6.1 | Tapline on 6.12 |
|---|---|---|---|
| `n++` | 89 | 282 | 94 |
| a print | 218 | | 225 |
<!-- end -->

<!-- bench: rate -->
| millions | 1 stream |
|---|---|
| `n++` | 32 |
<!-- end -->
"""


class Writer(unittest.TestCase):
    def test_only_measured_cells_change(self):
        after = page.fill(BEFORE, "hits", "6.1", {"Tapline": {"`n++`": 1234.4, "a print": 7.256}})
        self.assertEqual(after, BEFORE.replace("| 89 |", "| 1,234 |").replace("218", "7.26"))

    def test_a_peer_that_failed_loses_its_old_figure(self):
        after = page.fill(BEFORE, "hits", "6.1", {"bpftrace": {"`n++`": None, "a print": 500}})
        self.assertEqual(after, BEFORE.replace("| 218 | |", "| 218 | 500 |").replace(" 282 |", " |"))

    def test_a_column_without_a_kernel_takes_any(self):
        after = page.fill(BEFORE, "rate", "6.12", {"1 stream": {"`n++`": 40}})
        self.assertEqual(after, BEFORE.replace("32", "40"))

    def test_what_the_page_does_not_show_is_left_out(self):
        for name, kernel, row in ("other", "6.1", "`n++`"), ("hits", "6", "`n++`"), ("hits", "6.1", "new"):
            self.assertEqual(page.fill(BEFORE, name, kernel, {"Tapline": {row: 1}}), BEFORE)


class Page(unittest.TestCase):
    def test_each_figure_is_one_that_a_benchmark_writes(self):
        modules = accuracy, arming, arrays, footprint, growth, hits, memory, parallel, stager, start
        tables = {value.name: value for module in modules for value in vars(module).values()
                  if isinstance(value, Table)}
        text = page.PAGE.read_text(encoding="utf-8")
        marked = page.MARKED_TABLE.findall(text)
        self.assertEqual(sorted(name for name, _ in marked), sorted(tables))
        self.assertEqual(text.count("<!-- bench:"), len(marked))
        for name, lines in marked:
            with self.subTest(name):
                (_, *headings), _, *body = map(page.cells_of, lines.splitlines())
                self.assertLessEqual({cells[0] for cells in body}, set(tables[name].rows))
                self.assertEqual({len(cells) for cells in body}, {1 + len(headings)})
                # The columns of a search are named after the programs that it is given.
                if tables[name] is not start.SEARCH:
                    self.assertLessEqual(set(headings), {
                        heading for column in tables[name].columns for kernel in KERNELS
                        for heading in page.headings_of(column, kernel)})
