/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A tracepoint of the module's own, with one int. Linux 6.16 added _tp to DECLARE_TRACE()'s names.
 */
#ifndef TAPLINE_KERNEL_COMPAT_TRACEPOINTS_H
#define TAPLINE_KERNEL_COMPAT_TRACEPOINTS_H

#include <linux/tracepoint.h>

#ifdef DECLARE_TRACE_EVENT
#define TL_DECLARE_TRACE DECLARE_TRACE_EVENT
#else
#define TL_DECLARE_TRACE DECLARE_TRACE
#endif

#define TL_DEFINE_TRACEPOINT(name)                                         \
	TL_DECLARE_TRACE(name, TP_PROTO(int argument), TP_ARGS(argument)); \
	DEFINE_TRACE(name, TP_PROTO(int argument), TP_ARGS(argument))

#define tl_own_tracepoint(name) (&__tracepoint_##name)
#define tl_fire_tracepoint(name) trace_##name(0)

#endif
