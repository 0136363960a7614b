// SPDX-License-Identifier: GPL-2.0-or-later
/* See code_map.h. */
#include "translator/debuginfo/code_map.h"

#include "common/code/line_rows.h"
#include "translator/debuginfo/index.h"

#define DEEPEST_SCOPE 1000

/* The copies that have a range with an end at an address. */
typedef VECTOR(struct code_copy *) copy_list;

struct map_builder {
	struct compilation *cx;
	struct image *image;
	struct code_map *map;
	Dwarf_Addr bias;
	struct line_rows rows;
	struct dictionary sources; /* by file and position */
	struct dictionary bounds; /* a copy_list for each address */
	struct code_copy **owners; /* by instruction */
};

bool has_line(line_set lines, uint32_t line)
{
	FOR_EACH(each, lines) {
		if (each == line)
			return true;
	}
	return false;
}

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

bool is_call_or_trap(const struct code_map *map, const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_CALL || instruction->kind == INSTRUCTION_TRAP ||
	       (instruction->kind == INSTRUCTION_JUMP &&
		!block_at(map->graph, instruction->address)->successors.count);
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

static uint32_t number_in(Dwarf_Attribute *attribute)
{
	Dwarf_Word number = 0;

	dwarf_formudata(attribute, &number);
	return (uint32_t)number;
}

static struct source_function *source_of(struct map_builder *builder, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;
	struct source_function found = {
		declaring_file(die, &unit) ?: "",
		{ number_in(dwarf_attr_integrate(die, DW_AT_decl_line, &attribute)),
		  number_in(dwarf_attr_integrate(die, DW_AT_decl_column, &attribute)) },
	}, *source;
	const char *key = arena_printf(builder->cx, "%p %u %u", (const void *)found.file,
				       found.declaration.line, found.declaration.column);

	source = dictionary_get(&builder->sources, key);
	if (source)
		return source;
	source = NEW(builder->cx, struct source_function);
	*source = found;
	source->opening_line = found.declaration.line;
	dictionary_put(builder->cx, &builder->sources, key, source);
	return source;
}

static int compare_ranges(const void *a, const void *b)
{
	return compare_addresses(&((const struct code_range *)a)->start,
				 &((const struct code_range *)b)->start);
}

static void note_bound(struct map_builder *builder, uint64_t address, struct code_copy *copy)
{
	copy_list *copies = dictionary_get_number(&builder->bounds, address);

	if (!copies) {
		copies = NEW(builder->cx, copy_list);
		dictionary_put_number(builder->cx, &builder->bounds, address, copies);
	}
	if (!copies->count || copies->items[copies->count - 1] != copy)
		PUSH(builder->cx, *copies, copy);
}

static struct code_copy *add_copy(struct map_builder *builder, Dwarf_Die *die,
				  struct code_copy *caller)
{
	struct code_copy *copy = NEW(builder->cx, struct code_copy);
	Dwarf_Addr base, start, end;
	Dwarf_Attribute attribute;

	*copy = (struct code_copy){
		*die,
		die_reference(builder->image, die),
		source_of(builder, die),
		caller,
		caller ? caller->depth + 1 : 0,
		{ number_in(dwarf_attr(die, DW_AT_call_line, &attribute)),
		  number_in(dwarf_attr(die, DW_AT_call_column, &attribute)) },
	};
	copy->is_part = caller && caller->source == copy->source &&
			(!copy->call.line || copy->call.line == copy->source->declaration.line);
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		if (start > end || start + builder->bias <= 1)
			continue;
		PUSH(builder->cx, copy->ranges,
		     ((struct code_range){ start + builder->bias, end + builder->bias }));
		note_bound(builder, start + builder->bias, copy);
		note_bound(builder, end + builder->bias, copy);
	}
	SORT(copy->ranges, compare_ranges);
	if (caller && !dwarf_formaddr(dwarf_attr(die, DW_AT_entry_pc, &attribute), &start)) {
		copy->marked_entry = start + builder->bias;
		note_bound(builder, copy->marked_entry, copy);
	}
	if (caller)
		caller->source->last_line = MAX(caller->source->last_line, copy->call.line);
	PUSH(builder->cx, builder->map->copies, copy);
	dictionary_put_number(builder->cx, &builder->map->by_reference, copy->reference, copy);
	return copy;
}

