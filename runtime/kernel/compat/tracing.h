/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tracepoints of our own, and ftrace's buffer. */
#ifndef TAPLINE_KERNEL_COMPAT_TRACING_H
#define TAPLINE_KERNEL_COMPAT_TRACING_H

#include <linux/kernel.h>
#include <linux/tracepoint.h>

/* Since Linux 6.16, DECLARE_TRACE() adds "_tp" to the name. */
#ifdef DECLARE_TRACE_EVENT
#define TL_DECLARE_TRACE DECLARE_TRACE_EVENT
#else
#define TL_DECLARE_TRACE DECLARE_TRACE
#endif

#define TRACE_PUTS_IF_IT_FITS(pointer) \
	__builtin_choose_expr(__same_type(pointer, &__trace_puts), __trace_puts, NULL)

/* @text ends with a NUL, since later kernels take no length. */
static inline void tl_trace_puts(const char *text, int length)
{
	int (*with_length)(unsigned long ip, const char *text, int length) =
		TRACE_PUTS_IF_IT_FITS(with_length);
	int (*without_length)(unsigned long ip, const char *text) =
		TRACE_PUTS_IF_IT_FITS(without_length);

	if (with_length)
		with_length(_THIS_IP_, text, length);
	else
		without_length(_THIS_IP_, text);
}

#endif
