// SPDX-License-Identifier: GPL-2.0-or-later
/* The rows of a function's line table, and the spans that they divide its code into. */
#include "translator/debuginfo/index/included_lines.h"
#include "translator/debuginfo/map/map_builder.h"

size_t first_row_at(const struct map_builder *builder, uint64_t address)
{
	return first_row_from(builder->rows, address - builder->bias);
}

struct source_position position_of_row(const struct line_row *row)
{
	int column = 0;

	dwarf_linecol(row->details, &column);
	return (struct source_position){ row->line, (uint32_t)column };
}

bool row_may_be_from(const struct line_row *row, const struct code_copy *copy)
{
	return row->line && row->line >= copy->source->declaration.line &&
	       is_same_file(dwarf_linesrc(row->details, NULL, NULL), copy->source->file);
}

bool row_is_statement(const struct line_row *row)
{
	bool is_set = false;

	dwarf_linebeginstatement(row->details, &is_set);
	return is_set && row->line;
}

static void note_call(struct code_map *map, const struct code_span *span)
{
	if (span->last->target && !span->position.line &&
	    (span->last->kind == INSTRUCTION_CALL || is_tail_call(map, span->last)))
		dictionary_put_number(map->cx, &map->placeless_callees, span->last->target, map);
}

static void add_empty_span(struct map_builder *builder, const struct line_row *row,
			   struct code_span span)
{
	span.position = position_of_row(row);
	if (!builder->has_markers && row_is_statement(row) && row_may_be_from(row, span.copy))
		PUSH(builder->cx, builder->map->empty_spans, span);
}

/* gcc lets all of a function's computed gotos share one jump, and gives that no row of its own. */
static bool is_shared_goto(const struct block *block)
{
	return block->first == block->last && block->predecessors.count > 1 &&
	       !block->last->target &&
	       (block->last->kind == INSTRUCTION_JUMP || block->last->kind == INSTRUCTION_SWITCH);
}

static void add_spans(struct map_builder *builder, struct block *block)
{
	size_t next = first_row_at(builder, block->first->address);
	struct code_map *map = builder->map;
	struct code_span *span = NULL;

	for (const struct instruction *each = block->first; each <= block->last; each++) {
		struct code_copy *copy = builder->owners[each - map->graph->instructions.items];
		struct source_position position = { 0 };
		size_t before = next;

		while (next < builder->rows.count &&
		       builder->rows.items[next].address + builder->bias <= each->address)
			next++;
		for (size_t i = before; i + 1 < next; i++)
			add_empty_span(builder, &builder->rows.items[i],
				       (struct code_span){ .first = each,
							   .last = each,
							   .block = block,
							   .copy = copy });
		if (span && next == before && span->copy == copy) {
			span->last = each;
			note_call(map, span);
			continue;
		}
		if (next && row_may_be_from(&builder->rows.items[next - 1], copy) &&
		    (next != before || !is_shared_goto(block)))
			position = position_of_row(&builder->rows.items[next - 1]);
		/* A row that started in other code may be that code's. */
		if (next != before)
			copy->source->last_line = MAX(copy->source->last_line, position.line);
		PUSH(&builder->scratch, map->spans,
		     ((struct code_span){ .first = each,
					  .last = each,
					  .block = block,
					  .copy = copy,
					  .position = position,
					  .starts_row = next != before }));
		span = &map->spans.items[map->spans.count - 1];
		note_call(map, span);
	}
}

void read_spans(struct map_builder *builder)
{
	struct code_map *map = builder->map;

	for (size_t i = 0; i < map->graph->blocks.count; i++) {
		add_spans(builder, &map->graph->blocks.items[i]);
		map->first_span[i + 1] = map->spans.count;
	}
	KEEP(builder->cx, map->spans);
}
