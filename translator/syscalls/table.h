/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the kernel cannot tell of its system calls: SystemTap's names, and how to decode arguments.
 */
#ifndef TAPLINE_SYSCALLS_TABLE_H
#define TAPLINE_SYSCALLS_TABLE_H

#include "common/base.h"

struct syscall_row {
	/*
	 * Its name, then any others that the kernel has for it; and after a '>', that of its alias.
	 */
	const char *names;
	/*
	 * Each is VARIABLE:KIND, and enum tl_style says which variables that sets. NUMBER/TEXT:KIND
	 * names the two apart, and either may be left out. "=KIND" is the kind of the result.
	 */
	const char *arguments;
	const char *statements; /* that the alias also runs; may be NULL */
};

/* Up to one with no names. */
extern const struct syscall_row syscall_rows[];

#endif
