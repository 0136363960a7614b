/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Primitives for the stager: who it is, what it has told the module, and what it can be asked. */
#ifndef TAPLINE_KERNEL_BUILTINS_ENVIRONMENT_H
#define TAPLINE_KERNEL_BUILTINS_ENVIRONMENT_H

#include "runtime/kernel/core/text.h"

/* In the stager's own task, before the session starts. Deinitialising is always safe. */
int tl_environment_init(const struct tl_environment *environment);
void tl_environment_deinit(void);

s64 tl_stager_pid(const struct tl_context *c);

s64 tl_seconds_west(const struct tl_context *c);
struct tl_string tl_zone_name(const struct tl_context *c, char *buffer);

/* The address of the pid namespace that the ns_ functions go by. */
s64 tl_chosen_pid_namespace(const struct tl_context *c);
/* One of the kernel's ids, as the user namespace that goes with that has it. */
s64 tl_id_in_namespace(const struct tl_context *c, s64 id, s64 is_group);

void tl_run_command(struct tl_context *c, struct tl_string command);
void tl_switch_file(struct tl_context *c);

#endif
