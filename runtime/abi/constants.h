/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The enumerations that primitives take. A tapset writes __constant("TL_CLOCK_CPU") for a value
 * that translator/sema/program/primitives.c lists.
 */
#ifndef TAPLINE_ABI_CONSTANTS_H
#define TAPLINE_ABI_CONSTANTS_H

/* How to name an address. One without a symbol is shown in hexadecimal, and has no module. */
enum tl_naming {
	TL_NAMING_SYMBOL, /* vfs_read */
	TL_NAMING_MODULE, /* kernel */
	TL_NAMING_FULL, /* vfs_read+0x5/0x310 [kernel] */
	TL_NAMING_BRIEF, /* vfs_read+0x5 [kernel] */
	TL_NAMING_FRAME, /* a space, the address, " : " and the full name */
	/* These two are for processes only. */
	TL_NAMING_OFFSET, /* main+0x5 */
	TL_NAMING_FRAME_WITH_LINE,
};

enum tl_line_part {
	TL_LINE_FILE = 1 << 0,
	TL_LINE_NUMBER = 1 << 1,
	TL_LINE_WHOLE = TL_LINE_FILE | TL_LINE_NUMBER,
};

enum tl_clock {
	TL_CLOCK_WALL,
	TL_CLOCK_CPU,
	TL_CLOCK_OVERHEAD,
	TL_CLOCK_UNCERTAINTY,
	TL_CLOCK_UNPREEMPTED,
};

enum tl_overhead_fact {
	TL_OVERHEAD_HITS,
	TL_OVERHEAD_COST,
	TL_OVERHEAD_UNCERTAINTY,
	TL_OVERHEAD_IS_UNRELIABLE,
};

/* The parts of a socket's address. */
enum tl_address_part {
	TL_ADDRESS_WHOLE,
	TL_ADDRESS_FAMILY,
	TL_ADDRESS_HOST,
	TL_ADDRESS_PORT,
	TL_ADDRESS_FLOW,
	TL_ADDRESS_SCOPE,
};

#endif
