// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the handlers that save values at a call, and those that use them at its return. */
#include "runtime/kernel/attach/saved.h"

/* The end of an inlined call has its values in a token. */
static bool saves_at_call(const struct tl_site *site)
{
	return tl_probe_of(site)->at_entry && !(site->flags & TL_SITE_ON_PATH);
}

size_t tl_saved_size(const struct tl_site *const *returns)
{
	size_t size = 0;

	while (*returns)
		size += tl_probe_of(*returns++)->saved_bytes;
	return size;
}

void tl_hit_entry(const struct tl_site *const *returns, struct pt_regs *regs, s64 *arguments,
		  char *block)
{
	unsigned long flags;
	struct tl_context *c = NULL;

	tl_hit_begin(&c, &flags);
	for (; *returns; block += tl_probe_of(*returns++)->saved_bytes) {
		const struct tl_probe *probe = tl_probe_of(*returns);

		if (!saves_at_call(*returns))
			continue;
		*(s64 *)block = false;
		if (unlikely(!c || !tl_session_is_running()))
			continue;
		c->regs = regs;
		c->arguments = arguments;
		c->saved = block;
		c->site = *returns;
		c->is_saving = true;
		probe->at_entry(c);
		c->is_saving = false;
	}
	if (likely(c))
		tl_hit_end(c, flags);
}

void tl_hit_return(const struct tl_site *const *returns, struct pt_regs *regs, s64 *arguments,
		   char *block)
{
	unsigned long flags;
	struct tl_context *c;

	if (unlikely(!tl_hit_begin(&c, &flags)))
		return;
	c->regs = regs;
	c->arguments = arguments;
	do {
		c->saved = block;
		c->site = *returns++;
		if (!saves_at_call(c->site) || likely(*(s64 *)block))
			c->site->handler(c);
		block += tl_probe_of(c->site)->saved_bytes;
	} while (tl_hit_continues(c, *returns));
	tl_hit_end(c, flags);
}
