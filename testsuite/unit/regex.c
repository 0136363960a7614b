// SPDX-License-Identifier: GPL-2.0-or-later
/* Both ways of running a regular expression, against the C library's, on seeded random patterns. */
#include <regex.h>

#include "testsuite/unit/unit.h"
#include "translator/arch/backends.h"
#include "translator/base/options.h"
#include "translator/regex/regex.h"

#define PATTERNS 3000
#define TEXTS_PER_PATTERN 30
#define LONGEST_TEXT 10

static struct compilation cx;
static unsigned short seed[3] = { 1, 2, 3 };

static size_t below(size_t limit)
{
	return (size_t)nrand48(seed) % limit;
}

static const char *random_pattern(int depth)
{
	static const char *const atoms[] = { "a",    "b",    "c",	    ".",
					     "[ab]", "[^a]", "[[:alpha:]]", "\\." };
	static const char *const counts[] = { "", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}" };
	const char *text = "";

	for (size_t parts = 1 + below(3); parts; parts--) {
		const char *atom = depth && !below(3) ?
					   arena_printf(&cx, "(%s)", random_pattern(depth - 1)) :
					   atoms[below(ARRAY_SIZE(atoms))];

		text = arena_printf(&cx, "%s%s%s", text, atom, counts[below(ARRAY_SIZE(counts))]);
	}
	return below(4) ? text : arena_printf(&cx, "%s|%s", text, random_pattern(0));
}

static const struct regex *compiled(const char *pattern)
{
	const struct regex *regex =
		regex_compile(&cx, &(struct expr){ EXPR_STRING, .text = pattern });

	assert_non_null(regex);
	return regex;
}

/* Each group in <>, or NULL if there is no match. */
static const char *groups_of(const struct regex *regex, const char *text, size_t count)
{
	AUTO_FREE void *room = xmalloc(tl_regex_room(&regex->compiled));
	struct tl_regex_search search;
	const char *groups = "";

	tl_regex_search_init(&search, &regex->compiled, text, room);
	while (tl_regex_search_advance(&search))
		assert_true(search.work <= 2U * regex->compiled.step_count);
	for (size_t i = 0; search.has_matched && i < count; i++)
		groups = arena_printf(&cx, "%s<%.*s>", groups,
				      search.best[2 * i + 1] - search.best[2 * i],
				      text + search.best[2 * i]);
	return search.has_matched ? groups : NULL;
}

static void compare(const struct regex *regex, const regex_t *reference, const char *text)
{
	const char *found = groups_of(regex, text, 1), *expected = "none";
	regmatch_t whole;

	if (!regexec(reference, text, 1, &whole, 0))
		expected =
			arena_printf(&cx, "<%.*s>", whole.rm_eo - whole.rm_so, text + whole.rm_so);
	if (!streq(found ? found : "none", expected) ||
	    (regex->state_count && tl_regex_accepts(&regex->compiled, text) != (found != NULL)))
		fail_msg("'%s' in '%s' should be %s", regex->pattern, text, expected);
}

static void matches_are_those_of_regexec(void **state)
{
	for (int i = 0; i < PATTERNS; i++) {
		const char *start = below(4) ? "" : "^", *middle = random_pattern(2);
		const char *pattern =
			arena_printf(&cx, "%s%s%s", start, middle, below(4) ? "" : "$");
		const struct regex *regex = compiled(pattern);
		regex_t reference;

		assert_int_equal(regcomp(&reference, pattern, REG_EXTENDED), 0);
		for (int j = 0; j < TEXTS_PER_PATTERN; j++) {
			char text[LONGEST_TEXT + 1] = "";

			for (size_t length = below(LONGEST_TEXT + 1); length; length--)
				text[length - 1] = "aabbc.\xe9"[below(7)];
			compare(regex, &reference, text);
		}
		regfree(&reference);
	}
}

static void groups_are_greedy_from_the_left(void **state)
{
	assert_string_equal(groups_of(compiled("(a*)(a*)"), "aaa", 3), "<aaa><aaa><>");
	assert_string_equal(groups_of(compiled("(a|b)+(c)?"), "xaab", 3), "<aab><b><>");
	assert_string_equal(groups_of(compiled("(a|ab)(c|bcd)"), "abcd", 3), "<abcd><a><bcd>");
	assert_string_equal(groups_of(compiled("(^|,)x($|,)"), "ax,x", 3), "<,x><,><>");
	assert_string_equal(groups_of(compiled("(|a)*b"), "aab", 1), "<aab>");
}

static void an_automaton_that_would_be_large_is_left_out(void **state)
{
	assert_int_not_equal(compiled("a[ab]{5}c")->state_count, 0);
	assert_int_equal(compiled("a[ab]{20}c")->state_count, 0);
}

int main(void)
{
	const struct options options = { .backend = native_backend() };
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_are_those_of_regexec),
		cmocka_unit_test(groups_are_greedy_from_the_left),
		cmocka_unit_test(an_automaton_that_would_be_large_is_left_out),
	};
	int failures;

	compilation_init(&cx, &options);
	failures = cmocka_run_group_tests(tests, NULL, NULL);
	compilation_deinit(&cx);
	return failures;
}
