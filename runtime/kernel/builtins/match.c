// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the search of shared/regex.h within a handler's budget, and keeps the last match. */
#include "runtime/kernel/builtins/match.h"
#include "runtime/kernel/core/budget.h"
#include "runtime/kernel/core/primitives.h"

#define STEPS_PER_ACTION 64

struct tl_match {
	const struct tl_regex *regex;
	struct tl_string text;
	bool has_groups; /* search.best holds them */
	struct tl_regex_search search;
	char room[] __aligned(8); /* for the text, and then for the search */
};

size_t tl_match_bytes(void)
{
	return sizeof(struct tl_match) + TL_STRING_BYTES(tl_program.max_string) +
	       tl_program.regex_room;
}

bool tl_match_slowly(struct tl_context *c, const struct tl_regex *regex, struct tl_string text)
{
	struct tl_regex_search *search = &c->match->search;
	u32 work = 0;

	tl_regex_search_init(search, regex, text.text,
			     c->match->room + TL_STRING_BYTES(tl_program.max_string));
	while (tl_regex_search_advance(search)) {
		work += search->work;
		if (!tl_spend(c, work / STEPS_PER_ACTION))
			return false;
		work %= STEPS_PER_ACTION;
	}
	return search->has_matched;
}

void tl_remember_match(struct tl_context *c, const struct tl_regex *regex, struct tl_string text)
{
	c->match->regex = regex;
	c->match->has_groups = false;
	if (regex)
		c->match->text = tl_keep(c->match->room, text);
}

s64 tl_match_group_count(struct tl_context *c)
{
	if (c->match->regex)
		return c->match->regex->group_count;
	tl_fail(c, TL_CAUSE_NO_MATCH, "Attempted to get subexpression count from failed match");
	return 0;
}

struct tl_string tl_match_group(struct tl_context *c, char *buffer, s64 group)
{
	struct tl_match *match = c->match;
	const u16 *ends;

	if (!match->regex || (u64)group >= match->regex->group_count)
		tl_fail(c, TL_CAUSE_NO_MATCH, "Attempted to get nonexistent subexpression %lld",
			group);
	else if (!match->has_groups)
		match->has_groups = tl_match_slowly(c, match->regex, match->text);
	if (c->fault)
		return TL_EMPTY;
	ends = match->search.best + 2 * group;
	return tl_substr(c, buffer, match->text, ends[0], ends[1] - ends[0]);
}
