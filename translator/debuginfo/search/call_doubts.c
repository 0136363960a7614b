// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks for signs that a function's calls differ from those in the source. */
#include "translator/debuginfo/search/call_doubts.h"

#include "common/code/listing.h"
#include "common/demangle.h"
#include "translator/debuginfo/map/statements.h"
#include "translator/debuginfo/search/lines.h"

/* Whether a jump leads back to before its first call. One at the entry itself is ftrace's. */
static bool starts_with_loop(struct compilation *cx, struct image *image, uint64_t entry)
{
	const struct symbol *symbol = function_symbol_at(cx, image, entry);
	const struct code_file *code = image_code(cx, image);
	struct instruction each = { .end = entry };
	uint64_t first_call = 0;

	while (symbol && each.end < symbol->address + symbol->size &&
	       decode_instruction(code, each.end, &each)) {
		if (each.kind == INSTRUCTION_JUMP && each.target >= entry &&
		    each.target <= (first_call ?: each.address))
			return true;
		if (!first_call && each.address != entry && each.kind == INSTRUCTION_CALL)
			first_call = each.address;
	}
	return false;
}

/* NULL if it is in no loop. */
static const struct loop *outermost_loop(const struct block *block)
{
	const struct loop *loop = block->loop;

	while (loop && loop->outer)
		loop = loop->outer;
	return loop;
}

/* A variable that is declared in a loop's body is in a block, and not in the function itself. */
static bool declares_variable_at(Dwarf_Die *function, uint32_t line)
{
	Dwarf_Die die;

	for (int end = dwarf_child(function, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_variable &&
		    die_number(&die, DW_AT_decl_line, 0) == line)
			return true;
	}
	return false;
}

static bool calls_itself(const struct code_map *map, const struct code_span *span)
{
	for (const struct instruction *each = span->first; each <= span->last; each++) {
		if (each->kind == INSTRUCTION_CALL &&
		    each->target == map->graph->entry->first->address)
			return true;
	}
	return false;
}

/*
 * Without markers, the loop may have the very instructions of a while loop. It is taken for
 * recursion if it holds the function's first line, and either a call of the function or the
 * declaration of one of the function's own variables.
 */
static bool spans_show_recursion(const struct code_map *map, struct code_copy *copy)
{
	const struct loop *loop = NULL;
	uint32_t first = UINT32_MAX;

	FOR_EACH(span, map->spans) {
		uint32_t line = line_within(&span, copy);

		if (!line || line > first || span.block->is_exceptional || !effect_in(map, &span))
			continue;
		if (line < first)
			loop = NULL;
		if (span.copy == copy && span.block->loop)
			loop = outermost_loop(span.block);
		first = line;
	}
	for (size_t i = 0; loop && i < loop->blocks.count; i++) {
		for_each_span(span, map, loop->blocks.items[i]) {
			uint32_t line = span->copy == copy ? span->position.line : 0;

			if (line && (calls_itself(map, span) ||
				     (line <= first && line > copy->source->declaration.line &&
				      declares_variable_at(&copy->die, line))))
				return true;
		}
	}
	return false;
}

/* NULL if its marker is lost, as shown by a later one that is further out. */
static const struct marker *first_statement(const struct source_function *source)
{
	size_t number =
		first_after(source, (struct source_position){ .line = source->opening_line + 1 });
	struct marker *const *markers = source->markers.items;

	for (size_t i = number; i < source->markers.count; i++) {
		if (markers[i]->position.column < markers[number]->position.column)
			return NULL;
	}
	return number < source->markers.count ? markers[number] : NULL;
}

/* Whether @block has a statement that follows @first, and is not nested in it. */
static bool has_sibling(const struct code_map *map, const struct block *block,
			const struct marker *first)
{
	for_each_marker(marker, map, block) {
		if (marker->copy == first->copy && !marker->is_on_edge &&
		    marker->position.line > first->position.line &&
		    marker->position.column == first->position.column)
			return true;
	}
	return false;
}

/*
 * A loop of the source goes back to its test, which has a marker of its own, or to a statement
 * inside it. Only "for (;;)" and the like go back to their own start, and they test nothing.
 */
