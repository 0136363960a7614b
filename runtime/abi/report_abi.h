/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Typed tables, and the timing of uprobes: the part of the protocol that the profiling tools use.
 */
#ifndef TAPLINE_ABI_REPORT_ABI_H
#define TAPLINE_ABI_REPORT_ABI_H

#include "runtime/abi/arch.h"

/* A TL_RECORD_CELL is one of these, two numbers, a name and a text. Those not listed are unused. */
enum tl_cell_kind {
	TL_CELL_ROW, /* starts one, in the table of this name */
	TL_CELL_CAPTION, /* text that people see in place of the row */
	TL_CELL_STRING,
	TL_CELL_NUMBER,
	TL_CELL_FLAG,
	TL_CELL_PERCENT, /* a part, and the whole */
	TL_CELL_SHARE, /* the same, shown without a fraction */
	TL_CELL_BAR, /* the same, drawn */
	TL_CELL_WEIGHT, /* rows that differ in nothing else are merged, and these added */
	TL_CELL_LINE, /* its number; the text is its file */
	TL_CELL_STACK, /* its frames follow, innermost first */
	TL_CELL_OBJECT, /* a frame follows, for these two */
	TL_CELL_FUNCTION,
	/* Whether it is the kernel's, and whether inlined; its object's name, and its function's.
	 */
	TL_CELL_FRAME,
	/* In no file: its address, the two pids of TL_PIDS(), and since version 2 the uid as text.
	 */
	TL_CELL_GENERATED_FRAME,
	TL_CELL_KINDS,
};

#define TL_LONGEST_CELL_TEXT 2047

/* In the first namespace, and in the process's own. */
#define TL_PIDS(global, own) ((u64)(u32)(global) << 32 | (u32)(own))

/*
 * The inlined calls at each address of some code. The ranges follow this header, in order of
 * address; then the calls; and then the functions' names, each with its NUL.
 */
struct tl_inline_table {
	u32 range_count, call_count, name_bytes;
};

/* Holds until the next. Calls are numbered from 1, and 0 is none. */
struct tl_inline_range {
	u32 distance; /* from the start of the code */
	u32 call; /* the innermost */
};

struct tl_inlined_call {
	u32 name; /* its position among the names */
	u32 caller; /* the call that it is inlined in, which has a lower number */
};

/*
 * Under TL_NEED_INLINES. Such a table takes a walk through all of a file's debuginfo, so
 * TL_UPCALL_INLINES has a queue of its own, in which it holds up no traced thread.
 */
#define TL_IOCTL_SLOW_UPCALL _IOR('t', 0xb0, struct tl_upcall)
#define TL_IOCTL_SLOW_REPLY _IOW('t', 0xb1, struct tl_reply)

/* Code of the stager's own, which has one of each, with hardly anything between them. */
struct tl_calibration_loop {
	u64 addresses[TL_USER_INSTRUCTIONS];
};

/*
 * After the start, under TL_NEED_CALIBRATION_LOOP. The first arms the calibration loop, and the
 * stager runs it this many times. The begin probes wait for the second.
 */
#define TL_IOCTL_CALIBRATE _IOW('t', 0xa5, struct tl_calibration_loop)
#define TL_IOCTL_CALIBRATED _IO('t', 0xa6)
#define TL_CALIBRATION_ITERATIONS 100

#endif
