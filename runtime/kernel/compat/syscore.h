/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Linux 6.19 split struct syscore_ops in two, and gave its callbacks an argument. */
#ifndef TAPLINE_KERNEL_COMPAT_SYSCORE_H
#define TAPLINE_KERNEL_COMPAT_SYSCORE_H

#include <linux/syscore_ops.h>

#ifdef EXPORTS_register_syscore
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
