// SPDX-License-Identifier: GPL-2.0-or-later
/* Gathers the places of a function's entries and lines from all its copies. */
#include "translator/debuginfo/search/function_places.h"

#include "translator/debuginfo/search/lines.h"

struct line_summary {
	enum doubt doubt;
	bool is_in_part; /* which any number of copies may lead to */
	size_t copies, last_copy; /* that have the line; last_copy counts from 1 */
};

struct line_summaries {
	struct string_set files;
	struct dictionary by_line;
};

static enum doubt doubt_of_copies(struct compilation *cx, struct image *image,
				  const struct indexed_function *function,
				  const struct indexed_copy *copies)
{
	bool is_only_called = true;

	for (size_t i = 0; i < function->copy_count; i++)
		is_only_called &= copies[i].kind == COPY_CALLED;
	for (size_t i = 0; i < function->copy_count; i++) {
		if ((is_only_called ? function->was_inlined : copies[i].kind == COPY_INLINED) &&
		    copies[i].die && may_vanish(cx, image, copies[i].die))
			return DOUBT_VANISHED;
	}
	return DOUBT_NONE;
}

arrival_list *entries_of_function(struct compilation *cx, struct image *image,
				  const struct indexed_function *function,
				  const struct indexed_copy *copies)
{
	arrival_list *lists = NEW_ARRAY(cx, arrival_list, function->copy_count);
	enum doubt doubt = doubt_of_copies(cx, image, function, copies);

	for (size_t i = 0; i < function->copy_count; i++) {
		if (copies[i].kind == COPY_INLINED)
			lists[i] = find_entries(cx, image, copies[i].die, copies[i].entry);
		else
			PUSH(cx, lists[i], ((struct arrival){ .address = copies[i].entry }));
		FOR_EACH(entry, lists[i])
			doubt |= entry.doubt;
	}
	for (size_t i = 0; i < function->copy_count; i++) {
		for (size_t j = 0; j < lists[i].count; j++) {
			lists[i].items[j].line = function->line;
			lists[i].items[j].doubt = doubt;
		}
	}
	return lists;
}

/* Where a call of the function may have been lost, so may each of its lines. */
static enum doubt doubt_of_lost_copies(struct compilation *cx, struct image *image,
				       const struct indexed_function *function,
				       const struct indexed_copy *copies)
{
	enum doubt doubt = function->has_hidden_copy ? DOUBT_UNREADABLE : DOUBT_NONE;

	for (size_t i = 0; i < function->copy_count; i++) {
		arrival_list entries = { 0 };

		if (copies[i].kind == COPY_INLINED)
			entries = find_entries(cx, image, copies[i].die, copies[i].entry);
		FOR_EACH(entry, entries)
			doubt |= entry.doubt & (DOUBT_DROPPED | DOUBT_MERGED);
	}
	return doubt;
}

static bool starts_at(arrival_list lines, uint32_t line)
{
	return lines.count && lines.items->line == line && !lines.items->file;
}

/* A part's code starts with the declaration again. */
static arrival_list without_second_start(const struct indexed_function *function,
					 const struct indexed_copy *copy, arrival_list lines)
{
	if (copy->kind == COPY_PART && lines.count > 1 && starts_at(lines, function->line) &&
	    lines.items->address == copy->entry) {
		lines.items++;
		lines.capacity = --lines.count;
	}
	return lines;
}

/* An inlined copy runs the line of its declaration, so then a called one must too. */
static void add_declarations(struct compilation *cx, const struct indexed_function *function,
			     const struct indexed_copy *copies, arrival_list *lists)
{
	bool is_wanted = false;

	for (size_t i = 0; i < function->copy_count; i++)
		is_wanted |= copies[i].kind == COPY_INLINED && starts_at(lists[i], function->line);
	for (size_t i = 0; is_wanted && i < function->copy_count; i++) {
		arrival_list lines = { 0 };

		if (copies[i].kind != COPY_CALLED || starts_at(lists[i], function->line))
			continue;
		PUSH(cx, lines,
		     ((struct arrival){ .line = function->line, .address = copies[i].entry }));
		FOR_EACH(line, lists[i])
			PUSH(cx, lines, line);
		lists[i] = lines;
	}
}

static struct line_summary *summary_of(struct compilation *cx, struct line_summaries *summaries,
				       const struct arrival *line)
{
	uint64_t file = line->file ? 1 + string_set_add(cx, &summaries->files, line->file) : 0;
	uint64_t key = file << 32 | line->line;
	struct line_summary *summary = dictionary_get_number(&summaries->by_line, key);

	if (!summary) {
		summary = NEW(cx, struct line_summary);
		dictionary_put_number(cx, &summaries->by_line, key, summary);
	}
	return summary;
}

arrival_list *lines_of_function(struct compilation *cx, struct image *image,
				const struct indexed_function *function,
				const struct indexed_copy *copies)
{
	arrival_list *lists = NEW_ARRAY(cx, arrival_list, function->copy_count);
	enum doubt doubt = doubt_of_copies(cx, image, function, copies) |
			   doubt_of_lost_copies(cx, image, function, copies);
	struct line_summaries summaries = { 0 };
	size_t wholes = 0;

	for (size_t i = 0; i < function->copy_count; i++)
		lists[i] = without_second_start(function, &copies[i],
						find_all_lines(cx, image, copies[i].die));
	add_declarations(cx, function, copies, lists);
	for (size_t i = 0; i < function->copy_count; i++) {
		wholes += copies[i].kind != COPY_PART;
		FOR_EACH(line, lists[i]) {
			struct line_summary *summary = summary_of(cx, &summaries, &line);

			summary->doubt |= line.doubt;
			summary->is_in_part |= copies[i].kind == COPY_PART;
			summary->copies += summary->last_copy != i + 1;
			summary->last_copy = i + 1;
		}
	}
	for (size_t i = 0; i < function->copy_count; i++) {
		for (struct arrival *line = lists[i].items; line < lists[i].items + lists[i].count;
		     line++) {
			const struct line_summary *summary = summary_of(cx, &summaries, line);

			line->doubt = doubt | summary->doubt |
				      (summary->copies < wholes && !summary->is_in_part ?
					       DOUBT_DROPPED :
					       DOUBT_NONE);
		}
	}
	return lists;
}
