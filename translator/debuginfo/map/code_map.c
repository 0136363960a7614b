// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds a function's code map, and answers questions about it. */
#include "translator/debuginfo/map/code_map.h"

#include "translator/debuginfo/code/branches.h"
#include "translator/debuginfo/index/declarations.h"
#include "translator/debuginfo/index/included_lines.h"
#include "translator/debuginfo/map/map_builder.h"

bool copy_is_in(const struct code_copy *copy, const struct code_copy *outer)
{
	while (copy->depth > outer->depth)
		copy = copy->caller;
	return copy == outer;
}

struct source_position position_within(const struct code_copy *copy,
				       struct source_position position,
				       const struct code_copy *outer)
{
	for (; copy != outer; copy = copy->caller)
		position = copy->is_part ? position : copy->call;
	return position;
}

uint32_t line_within(const struct code_span *span, const struct code_copy *copy)
{
	return copy_is_in(span->copy, copy) ?
		       position_within(span->copy, span->position, copy).line :
		       0;
}

size_t position_of_start(const struct code_map *map, const struct code_span *span,
			 const struct code_copy *copy, bool is_line)
{
	size_t position = 0;

	for_each_marker(marker, map, span->block) {
		if (marker->address <= span->first->address)
			position = marker_position(map, marker);
	}
	return position + MIN(2 * copy->depth + is_line, POSITIONS_PER_MARKER - 2);
}

span_list spans_within(const struct code_map *map, const struct code_copy *copy)
{
	span_list spans = { 0 };

	FOR_EACH(range, copy->ranges) {
		const struct block *block = block_at(map->graph, range.start);
		size_t first = block ? map->first_span[block_number(map->graph, block)] : SIZE_MAX;

		for (size_t i = first;
		     i < map->spans.count && map->spans.items[i].first->address < range.end; i++) {
			if (map->spans.items[i].first->address >= range.start &&
			    copy_is_in(map->spans.items[i].copy, copy))
				PUSH(map->cx, spans, &map->spans.items[i]);
		}
	}
	return spans;
}

/* The return thunk stands for a ret. */
bool is_tail_call(const struct code_map *map, const struct instruction *instruction)
{
	if (instruction->kind != INSTRUCTION_JUMP)
		return false;
	if (!instruction->target)
		return !block_at(map->graph, instruction->address)->successors.count;
	return !block_at(map->graph, instruction->target) &&
	       !is_return_thunk(callee_name(map->cx, map->image, instruction));
}

uint64_t end_of_calls(const struct code_map *map, const struct code_span *span)
{
	for (const struct instruction *each = span->last; each >= span->first; each--) {
		if (each->kind == INSTRUCTION_CALL || is_tail_call(map, each))
			return each->end;
	}
	return 0;
}

bool is_call_or_trap(const struct code_map *map, const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_CALL || instruction->kind == INSTRUCTION_TRAP ||
	       is_tail_call(map, instruction);
}

static bool is_test(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_SWITCH ||
	       (instruction->kind == INSTRUCTION_JUMP &&
		(instruction->exit.condition != TL_ALWAYS || !instruction->target));
}

const struct instruction *effect_in(const struct code_map *map, const struct code_span *span)
{
	for (const struct instruction *each = span->first; each <= span->last; each++) {
		if (is_call_or_trap(map, each) || is_test(each) ||
		    effects_of_instruction(map->code, each->address).writes_memory)
			return each;
	}
	return NULL;
}

/* gcc records its options, of which the last counts. */
static bool has_optimising_option(const char *producer)
{
	const char *last = NULL;

	for (const char *at = producer; (at = strstr(at, " -O")); at++)
		last = at;
	return last && !starts_with(last, " -O0");
}

/* At -g1 there are none, though many rows share addresses. Any later level overrides that. */
static bool forbids_markers(const char *producer)
{
	bool is_minimal = false;

	for (const char *at = producer; (at = strstr(at, " -g")); at++) {
		const char *level = at + strlen(starts_with(at, " -ggdb") ? " -ggdb" : " -g");

		if (strchr(" 123", *level))
			is_minimal = *level == '1';
	}
	return is_minimal || strstr(producer, " -gno-statement-frontiers");
}

/*
 * clang describes calls only when it optimises. Rust and Go are taken always to, and so is a
 * function that has no DIE.
 */
static bool shows_optimisation(Dwarf_Die *function)
{
	return dwarf_tag(function) != DW_TAG_subprogram ||
	       dwarf_hasattr(function, DW_AT_call_all_calls) ||
	       dwarf_hasattr(function, DW_AT_GNU_all_call_sites) ||
	       die_language(function) == DW_LANG_Rust || die_language(function) == DW_LANG_Go;
}

/*
 * A marker's row often shares its address with the next. Under LTO, where gcc may write no markers,
 * a few other rows do.
 */
