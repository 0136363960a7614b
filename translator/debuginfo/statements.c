// SPDX-License-Identifier: GPL-2.0-or-later
/* See statements.h. */
#include "translator/debuginfo/statements.h"

size_t first_after(const struct source_function *source, struct source_position position)
{
	size_t low = 0, high = source->markers.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_positions(source->markers.items[middle]->position, position) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct source_position statement_at(const struct source_function *source,
				    struct source_position position)
{
	size_t after = first_after(source, position);

	return after ? source->markers.items[after - 1]->position : position;
}

uint32_t indentation(const struct source_function *source, struct source_position statement)
{
	size_t first = first_after(source, (struct source_position){ statement.line });

	if (!compare_positions(statement, source->declaration))
		return 0;
	while (first < source->markers.count && source->markers.items[first]->is_entry)
		first++;
	return first < source->markers.count ?
		       MIN(source->markers.items[first]->position.column, statement.column) :
		       statement.column;
}
