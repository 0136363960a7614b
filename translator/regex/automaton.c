// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The subset construction. A state is the set of steps that are reached, spelt as a string with a
 * letter for each step and one more for being at the start, so that a string_set can number them.
 */
#include <limits.h>

#include "translator/regex/regex.h"

/* A larger table would slow the compiler, and crowd the traced code out of the cache. */
#define MOST_TRANSITIONS 16384

/* For spend_steps(). */
#define STEPS_PER_TRANSITION 16
#define LETTERS_PER_STEP 4

#define BYTE_VALUES (UCHAR_MAX + 1)
#define REACHED '+'
#define UNREACHED '-'

struct construction {
	struct compilation *cx;
	const struct tl_regex *regex;
	struct string_set states; /* from TL_REGEX_INITIAL on */
	char *reached;
};

/* Bytes that no set tells apart share a class. Gives the first byte of each, and their number. */
static u16 find_classes(const struct regex *regex, u8 *classes, u8 *members)
{
	u16 count = 1;

	for (unsigned int byte = 1; byte < BYTE_VALUES; byte++) {
		u16 class = 1;

		for (size_t i = 0; class < count && i < regex->set_count;) {
			const struct tl_byte_set *set = &regex->compiled.sets[i++];

			if (tl_byte_set_has(set, (u8)byte) !=
			    tl_byte_set_has(set, members[class])) {
				class ++;
				i = 0;
			}
		}
		if (class == count)
			members[count++] = (u8)byte;
		classes[byte] = (u8) class;
	}
	return count;
}

static void reach(struct construction *construction, int at, bool is_at_end)
{
	const struct tl_regex_step *step = &construction->regex->steps[at];
	char *reached = construction->reached;

	if (reached[at] == REACHED)
		return;
	reached[at] = REACHED;
	if (step->op == TL_REGEX_FORK) {
		reach(construction, at + step->first, is_at_end);
		reach(construction, at + step->second, is_at_end);
	} else if (step->op == TL_REGEX_MARK || (step->op == TL_REGEX_AT_END && is_at_end) ||
		   (step->op == TL_REGEX_AT_START &&
		    reached[construction->regex->step_count] == REACHED)) {
		reach(construction, at + 1, is_at_end);
	}
}

/* Keeps only the steps that wait for something, so that equal states are spelt alike. */
static bool forget_passed_steps(const struct construction *construction)
{
	bool any_waits = false;

	for (int at = 0; at < construction->regex->step_count; at++) {
		enum tl_regex_op op = construction->regex->steps[at].op;

		if (op != TL_REGEX_BYTE && op != TL_REGEX_AT_END)
			construction->reached[at] = UNREACHED;
		any_waits |= construction->reached[at] == REACHED;
	}
	return any_waits;
}

static u16 next_state(struct construction *construction, const char *state, u8 byte)
{
	const struct tl_regex *regex = construction->regex;
	char *reached = construction->reached;
	int count = regex->step_count;

	if (state[count - 1] == REACHED)
		return TL_REGEX_ACCEPTED;
	memset(reached, UNREACHED, (size_t)count + 1);
	if (byte)
		reach(construction, 0, false);
	else
		reached[count] = state[count];
	for (int at = 0; at < count; at++) {
		const struct tl_regex_step *step = &regex->steps[at];

		if (state[at] == REACHED &&
		    (step->op == TL_REGEX_BYTE ? tl_byte_set_has(&regex->sets[step->first], byte) :
						 step->op == TL_REGEX_AT_END && !byte))
			reach(construction, at + 1, !byte);
	}
	if (reached[count - 1] == REACHED)
		return TL_REGEX_ACCEPTED;
	if (!byte || !forget_passed_steps(construction))
		return TL_REGEX_REJECTED;
	return (u16)(TL_REGEX_INITIAL +
		     string_set_add(construction->cx, &construction->states, reached));
}

size_t regex_determinize(struct compilation *cx, struct regex *regex)
{
	struct tl_regex *compiled = &regex->compiled;
	struct construction construction = { .cx = cx, .regex = compiled };
	u8 *classes = NEW_ARRAY(cx, u8, BYTE_VALUES), members[BYTE_VALUES] = { 0 };
	u16 class_count = find_classes(regex, classes, members);
	size_t cost = STEPS_PER_TRANSITION + compiled->step_count / LETTERS_PER_STEP;
	VECTOR(u16) transitions = { 0 };

	construction.reached = memset(arena_allocate(cx, compiled->step_count + 2U), UNREACHED,
				      compiled->step_count);
	construction.reached[compiled->step_count] = REACHED;
	reach(&construction, 0, false);
	string_set_add(cx, &construction.states, construction.reached);
	for (int i = 0; i < TL_REGEX_INITIAL * class_count; i++)
		PUSH(cx, transitions, 0);
	FOR_EACH(state, construction.states.strings) {
		if (construction.states.strings.count * class_count > MOST_TRANSITIONS)
			return cost * transitions.count;
		for (u16 class = 0; class < class_count; class ++)
			PUSH(cx, transitions, next_state(&construction, state, members[class]));
	}
	compiled->classes = classes;
	compiled->transitions = transitions.items;
	compiled->class_count = class_count;
	regex->state_count = TL_REGEX_INITIAL + construction.states.strings.count;
	return cost * transitions.count;
}
