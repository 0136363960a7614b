// SPDX-License-Identifier: GPL-2.0-or-later
/* Marks the functions that the architecture lists by name as dangerous. */
#include "translator/hazards/named.h"

#include "common/identity.h"
#include "translator/debuginfo/elf/pattern.h"
#include "translator/hazards/hazard_rules.h"

const char *named_hazards_digest(struct compilation *cx)
{
	const char *const *patterns = cx->backend->hazards->patterns;
	const char *all = "";

	for (size_t i = 0; i < HAZARD_COUNT; i++)
		all = arena_printf(cx, "%s%s\n", all, patterns[i] ?: "");
	return arena_adopt(cx, digest_bytes(all, strlen(all)));
}

/* Matching every name against every pattern would take most of a second. */
static void mark_matches(struct compilation *cx, function_list functions, const char *pattern,
			 enum hazard hazard)
{
	const char *start = pattern + strspn(pattern, "*");
	const char *plain = arena_copy(cx, start, strcspn(start, "*"));

	for (size_t i = 0; i < functions.count; i++) {
		struct judged_function *function = &functions.items[i];

		if ((start == pattern ? name_starts_with(function->name, plain, strlen(plain)) :
					strstr(function->name, plain) != NULL) &&
		    wildcard_matches(pattern, function_of_symbol(cx, function->name)))
			function->verdict.hazard = hazard;
	}
}

void mark_named_hazards(struct compilation *cx, function_list functions)
{
	for (enum hazard hazard = HAZARD_NONE; hazard < HAZARD_COUNT; hazard++) {
		for (const char *next = cx->backend->hazards->patterns[hazard]; next && *next;
		     next = strchr(next, ' ') + 1)
			mark_matches(cx, functions, arena_copy(cx, next, strcspn(next, " ")),
				     hazard);
	}
}
