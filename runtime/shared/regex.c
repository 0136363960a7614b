// SPDX-License-Identifier: GPL-2.0-or-later
/* Pike's machine, without recursion or allocation, so that a probe can run it. */
#include "runtime/shared/regex.h"

static size_t mark_count(const struct tl_regex *regex)
{
	return 2 * (size_t)regex->group_count;
}

static size_t path_cells(const struct tl_regex *regex)
{
	return 1 + mark_count(regex);
}

size_t tl_regex_room(const struct tl_regex *regex)
{
	return regex->step_count * (sizeof(struct tl_regex_detour) + sizeof(u32)) +
	       2 * (regex->step_count * path_cells(regex) + mark_count(regex)) * sizeof(u16);
}

void tl_regex_search_init(struct tl_regex_search *search, const struct tl_regex *regex,
			  const char *text, void *room)
{
	size_t list_cells = regex->step_count * path_cells(regex);

	*search = (struct tl_regex_search){ .regex = regex, .text = text, .detours = room };
	search->visited = (u32 *)(search->detours + regex->step_count);
	search->now.cells = (u16 *)(search->visited + regex->step_count);
	search->next.cells = search->now.cells + list_cells;
	search->marks = search->next.cells + list_cells;
	search->best = search->marks + mark_count(regex);
	__builtin_memset(search->visited, 0, regex->step_count * sizeof(u32));
}

static void copy_marks(const struct tl_regex_search *search, u16 *to, const u16 *from)
{
	__builtin_memcpy(to, from, mark_count(search->regex) * sizeof(*to));
}

/* Of two matches with the same ends, the one found first is the preferred way. */
static void note_match(struct tl_regex_search *search)
{
	const u16 *marks = search->marks, *best = search->best;

	if (!search->has_matched || marks[0] < best[0] ||
	    (marks[0] == best[0] && marks[1] > best[1]))
		copy_marks(search, search->best, marks);
	search->has_matched = true;
}

/* Returns the step that follows, or -1 if this way goes no further without a byte. */
static s32 take_step(struct tl_regex_search *search, s32 at, struct tl_regex_detour **top)
{
	const struct tl_regex_step *step = &search->regex->steps[at];
	u16 *path;

	switch (step->op) {
	case TL_REGEX_FORK:
		*(*top)++ = (struct tl_regex_detour){ .step = at + step->second };
		return at + step->first;
	case TL_REGEX_MARK:
		*(*top)++ = (struct tl_regex_detour){ .step = -1,
						      .mark = (u16)step->first,
						      .value = search->marks[step->first] };
		search->marks[step->first] = (u16)search->position;
		return at + 1;
	case TL_REGEX_AT_START:
		return search->position ? -1 : at + 1;
	case TL_REGEX_AT_END:
		return search->text[search->position] ? -1 : at + 1;
	case TL_REGEX_MATCH:
		note_match(search);
		return -1;
	default:
		path = search->next.cells + search->next.count++ * path_cells(search->regex);
		path[0] = (u16)at;
		copy_marks(search, path + 1, search->marks);
		return -1;
	}
}

/* Adds to the next paths all that follows from step @at, with search->marks, without a byte. */
static void follow(struct tl_regex_search *search, s32 at)
{
	struct tl_regex_detour *top = search->detours;

	for (;;) {
		while (at >= 0 && search->visited[at] != search->position + 1) {
			search->visited[at] = search->position + 1;
			search->work++;
			at = take_step(search, at, &top);
		}
		if (top == search->detours)
			return;
		at = (--top)->step;
		if (at < 0)
			search->marks[top->mark] = top->value;
	}
}

bool tl_regex_search_advance(struct tl_regex_search *search)
{
	const struct tl_regex *regex = search->regex;
	struct tl_regex_paths done = search->now;

	search->work = done.count;
	for (u32 i = 0; i < done.count; i++) {
		const u16 *path = done.cells + i * path_cells(regex);

		if (!tl_byte_set_has(&regex->sets[regex->steps[path[0]].first],
				     (u8)search->text[search->position - 1]) ||
		    (search->has_matched && path[1] > search->best[0]))
			continue;
		copy_marks(search, search->marks, path + 1);
		follow(search, path[0] + 1);
	}
	if (!search->has_matched) {
		__builtin_memset(search->marks, 0, mark_count(regex) * sizeof(u16));
		follow(search, 0);
	}
	search->now = search->next;
	search->next = (struct tl_regex_paths){ .cells = done.cells };
	return search->text[search->position++] && (search->now.count || !search->has_matched);
}
