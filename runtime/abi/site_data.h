/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The site data of each family's sites, for both its halves. See struct tl_site. */
#ifndef TAPLINE_ABI_SITE_DATA_H
#define TAPLINE_ABI_SITE_DATA_H

#include "runtime/abi/types.h"

enum tl_code_field {
	TL_CODE_PENDING_RETURNS, /* .maxactive, or 0 */
	TL_CODE_PATH, /* if the site is on one: the field at which enum tl_path_field starts */
	TL_CODE_FILTER, /* if the site is filtered: from here on, enum tl_filter_field */
};

/* A site of the process provider has only the first two. */
enum tl_user_field {
	TL_USER_PROGRAM, /* the number of the one that the process must be running, or -1 */
	TL_USER_PID, /* in the stager's namespace, or 0 */
	TL_USER_SEMAPHORE, /* its offset in the file, if the kernel counts it; or 0 */
	TL_USER_NAME, /* of a mark or a stub */
	TL_USER_PROVIDER,
	TL_USER_COUNTS_CALLS, /* so that a loop back to the first instruction is no hit */
	TL_USER_EXIT_COUNT,
	TL_USER_EXITS, /* the field at which the words of that many struct tl_exit start */
	TL_USER_PATH, /* as TL_CODE_PATH */
	TL_USER_OWN_SEMAPHORE, /* the field at which enum tl_semaphore_field starts, or 0 */
	TL_USER_FILTER, /* from here on, enum tl_filter_field */
};

/* See uprobes/semaphores.h. Distances are in memory, from the mark. */
enum tl_semaphore_field {
	TL_SEMAPHORE_DISTANCE,
	TL_SEMAPHORE_DATA_DISTANCE, /* to a writable byte that comes from the file */
	TL_SEMAPHORE_DATA_OFFSET, /* of that byte there */
	TL_SEMAPHORE_FIELDS,
};

enum tl_process_event {
	TL_PROCESS_BEGIN,
	TL_PROCESS_END,
	TL_THREAD_BEGIN,
	TL_THREAD_END,
	TL_PROCESS_SYSCALL, /* these two have c->arguments as in enum tl_syscall_slot */
	TL_PROCESS_SYSCALL_RETURN,
	TL_PROCESS_EVENTS,
};

/* See filters/paths.h. Tokens are numbered from 1. */
enum tl_path_field {
	TL_PATH_CONDITION, /* as in struct tl_exit */
	TL_PATH_TAKES, /* the token that the site needs, or 0 */
	TL_PATH_LEAVES, /* the one that it leaves in place of running its handler, or 0 */
	TL_PATH_SAVES, /* whether that is for a return */
	TL_PATH_FRAME_BASE, /* a register, by its DWARF number */
	TL_PATH_FRAME_OFFSET,
	TL_PATH_FIELDS,
};

enum tl_filter_field {
	TL_FILTER_KIND,
	TL_FILTER_COUNT,
	TL_FILTER_ITEMS, /* each starts with an object and an offset; in a program, from the site */
};

enum tl_call_filter {
	TL_FILTER_NONE,
	TL_FILTER_CALLERS, /* the items are the return addresses that the stack must start with */
	TL_FILTER_WHOLE, /* the entry of a function that has a .part */
	TL_FILTER_PART, /* that part's entry; the items are the function's rest, with sizes */
};

#define TL_MOST_FILTER_CALLERS 8

enum tl_tracepoint_field {
	TL_TRACEPOINT_NAME,
	TL_TRACEPOINT_SYSTEM,
	TL_TRACEPOINT_STACKED_WORDS, /* of its arguments */
};

/* The words of a tracepoint's arguments that c->arguments holds, and how many were in registers. */
#define TL_TRACEPOINT_WORDS 20
#define TL_TRACEPOINT_REGISTERS 5

/* How a system call's word becomes a number. A long is as wide as the caller's. */
enum tl_width {
	TL_WIDTH_INT,
	TL_WIDTH_UNSIGNED,
	TL_WIDTH_LONG,
	TL_WIDTH_WORD,
};

enum tl_syscall_abi {
	TL_ABI_64,
	TL_ABI_32,
	TL_ABI_SOCKETCALL, /* a 32-bit call, numbered by socketcall's first argument */
	TL_ABI_COUNT,
};

/* The last stands for all that are larger. */
#define TL_SYSCALL_NUMBERS 1024
#define TL_SOCKETCALL_NUMBER 102

/* What c->arguments holds after the six arguments. */
enum tl_syscall_slot {
	TL_SYSCALL_RESULT = 6,
	TL_SYSCALL_NUMBER,
	TL_SYSCALL_SLOTS,
};

enum tl_syscall_field {
	TL_SYSCALL_NAME, /* SystemTap's */
	TL_SYSCALL_KERNEL_NAME,
	TL_SYSCALL_KINDS, /* a byte for each slot up to the result: its enum tl_kind */
	TL_SYSCALL_SOURCES, /* a byte for each argument: which of the caller's six words it is */
	TL_SYSCALL_HAS_WIDE_TIMES,
	TL_SYSCALL_RETURNS, /* whether it ever does */
	TL_SYSCALL_KNOWN, /* only if its number is -1: a bit for each number that is a call */
};

/* The next word is the argument's upper half. */
#define TL_SOURCE_IS_PAIR 0x80

enum tl_perf_field {
	TL_PERF_TYPE,
	TL_PERF_CONFIG, /* of a watchpoint, the accesses that it is for */
	TL_PERF_RATE,
	TL_PERF_IS_FREQUENCY,
	TL_PERF_PROCESS, /* the number of a program, or one of the two below */
	TL_PERF_LENGTH, /* of what is watched */
	TL_PERF_FIELDS,
};

#define TL_PERF_ANY_PROCESS (-1)
#define TL_PERF_TARGET (-2)

enum tl_netfilter_field {
	TL_NETFILTER_FAMILY,
	TL_NETFILTER_HOOK,
	TL_NETFILTER_PRIORITY,
};

/* In c->arguments. */
enum tl_netfilter_slot {
	TL_NETFILTER_HOOK_NUMBER,
	TL_NETFILTER_SKB,
	TL_NETFILTER_IN,
	TL_NETFILTER_OUT,
	TL_NETFILTER_VERDICT,
};

enum tl_procfs_field {
	TL_PROCFS_PATH,
	TL_PROCFS_MODE,
	TL_PROCFS_SIZE, /* the most that a read can give */
};

#endif
