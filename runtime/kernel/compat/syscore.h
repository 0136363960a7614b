/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callbacks for the last steps of a suspend. features.c says how kernels differ. */
#ifndef TAPLINE_KERNEL_COMPAT_SYSCORE_H
#define TAPLINE_KERNEL_COMPAT_SYSCORE_H

#include <linux/syscore_ops.h>

#ifdef TL_HAVE_REGISTER_SYSCORE
#define TL_SYSCORE_PARAMETERS void *unused
#define TL_DEFINE_SYSCORE(name, ...)                                  \
	static const struct syscore_ops name##_ops = { __VA_ARGS__ }; \
	static struct syscore name = { .ops = &name##_ops }
#define tl_register_syscore register_syscore
#define tl_unregister_syscore unregister_syscore
#else
#define TL_SYSCORE_PARAMETERS void
#define TL_DEFINE_SYSCORE(name, ...) static struct syscore_ops name = { __VA_ARGS__ }
#define tl_register_syscore register_syscore_ops
#define tl_unregister_syscore unregister_syscore_ops
#endif

#endif
