/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Declares tracepoints of our own, and writes to ftrace's buffer. */
#ifndef TAPLINE_KERNEL_COMPAT_TRACING_H
#define TAPLINE_KERNEL_COMPAT_TRACING_H

#include <linux/kernel.h>
#include <linux/tracepoint.h>

/*
 * Linux 6.16 changed the names, in commit ac01fa73f530 ("tracepoint: Have tracepoints created with
 * DECLARE_TRACE() have _tp suffix").
 */
#ifdef DECLARE_TRACE_EVENT
#define TL_DECLARE_TRACE DECLARE_TRACE_EVENT
#else
#define TL_DECLARE_TRACE DECLARE_TRACE
#endif

/* @text must end with a NUL. */
static inline void tl_trace_puts(const char *text, int length)
{
#ifdef TL_HAVE_TRACE_PUTS_WITHOUT_LENGTH
	__trace_puts(_THIS_IP_, text);
#else
	__trace_puts(_THIS_IP_, text, length);
#endif
}

#endif
