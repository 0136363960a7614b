// SPDX-License-Identifier: GPL-2.0-or-later
/* See guards.h. */
#include <linux/hash.h>

#include "../objects.h"
#include "../runner.h"
#include "../traits.h"
#include "../unwind.h"
#include "guards.h"

#define NOTED_CALL_BITS 11

/* Calls that have passed a split function's entry. A note is needed for only a few instructions. */
static u64 noted_calls[1 << NOTED_CALL_BITS];

static unsigned long guard_address(const struct tl_site *site, u32 item, u32 item_size)
{
	u32 trait = TL_CODE_GUARD_ITEMS + item * item_size;

	return tl_object_base(tl_trait(site, trait)) + tl_trait(site, trait + 1);
}

/* At a return, the first frame is already the caller's. */
static bool has_callers(const struct tl_site *site, struct pt_regs *regs, bool has_returned)
{
	unsigned long frames[TL_MOST_GUARDED_CALLERS + 1];
	u32 count = tl_trait(site, TL_CODE_GUARD_COUNT), first = !has_returned;

	if (tl_unwind(regs, has_returned ? regs->ip : tl_site_address(site), frames,
		      first + count) < first + count)
		return false;
	for (u32 i = 0; i < count; i++) {
		if (frames[first + i] != guard_address(site, i, 2))
			return false;
	}
	return true;
}

/* The stack may hold a return probe's trampoline, which the unwinder sees through. */
static bool is_new_call(const struct tl_site *site, struct pt_regs *regs)
{
	unsigned long frames[2] = {};
	u64 note, *slot;

	tl_unwind(regs, tl_site_address(site), frames, ARRAY_SIZE(frames));
	note = (frames[1] * GOLDEN_RATIO_64 ^ regs->sp) * GOLDEN_RATIO_64 + site->detail.offset;
	slot = &noted_calls[hash_64(note, NOTED_CALL_BITS)];
	if (tl_trait(site, TL_CODE_GUARD) == TL_GUARD_WHOLE) {
		WRITE_ONCE(*slot, note);
		return true;
	}
	for (u32 i = 0; i < tl_trait(site, TL_CODE_GUARD_COUNT); i++) {
		if (frames[1] - 1 - guard_address(site, i, 3) <
		    tl_trait(site, TL_CODE_GUARD_ITEMS + 3 * i + 2))
			return false;
	}
	return READ_ONCE(*slot) != note;
}

bool tl_guard_admits_call(const struct tl_site *const *returns, struct pt_regs *regs)
{
	bool is_wanted = false;

	for (const struct tl_site *site; (site = *returns); returns++) {
		if (!(site->flags & TL_SITE_GUARDED))
			is_wanted = true;
		else if (tl_trait(site, TL_CODE_GUARD) == TL_GUARD_CALLERS)
			is_wanted |= has_callers(site, regs, false);
		else
			is_wanted |= is_new_call(site, regs);
	}
	return is_wanted;
}

void tl_run_guarded(struct tl_context *c)
{
	const struct tl_site *site = c->site;
	bool is_return = site->flags & TL_SITE_RETURN;

	if (tl_trait(site, TL_CODE_GUARD) == TL_GUARD_CALLERS ?
		    has_callers(site, c->regs, is_return) :
		    is_return || is_new_call(site, c->regs))
		tl_probe_of(site)->handler(c);
}
