/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A regular expression as the translator compiles it, and the two ways to run one. Both take time
 * linear in the text. The match is the leftmost, and of those the longest; its groups are greedy.
 */
#ifndef TAPLINE_SHARED_REGEX_H
#define TAPLINE_SHARED_REGEX_H

#include "runtime/abi/types.h"

enum tl_regex_op {
	TL_REGEX_BYTE, /* consumes one of sets[first] */
	TL_REGEX_FORK, /* goes on at first, or else at second; both count from this step */
	TL_REGEX_MARK, /* notes the position in marks[first] */
	TL_REGEX_AT_START,
	TL_REGEX_AT_END,
	TL_REGEX_MATCH,
};

struct tl_regex_step {
	u8 op; /* enum tl_regex_op */
	s16 first, second;
};

struct tl_byte_set {
	u64 words[4];
};

/* States of the automaton. */
enum {
	TL_REGEX_REJECTED,
	TL_REGEX_ACCEPTED,
	TL_REGEX_INITIAL,
};

struct tl_regex {
	const struct tl_regex_step *steps;
	const struct tl_byte_set *sets;
	u16 step_count;
	u16 group_count; /* the whole match is group 0 */

	/* A deterministic automaton, unless it would be too large. The final NUL decides it. */
	const u8 *classes; /* for each byte */
	const u16 *transitions; /* for each state, a row with the next state for each class */
	u16 class_count;
};

static inline bool tl_byte_set_has(const struct tl_byte_set *set, u8 byte)
{
	return set->words[byte / 64] >> (byte % 64) & 1;
}

/* Whether @text holds a match. @regex must have its automaton. */
static inline bool tl_regex_accepts(const struct tl_regex *regex, const char *text)
{
	size_t state = TL_REGEX_INITIAL;

	while (state >= TL_REGEX_INITIAL)
		state = regex->transitions[state * regex->class_count +
					   regex->classes[(u8)*text++]];
	return state == TL_REGEX_ACCEPTED;
}

/* Ways through the steps that are alive at one position, the preferred first. */
struct tl_regex_paths {
	u16 *cells; /* for each, its step and then its marks */
	u32 count;
};

/* A search that follows every way at once, and so finds the groups. */
struct tl_regex_search {
	const struct tl_regex *regex;
	const char *text; /* of at most 65535 bytes */
	u32 position;
	u32 work; /* done for the last byte, in steps */
	bool has_matched;
	u16 *best; /* where each group of the match starts and ends */

	struct tl_regex_paths now, next;
	u16 *marks;
	u32 *visited; /* for each step, one more than the position at which it last was */
	struct tl_regex_detour {
		s32 step; /* to go on at; negative to restore a mark */
		u16 mark, value;
	} * detours;
};

/* Returns the bytes of room that a search needs. */
size_t tl_regex_room(const struct tl_regex *regex);

/* @room is aligned to eight bytes. */
void tl_regex_search_init(struct tl_regex_search *search, const struct tl_regex *regex,
			  const char *text, void *room);

/* Takes one byte, and returns false if the search is over. */
bool tl_regex_search_advance(struct tl_regex_search *search);

#endif
