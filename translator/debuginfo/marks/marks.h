/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The static probes that <sys/sdt.h> leaves in a file's notes. */
#ifndef TAPLINE_DEBUGINFO_MARKS_MARKS_H
#define TAPLINE_DEBUGINFO_MARKS_MARKS_H

#include "translator/debuginfo/values/scope.h"

struct mark {
	const char *provider, *name;
	const char *arguments; /* each as SIZE@OPERAND, in the assembler's syntax */
	uint64_t address;
	uint64_t semaphore; /* its address, or 0 */
};

typedef VECTOR(struct mark) mark_list;

mark_list image_marks(struct compilation *cx, struct image *image);
/* Adds $arg1 and the rest. */
void add_mark_arguments(struct compilation *cx, struct scope *scope, const struct mark *mark);

#endif