static bool has_markers(const struct line_row *rows, size_t count, const char *producer)
{
	size_t statements = 0, empty = 0;

	for (size_t i = 1; i < count; i++) {
		bool is_statement = row_is_statement(&rows[i - 1]);

		statements += is_statement;
		empty += is_statement && rows[i].line && rows[i].address == rows[i - 1].address;
	}
	return 2 * empty > statements ||
	       (empty && has_optimising_option(producer) && !starts_with(producer, "GNU GIMPLE"));
}

struct unit_lines {
	struct line_rows rows;
	bool is_from_gcc, is_optimised, has_markers; /* the last two are only for gcc */
};

static const struct unit_lines *lines_of_unit(struct compilation *cx, struct image *image,
					      Dwarf_Die *unit)
{
	struct unit_lines *lines = dictionary_get_at(&image->line_rows, unit->addr);

	if (lines)
		return lines;
	lines = NEW(cx, struct unit_lines);
	*lines = (struct unit_lines){ .rows = live_line_rows(unit),
				      .is_from_gcc = starts_with(producer_of(unit), "GNU ") };
	lines->has_markers = lines->is_from_gcc && !forbids_markers(producer_of(unit)) &&
			     has_markers(lines->rows.items, lines->rows.count, producer_of(unit));
	lines->is_optimised = lines->has_markers || has_optimising_option(producer_of(unit));
	compilation_defer(cx, free, lines->rows.items);
	dictionary_put_at(cx, &image->line_rows, unit->addr, lines);
	return lines;
}

static void fill_map(struct map_builder *builder, struct code_copy *whole, Dwarf_Die *unit,
		     uint64_t entry)
{
	struct code_map *map = builder->map;
	const struct unit_lines *lines;

	map->graph = build_flow_graph(builder->cx, builder->image, whole->ranges, entry);
	if (!map->graph)
		return;
	map->first_span = NEW_ARRAY(builder->cx, size_t, map->graph->blocks.count + 1);
	map->first_marker = NEW_ARRAY(builder->cx, size_t, map->graph->blocks.count + 1);
	add_inlined_copies(builder, whole);
	lines = lines_of_unit(builder->cx, builder->image, unit);
	builder->rows = lines->rows;
	builder->has_markers = lines->has_markers;
	map->is_optimised = lines->is_from_gcc ? lines->is_optimised :
						 shows_optimisation(&whole->die);
	read_spans(builder);
	if (lines->has_markers)
		read_markers(builder);
	if (can_include_lines(unit))
		read_included_lines(builder, unit);
}

static void map_die(struct map_builder *builder, Dwarf_Die *function)
{
	struct code_copy *whole = add_whole_copy(builder, function);
	Dwarf_Addr entry;
	Dwarf_Die unit;

	if (function_entry(builder->image, function, &entry) &&
	    dwarf_diecu(function, &unit, NULL, NULL))
		fill_map(builder, whole, &unit, entry + builder->bias);
}

static void map_symbol(struct map_builder *builder, const struct symbol *symbol)
{
	Dwarf_Die unit;

	if (unit_at_address(builder->image, symbol->address - builder->bias, &unit))
		fill_map(builder, add_undescribed_copy(builder, &unit, symbol), &unit,
			 symbol->address);
}

/* It takes one of @function and @symbol. Its graph is NULL if the code cannot be followed. */
static struct code_map *make_map(struct compilation *cx, struct image *image, Dwarf_Die *function,
				 const struct symbol *symbol)
{
	struct map_builder builder = { .cx = cx, .image = image, .map = NEW(cx, struct code_map) };

	*builder.map = (struct code_map){ .cx = cx, .image = image, .code = image_code(cx, image) };
	image_dwarf(image, &builder.bias);
	compilation_init(&builder.scratch, cx->options);
	if (symbol)
		map_symbol(&builder, symbol);
	else
		map_die(&builder, function);
	compilation_deinit(&builder.scratch);
	return builder.map;
}

struct code_copy *find_code_copy(struct compilation *cx, struct image *image, uint64_t reference,
				 struct code_map **map)
{
	uint64_t entry = entry_of_reference(reference);
	const struct symbol *symbol = entry ? function_symbol_at(cx, image, entry) : NULL;
	die_list scopes = { 0 };
	Dwarf_Die function;
	const void *key;

	if (!symbol && !image_die(image, reference, &function))
		return NULL;
	if (!symbol && dwarf_tag(&function) != DW_TAG_subprogram)
		scopes = die_ancestors(cx, image, &function);
	while (scopes.count && dwarf_tag(&function) != DW_TAG_subprogram)
		function = scopes.items[--scopes.count];
	key = symbol ? (const void *)symbol->name : function.addr;
	*map = dictionary_get_at(&image->code_maps, key);
	if (!*map) {
		*map = make_map(cx, image, &function, symbol);
		dictionary_put_at(cx, &image->code_maps, key, *map);
	}
	return (*map)->graph ? dictionary_get_number(&(*map)->by_reference, reference) : NULL;
}
