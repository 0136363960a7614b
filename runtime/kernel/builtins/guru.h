/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Primitives that change what the machine does, which a script can reach only under -g. */
#ifndef TAPLINE_KERNEL_BUILTINS_GURU_H
#define TAPLINE_KERNEL_BUILTINS_GURU_H

#include "runtime/kernel/core/text.h"

/* The signal is sent when this CPU next takes an interrupt. May set a fault. */
void tl_raise(struct tl_context *c, s64 signal);
/* Before any handler can run, and once none can. */
int tl_raise_init(void);
void tl_raise_deinit(void);

void tl_delay_us(const struct tl_context *c, s64 microseconds);

/* At most @most bytes, and a NUL. May set a fault. */
void tl_write_string(struct tl_context *c, s64 address, s64 user, s64 most, struct tl_string text);

void tl_log_in_kernel(struct tl_context *c, s64 level, struct tl_string message);
void tl_log_stack(const struct tl_context *c);
void tl_panic(const struct tl_context *c, struct tl_string message);

#endif
