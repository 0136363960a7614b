/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers gcc's arc counters, which -fdata-sections keeps apart, in pages of their own. */
SECTIONS
{
	.counters (NOLOAD) : ALIGN(4096) {
		counters_start = .;
		*(.bss.__gcov0.*)
		. = ALIGN(4096);
		counters_end = .;
	}
}
INSERT AFTER .bss;
