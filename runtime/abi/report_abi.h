/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Typed tables, and the timing of uprobes: the part of the protocol that the profiling tools use.
 */
#ifndef TAPLINE_ABI_REPORT_ABI_H
#define TAPLINE_ABI_REPORT_ABI_H

#include "runtime/abi/arch.h"

/* A TL_RECORD_CELL is one of these, two numbers, a name and a text. Those not listed are unused. */
enum tl_cell_kind {
	TL_CELL_ROW, /* starts a row in the table of this name */
	TL_CELL_CAPTION, /* text that people see in place of the row */
	TL_CELL_STRING,
	TL_CELL_NUMBER,
	TL_CELL_FLAG,
	TL_CELL_PERCENT, /* a part, and the whole */
	TL_CELL_SHARE, /* a part and the whole, shown without a fraction */
	TL_CELL_BAR, /* a part and the whole, drawn as a bar */
	TL_CELL_WEIGHT, /* rows that differ in nothing else are merged, and these added */
	TL_CELL_LINE, /* its number; the text is its file */
	TL_CELL_STACK, /* its frames follow, innermost first */
	TL_CELL_OBJECT, /* one frame follows, as it does after TL_CELL_FUNCTION */
	TL_CELL_FUNCTION,
	/*
	 * Holds whether the frame is the kernel's, whether it is inlined, and its object's and its
	 * function's names.
	 */
	TL_CELL_FRAME,
	/* A frame in no file holds its address, TL_PIDS(), and since version 2 the uid as text. */
	TL_CELL_GENERATED_FRAME,
	TL_CELL_KINDS,
};

#define TL_LONGEST_CELL_TEXT 2047

/* Packs a process's pid in the initial namespace with its pid in its own. */
#define TL_PIDS(global, own) ((u64)(u32)(global) << 32 | (u32)(own))

/*
 * The inlined calls at each address of some code. The ranges follow this header, in order of
 * address; then the calls; and then the functions' names, each with its NUL.
 */
struct tl_inline_table {
	u32 range_count, call_count, name_bytes;
};

/* A range extends to the start of the next. Calls are numbered from 1, and 0 means none. */
struct tl_inline_range {
	u32 distance; /* from the start of the code */
	u32 call; /* the innermost */
};

struct tl_inlined_call {
	u32 name; /* its position among the names */
	u32 caller; /* the call that it is inlined in, which has a lower number */
};

/*
 * These are used under TL_NEED_INLINES. Making an inline table takes a walk through all of a file's
 * debuginfo, so TL_UPCALL_INLINES has a queue of its own, where it delays no traced thread.
 */
#define TL_IOCTL_SLOW_UPCALL _IOR('t', 0xb0, struct tl_upcall)
#define TL_IOCTL_SLOW_REPLY _IOW('t', 0xb1, struct tl_reply)

/* A loop in the stager has one instruction of each class, with hardly anything between them. */
struct tl_calibration_loop {
	u64 addresses[TL_USER_INSTRUCTIONS];
};

/*
 * Under TL_NEED_CALIBRATION_LOOP, the stager sends TL_IOCTL_CALIBRATE after the start, to have its
 * loop probed. It runs the loop TL_CALIBRATION_ITERATIONS times and sends TL_IOCTL_CALIBRATED, for
 * which the begin probes wait.
 */
#define TL_IOCTL_CALIBRATE _IOW('t', 0xa5, struct tl_calibration_loop)
#define TL_IOCTL_CALIBRATED _IO('t', 0xa6)
#define TL_CALIBRATION_ITERATIONS 100

#endif