static void add_copies_in(struct map_builder *builder, Dwarf_Die *scope, struct code_copy *caller,
			  unsigned int room)
{
	Dwarf_Die die;
	int line;

	for (int end = !room || dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
			add_copies_in(builder, &die, add_copy(builder, &die, caller), room - 1);
		else if (dwarf_tag(&die) == DW_TAG_lexical_block)
			add_copies_in(builder, &die, caller, room - 1);
		else if (dwarf_tag(&die) == DW_TAG_label && !dwarf_decl_line(&die, &line))
			PUSH(builder->cx, caller->source->labels, (uint32_t)line);
	}
}

static void find_owners(struct map_builder *builder)
{
	const struct flow_graph *graph = builder->map->graph;
	const struct instruction *first = graph->instructions.items;
	const struct instruction *end = first + graph->instructions.count;

	FOR_EACH(copy, builder->map->copies) {
		FOR_EACH(range, copy->ranges) {
			const struct block *block = block_at(graph, range.start);

			for (const struct instruction *each = block ? block->first : end;
			     each < end && each->address < range.end; each++) {
				if (each->address >= range.start)
					builder->owners[each - first] = copy;
			}
		}
	}
}

static size_t first_row_at(const struct map_builder *builder, uint64_t address)
{
	size_t low = 0, high = builder->rows.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (builder->rows.items[middle].address + builder->bias < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Under LTO, the declaration and the code are in different units, which may spell a path apart. */
static bool is_same_file(const char *a, const char *b)
{
	return a == b ||
	       (a && (ends_with(a, b) || ends_with(b, a)) && streq(lbasename(a), lbasename(b)));
}

static struct source_position position_of(const struct line_row *row)
{
	int column = 0;

	dwarf_linecol(row->details, &column);
	return (struct source_position){ row->line, (uint32_t)column };
}

static bool may_be_from(const struct line_row *row, const struct code_copy *copy)
{
	return row->line && row->line >= copy->source->declaration.line &&
	       is_same_file(dwarf_linesrc(row->details, NULL, NULL), copy->source->file);
}

static bool is_statement(const struct line_row *row)
{
	bool is_set = false;

	dwarf_linebeginstatement(row->details, &is_set);
	return is_set && row->line;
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
		if (span && next == before && span->copy == copy) {
			span->last = each;
			continue;
		}
		if (next && may_be_from(&builder->rows.items[next - 1], copy))
			position = position_of(&builder->rows.items[next - 1]);
		/* A row that started in other code may be that code's. */
		if (next != before)
			copy->source->last_line = MAX(copy->source->last_line, position.line);
		PUSH(builder->cx, map->spans,
		     ((struct code_span){ each, each, block, copy, position }));
		span = &map->spans.items[map->spans.count - 1];
	}
}

/* The choice of a copy for each of the markers at one address, in turn. */
struct marker_reader {
	struct map_builder *builder;
	uint64_t address;
	struct code_copy *before, *after; /* have the instructions on either side */
	copy_list candidates;
	size_t first; /* of the markers here */
};

static bool has_entered(const struct marker_reader *reader, const struct code_copy *copy)
{
	const struct code_map *map = reader->builder->map;

	for (size_t i = reader->first; i < map->markers.count; i++) {
		if (map->markers.items[i].is_entry && map->markers.items[i].copy == copy)
			return true;
	}
	return false;
}

/* Among the copies of one function. Higher is likelier. */
static int rank_copy(const struct marker_reader *reader, const struct code_copy *copy,
		     bool is_entry)
{
	const struct code_map *map = reader->builder->map;
	const struct code_copy *last = map->markers.count > reader->first ?
					       map->markers.items[map->markers.count - 1].copy :
					       reader->before;
	bool is_marked_here = copy->marked_entry == reader->address;

	if (!is_entry)
		return 4 * copy_is_in(last, copy) +
		       2 * (has_entered(reader, copy) == is_marked_here) +
		       copy_is_in(reader->after, copy);
	if (has_entered(reader, copy))
		return 0;
	return 1 + 8 * is_marked_here + 4 * copy_is_in(last, copy->caller) +
	       2 * !copy_is_in(last, copy) + copy_is_in(reader->after, copy);
}

static bool is_declaration(const struct line_row *row, const struct code_copy *copy)
{
	return copy->caller && !compare_positions(position_of(row), copy->source->declaration);
}

/* Functions nest, so the last to be declared before the row has it only if its code gets so far. */
static bool is_better_source(const struct line_row *row, const struct code_copy *copy,
			     const struct code_copy *other)
{
	const struct source_function *a = copy->source, *b = other->source;
	bool starts_later = compare_positions(a->declaration, b->declaration) > 0;

	if (is_declaration(row, copy) != is_declaration(row, other))
		return is_declaration(row, copy);
	if ((row->line <= a->last_line) != (row->line <= b->last_line))
		return row->line <= a->last_line;
	return starts_later;
}

static struct code_copy *copy_of_marker(const struct marker_reader *reader,
					const struct line_row *row)
{
	struct code_copy *best = NULL;

	FOR_EACH(copy, reader->candidates) {
		bool is_entry = is_declaration(row, copy);
		int lead;

		if (!may_be_from(row, copy))
			continue;
		if (!best || best->source != copy->source ||
		    is_declaration(row, best) != is_entry) {
			best = !best || is_better_source(row, copy, best) ? copy : best;
			continue;
		}
		lead = rank_copy(reader, copy, is_entry) - rank_copy(reader, best, is_entry);
		if (lead > 0 || (!lead && !is_entry && copy->depth > best->depth))
			best = copy;
	}
	return best;
}

static void find_candidates(struct marker_reader *reader)
{
	const copy_list *bounded = dictionary_get_number(&reader->builder->bounds, reader->address);

	reader->candidates.count = 0;
	for (size_t i = 0; bounded && i < bounded->count; i++)
		PUSH(reader->builder->cx, reader->candidates, bounded->items[i]);
	for (struct code_copy *copy = reader->after; copy; copy = copy->caller)
		PUSH(reader->builder->cx, reader->candidates, copy);
}

static void add_markers(struct marker_reader *reader, struct block *block)
{
	struct map_builder *builder = reader->builder;
	struct code_map *map = builder->map;
	const struct instruction *at = block->first;

	for (size_t i = first_row_at(builder, at->address); i < builder->rows.count; i++) {
		const struct line_row *row = &builder->rows.items[i];
		uint64_t address = row->address + builder->bias;
		struct code_copy *copy;

		while (at < block->last && at->address < address)
			at++;
		if (address > at->address)
			return;
		if (address != at->address || !is_statement(row))
			continue;
		if (address != reader->address) {
			size_t number = (size_t)(at - map->graph->instructions.items);

			*reader = (struct marker_reader){ builder,
							  address,
							  builder->owners[number - !!number],
							  builder->owners[number],
							  reader->candidates,
							  map->markers.count };
			find_candidates(reader);
		}
		copy = copy_of_marker(reader, row);
		if (copy)
			PUSH(builder->cx, map->markers,
			     ((struct marker){ address, block, copy, position_of(row),
					       is_declaration(row, copy) }));
	}
}

static int compare_in_text(const void *left, const void *right)
{
	const struct marker *a = *(struct marker *const *)left, *b = *(struct marker *const *)right;

	return compare_positions(a->position, b->position) ?: COMPARE(a, b);
}

/* All that a macro defines has one position, and then only DWARF's entry is known to be one. */
static void settle_entries(struct code_copy *copy)
{
	bool has_entry = false;

	for (size_t i = 0; i < copy->markers.count; i++) {
		struct marker *marker = copy->markers.items[i];

		marker->is_entry &= !has_entry && marker->address == copy->marked_entry;
		has_entry |= marker->is_entry;
	}
}

/* Its markers then have one position, and two of one copy come straight after one another. */
static bool is_from_macro(const struct source_function *source)
{
	bool has_pair = false;

	FOR_EACH(marker, source->markers) {
		if (compare_positions(marker->position, source->declaration))
			return false;
		has_pair |= marker_index && source->markers.items[marker_index - 1] + 1 == marker &&
			    marker[-1].copy == marker->copy &&
			    marker[-1].address == marker->address;
	}
	return has_pair;
}

static void list_markers(struct code_map *map)
{
	for (struct marker *marker = map->markers.items;
	     marker < map->markers.items + map->markers.count; marker++) {
		struct source_function *source = marker->copy->source;

		PUSH(map->cx, marker->copy->markers, marker);
		PUSH(map->cx, source->markers, marker);
		if (!marker->copy->caller && marker->address == map->graph->entry->first->address &&
		    marker->copy->markers.count == 1)
			source->opening_line = marker->position.line;
		else
			source->has_statements |= !marker->is_entry;
	}
	FOR_EACH(copy, map->copies) {
		if (copy->markers.count && copy->source->markers.items[0] == copy->markers.items[0])
			SORT(copy->source->markers, compare_in_text);
	}
	FOR_EACH(copy, map->copies) {
		if (is_from_macro(copy->source))
			settle_entries(copy);
	}
}

static struct line_rows rows_of_unit(struct compilation *cx, struct image *image, Dwarf_Die *unit)
{
	struct line_rows *rows = dictionary_get_at(&image->line_rows, unit->addr);

	if (!rows) {
		rows = NEW(cx, struct line_rows);
		*rows = live_line_rows(unit);
		compilation_defer(cx, free, rows->items);
		dictionary_put_at(cx, &image->line_rows, unit->addr, rows);
	}
	return *rows;
}

static bool is_from_gcc(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;

	return starts_with(dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute)) ?: "",
			   "GNU ");
}

