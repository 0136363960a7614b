// SPDX-License-Identifier: GPL-2.0-or-later
/* The tree of a function's inlined copies, and which has each instruction. */
#include "translator/debuginfo/index/declarations.h"
#include "translator/debuginfo/map/map_builder.h"

#define DEEPEST_SCOPE 1000

static void add_labels(struct compilation *cx, Dwarf_Die *scope, line_set *labels,
		       unsigned int room)
{
	Dwarf_Die die;
	int line;

	for (int end = !room || dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_lexical_block)
			add_labels(cx, &die, labels, room - 1);
		else if (dwarf_tag(&die) == DW_TAG_label && !dwarf_decl_line(&die, &line))
			PUSH(cx, *labels, (uint32_t)line);
	}
}

/* Or a member of one, or a lambda in one. An operator's name has no pair of brackets. */
static bool is_template(const struct map_builder *builder, Dwarf_Die *function)
{
	const char *name = die_scoped_name(builder->cx, builder->image, function);
	const char *bracket = name ? strchr(name, '<') : NULL;

	return bracket && strchr(bracket, '>');
}

static struct source_function *source_of(struct map_builder *builder, Dwarf_Die *die)
{
	struct declared_place place = declared_at(builder->cx, builder->image, die);
	const char *name = dwarf_diename(die) ?: "";
	word_key key = KEY((uintptr_t)place.file, place.line, place.column);
	struct source_function *source;
	Dwarf_Attribute attribute;
	Dwarf_Die origin = *die;

	key_add_text(&builder->scratch, &key, place.last_line ? name : "");
	source = dictionary_get_key(&builder->sources, key);
	if (source) {
		source->is_from_macro |= strncmp(name, source->name, strcspn(name, "<")) != 0;
		return source;
	}
	source = NEW(builder->cx, struct source_function);
	*source = (struct source_function){ .name = name,
					    .file = place.file ?: "",
					    .declaration = { place.line, place.column },
					    .opening_line = place.line };
	source->is_template = is_template(builder, die);
	/* A copy lists only the labels that it still has. */
	dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin);
	add_labels(builder->cx, &origin, &source->labels, DEEPEST_SCOPE);
	dictionary_put_key(&builder->scratch, &builder->sources, key, source);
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
		copies = NEW(&builder->scratch, copy_list);
		dictionary_put_number(&builder->scratch, &builder->bounds, address, copies);
	}
	if (!copies->count || copies->items[copies->count - 1] != copy)
		PUSH(&builder->scratch, *copies, copy);
}

static struct code_copy *add_copy(struct map_builder *builder, Dwarf_Die *die,
				  struct code_copy *caller)
{
	struct code_copy *copy = NEW(builder->cx, struct code_copy);
	Dwarf_Addr base, start, end;
	Dwarf_Attribute attribute;

	*copy = (struct code_copy){
		.die = *die,
		.reference = die_reference(builder->image, die),
		.source = source_of(builder, die),
		.caller = caller,
		.depth = caller ? caller->depth + 1 : 0,
		.call = { (uint32_t)die_number(die, DW_AT_call_line, 0),
			  (uint32_t)die_number(die, DW_AT_call_column, 0) },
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

	for (int end = !room || dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
			add_copies_in(builder, &die, add_copy(builder, &die, caller), room - 1);
		else if (dwarf_tag(&die) == DW_TAG_lexical_block)
			add_copies_in(builder, &die, caller, room - 1);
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

struct code_copy *add_whole_copy(struct map_builder *builder, Dwarf_Die *function)
{
	return add_copy(builder, function, NULL);
}

struct code_copy *add_undescribed_copy(struct map_builder *builder, Dwarf_Die *unit,
				       const struct symbol *symbol)
{
	struct declared_place place = place_of_symbol(builder->image, unit, symbol);
	struct source_function *source = NEW(builder->cx, struct source_function);
	struct code_copy *copy = NEW(builder->cx, struct code_copy);

	*source = (struct source_function){ .name = symbol->name,
					    .file = place.file ?: "",
					    .declaration = { place.line },
					    .opening_line = place.line };
	*copy = (struct code_copy){ .die = *unit,
				    .reference = symbol_reference(symbol->address),
				    .source = source };
	PUSH(builder->cx, copy->ranges,
	     ((struct code_range){ symbol->address, symbol->address + symbol->size }));
	PUSH(builder->cx, builder->map->copies, copy);
	dictionary_put_number(builder->cx, &builder->map->by_reference, copy->reference, copy);
	return copy;
}

void add_inlined_copies(struct map_builder *builder, struct code_copy *whole)
{
	builder->owners = NEW_ARRAY(&builder->scratch, struct code_copy *,
				    builder->map->graph->instructions.count);
	add_copies_in(builder, &whole->die, whole, DEEPEST_SCOPE);
	find_owners(builder);
}