static bool markers_show_recursion(const struct code_map *map, const struct code_copy *copy,
				   const struct marker *first)
{
	const struct loop *loop = NULL;

	FOR_EACH(marker, copy->markers) {
		if (!marker->is_on_edge && marker->block->loop &&
		    !compare_positions(marker->position, first->position))
			loop = outermost_loop(marker->block);
	}
	for (size_t i = 0; loop && i < loop->blocks.count; i++) {
		const struct block *block = loop->blocks.items[i];
		uint32_t line = first->position.line;

		if (has_sibling(map, block, first) ||
		    (block->successors.count > 1 &&
		     line_within(last_span(map, block), copy) == line &&
		     !has_several_statements(copy->source, line)))
			return true;
	}
	return false;
}

static bool has_lost_recursion(struct compilation *cx, struct image *image,
			       const struct indexed_copy *indexed)
{
	struct code_map *map;
	struct code_copy *copy = starts_with_loop(cx, image, indexed->entry) ?
					 find_code_copy(cx, image, indexed->die, &map) :
					 NULL;
	const struct marker *first;

	if (!copy || !map->is_optimised || copy->source->labels.count)
		return false;
	first = copy->source->has_statements ? first_statement(copy->source) : NULL;
	return first ? markers_show_recursion(map, copy, first) : spans_show_recursion(map, copy);
}

/*
 * One that does nothing is inlined to nothing. If only the form that frees the object is left of
 * one, the other calls have gone to its base class's.
 */
static bool is_lost_destructor(struct compilation *cx, struct image *image,
			       const struct indexed_copy *indexed)
{
	const struct symbol *symbol = function_symbol_at(cx, image, indexed->entry);
	struct code_map *map;
	const struct code_copy *copy = find_code_copy(cx, image, indexed->die, &map);
	bool holds_other_form = false;

	if (!copy || !map->is_optimised)
		return false;
	FOR_EACH(inlined, map->copies)
		holds_other_form |= inlined != copy && inlined->source == copy->source;
	return may_vanish(cx, image, indexed->die) ||
	       (symbol && ends_with(symbol->name, "D0Ev") && !holds_other_form);
}

enum doubt doubt_of_called_copy(struct compilation *cx, struct image *image, const char *name,
				const struct indexed_copy *copy)
{
	if (name[0] == '~' && is_lost_destructor(cx, image, copy))
		return DOUBT_VANISHED;
	return has_lost_recursion(cx, image, copy) ? DOUBT_RECURSION : DOUBT_NONE;
}

/*
 * An alias that someone wrote is exported, or has a reserved name, or one that is made from the
 * function's. The name of a static function that has been merged is none of those.
 */
static bool are_different_in_c(const char *own, const char *other, bool has_static)
{
	return has_static && own[0] != '_' && other[0] != '_' && !strstr(own, other) &&
	       !strstr(other, own);
}

static bool has_global_symbol(struct compilation *cx, struct image *image,
			      const struct code_place *place)
{
	symbol_list symbols = symbols_starting_with(cx, image, place->function);

	FOR_EACH(symbol, symbols) {
		if (symbol.address == place->address && symbol.is_global)
			return true;
	}
	return false;
}

/* The forms of a constructor are one function under several names. */
static bool are_different_functions(struct compilation *cx, struct image *image,
				    const struct code_place *place, const struct symbol *alias)
{
	const char *name = function_of_symbol(cx, alias->name);
	AUTO_FREE char *own = place->linkage ? demangled(place->linkage) : NULL;
	AUTO_FREE char *other = own ? demangled(name) : NULL;

	if (own)
		return other && !streq(own, other) && !starts_with(name, "_ZT");
	return are_different_in_c(place->function, name,
				  !alias->is_global || !has_global_symbol(cx, image, place));
}

void doubt_merged_functions(struct compilation *cx, struct image *image, place_list places)
{
	symbol_list symbols = image_symbols(cx, image);
	struct code_range around = { UINT64_MAX, 0 };
	struct dictionary entries = { 0 };

	for (size_t i = 0; i < places.count; i++) {
		struct code_place *place = &places.items[i];

		if (!place->is_call_entry)
			continue;
		dictionary_put_number(cx, &entries, place->address, place);
		around = (struct code_range){ MIN(around.start, place->address),
					      MAX(around.end, place->address + 1) };
	}
	FOR_EACH(symbol, symbols) {
		struct code_place *place = symbol.is_function &&
							   range_holds(around, symbol.address) ?
						   dictionary_get_number(&entries, symbol.address) :
						   NULL;

		if (place && !streq(symbol.name, place->linkage ?: "") &&
		    !streq(symbol.name, place->function) &&
		    are_different_functions(cx, image, place, &symbol))
			place->doubt |= DOUBT_MERGED;
	}
}