/* clang describes calls only when it optimises. Rust and Go are taken always to. */
static bool shows_optimisation(Dwarf_Die *function)
{
	return dwarf_hasattr(function, DW_AT_call_all_calls) ||
	       dwarf_hasattr(function, DW_AT_GNU_all_call_sites) ||
	       die_language(function) == DW_LANG_Rust || die_language(function) == DW_LANG_Go;
}

/* A marker has a row of its own, before that of the instruction. */
static bool has_markers(const struct map_builder *builder)
{
	const struct line_row *rows = builder->rows.items;

	for (size_t i = 1; i < builder->rows.count; i++) {
		if (rows[i].line && rows[i].address == rows[i - 1].address &&
		    is_statement(&rows[i - 1]) && !is_statement(&rows[i]) &&
		    compare_positions(position_of(&rows[i]), position_of(&rows[i - 1])))
			return true;
	}
	return false;
}

static void read_rows(struct map_builder *builder, bool with_markers)
{
	struct code_map *map = builder->map;
	size_t count = map->graph->blocks.count;
	struct marker_reader reader = { builder };

	map->first_span = NEW_ARRAY(builder->cx, size_t, count + 1);
	map->first_marker = NEW_ARRAY(builder->cx, size_t, count + 1);
	for (size_t i = 0; i < count; i++) {
		add_spans(builder, &map->graph->blocks.items[i]);
		map->first_span[i + 1] = map->spans.count;
	}
	for (size_t i = 0; with_markers && i < count; i++) {
		add_markers(&reader, &map->graph->blocks.items[i]);
		map->first_marker[i + 1] = map->markers.count;
	}
	list_markers(map);
	find_edge_markers(map);
	doubt_markers(map);
}

