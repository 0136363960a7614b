// SPDX-License-Identifier: GPL-2.0-or-later
/* Infers how statements nest from the positions of their markers. */
#include "translator/debuginfo/map/statements.h"
#include "runtime/shared/search.h"

size_t first_after(const struct source_function *source, struct source_position position)
{
	return TL_PARTITION_POINT(i, source->markers.count,
				  compare_positions(source->markers.items[i]->position, position) <=
					  0);
}

struct source_position statement_at(const struct source_function *source,
				    struct source_position position)
{
	size_t after = first_after(source, position);

	return after ? source->markers.items[after - 1]->position : position;
}

uint32_t indentation(const struct source_function *source, struct source_position statement)
{
	size_t first = first_after(source, (struct source_position){ .line = statement.line });

	if (!compare_positions(statement, source->declaration))
		return 0;
	while (first < source->markers.count && source->markers.items[first]->is_entry)
		first++;
	return first < source->markers.count ?
		       MIN(source->markers.items[first]->position.column, statement.column) :
		       statement.column;
}

bool has_several_statements(const struct source_function *source, uint32_t line)
{
	struct source_position last =
		statement_at(source, (struct source_position){ line, UINT32_MAX });

	return line > source->opening_line && last.line == line &&
	       last.column > indentation(source, last);
}

bool is_openmp_body(const struct source_function *source, uint32_t line)
{
	return line == source->last_line && strstr(source->name, "._omp_fn.") &&
	       !has_several_statements(source, line);
}

/* The first marker of the next line that has a statement, from @number on. */
static size_t next_line(const struct source_function *source, size_t number, uint32_t line)
{
	while (number < source->markers.count &&
	       (source->markers.items[number]->position.line <= line ||
		source->markers.items[number]->is_entry))
		number++;
	return number;
}

/* The least by which a line is deeper than the one before it. */
static uint32_t indentation_step(const struct source_function *source)
{
	struct source_position last = { source->opening_line, UINT32_MAX };
	uint32_t step = UINT32_MAX;

	for (size_t i = 0; (i = next_line(source, i, last.line)) < source->markers.count;) {
		struct source_position line = source->markers.items[i]->position;

		if (line.column > last.column)
			step = MIN(step, line.column - last.column);
		last = line;
	}
	return step;
}

void align_statements(struct source_function *source)
{
	uint32_t step = indentation_step(source), line = source->opening_line, last = 0;
	struct marker **markers = source->markers.items;

	for (size_t i = 0;
	     step < UINT32_MAX && (i = next_line(source, i, line)) < source->markers.count;) {
		size_t next = next_line(source, i, markers[i]->position.line);
		uint32_t column = markers[i]->position.column;
		uint32_t body = next < source->markers.count ? markers[next]->position.column : 0;
		bool is_regular = !last || (column <= last + step && column % step == last % step);

		line = markers[i]->position.line;
		last = is_regular || body <= step || body - step > column ? column : body - step;
		for (; i < next && markers[i]->position.line == line; i++) {
			markers[i]->position.column -= column - last;
			markers[i]->is_aligned = column != last;
		}
	}
}
