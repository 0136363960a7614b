// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Pauses the session around a suspend. Both callbacks run on the only online CPU, with interrupts
 * off.
 */
#include "runtime/kernel/base/suspend.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/compat/syscore.h"

bool tl_is_suspended __read_mostly;
static bool watches_suspend;

static int pause_for_suspend(TL_SYSCORE_PARAMETERS)
{
	WRITE_ONCE(tl_is_suspended, cmpxchg(&tl_state, TL_RUNNING, TL_STARTING) == TL_RUNNING);
	return 0;
}

static void resume_after_suspend(TL_SYSCORE_PARAMETERS)
{
	if (tl_is_suspended)
		cmpxchg(&tl_state, TL_STARTING, TL_RUNNING);
	WRITE_ONCE(tl_is_suspended, false);
}

TL_DEFINE_SYSCORE(suspend_callbacks, .suspend = pause_for_suspend, .resume = resume_after_suspend);

int tl_suspend_init(void)
{
	tl_register_syscore(&suspend_callbacks);
	watches_suspend = true;
	return 0;
}

void tl_suspend_deinit(void)
{
	if (watches_suspend)
		tl_unregister_syscore(&suspend_callbacks);
	watches_suspend = false;
}