/* Its graph is NULL if the code cannot be followed. */
static struct code_map *make_map(struct compilation *cx, struct image *image, Dwarf_Die *function)
{
	struct code_map *map = NEW(cx, struct code_map);
	struct map_builder builder = { cx, image, map };
	struct code_copy *whole;
	bool with_markers;
	Dwarf_Addr entry;
	Dwarf_Die unit;

	*map = (struct code_map){ cx, image_code(cx, image) };
	image_dwarf(image, &builder.bias);
	whole = add_copy(&builder, function, NULL);
	if (die_entry(function, &entry) && dwarf_diecu(function, &unit, NULL, NULL))
		map->graph = build_flow_graph(cx, image, whole->ranges, entry + builder.bias);
	if (!map->graph)
		return map;
	add_copies_in(&builder, function, whole, DEEPEST_SCOPE);
	builder.rows = rows_of_unit(cx, image, &unit);
	builder.owners = xcalloc(map->graph->instructions.count, sizeof(struct code_copy *));
	find_owners(&builder);
	with_markers = is_from_gcc(&unit) && has_markers(&builder);
	map->is_optimised = is_from_gcc(&unit) ? with_markers : shows_optimisation(function);
	read_rows(&builder, with_markers);
	free(builder.owners);
	return map;
}

struct code_copy *find_code_copy(struct compilation *cx, struct image *image, uint64_t reference,
				 struct code_map **map)
{
	die_list scopes = { 0 };
	Dwarf_Die function;

	if (!image_die(image, reference, &function))
		return NULL;
	if (dwarf_tag(&function) != DW_TAG_subprogram)
		scopes = die_ancestors(cx, image, &function);
	while (scopes.count && dwarf_tag(&function) != DW_TAG_subprogram)
		function = scopes.items[--scopes.count];
	*map = dictionary_get_at(&image->code_maps, function.addr);
	if (!*map) {
		*map = make_map(cx, image, &function);
		dictionary_put_at(cx, &image->code_maps, function.addr, *map);
	}
	return (*map)->graph ? dictionary_get_number(&(*map)->by_reference, reference) : NULL;
}
