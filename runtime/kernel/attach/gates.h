/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Disarming probes whose conditions are false. A handler still tests its condition at each hit, so
 * a gate only saves time. It is closed while the condition is false, and shut once that has lasted:
 * arming is slow, and hits go unseen meanwhile, so a condition that flickers leaves its probe
 * armed. One that another probe's hit can open has no gate at all.
 */
#ifndef TAPLINE_KERNEL_ATTACH_GATES_H
#define TAPLINE_KERNEL_ATTACH_GATES_H

#include "runtime/kernel/core/context.h"

/* A handler that may change a condition calls this before it unlocks. */
void tl_gates_touch(void);

#ifndef TL_HEADERLESS
int tl_gates_init(void);

/*
 * Waits for providers to finish refreshing. Safe at any time after the session thread's last serve.
 */
/* Waits for the worker, so that the providers can be disarmed. */
void tl_gates_stop(void);
void tl_gates_deinit(void);

/* Session thread. Returns the jiffies after which it must be called again, unless woken sooner. */
long tl_gates_serve(void);
/* Session thread, after a handler that someone waits for: arms what that has opened, and waits. */
void tl_gates_settle(void);

/*
 * Of a NULL-terminated list of sites: whether all their gates are closed; whether any is not shut.
 */
bool tl_gates_are_closed(const struct tl_site *const *sites);
bool tl_gates_admit(const struct tl_site *const *sites);
#endif

#endif
