// SPDX-License-Identifier: GPL-2.0-or-later
/* Searches a program's symbols for functions that its DWARF lacks. */
#include "translator/debuginfo/search/program_symbols.h"

#include "common/code/listing.h"
#include "common/code/stubs.h"
#include "common/demangle.h"
#include "common/elf/go_functions.h"
#include "translator/debuginfo/elf/versions.h"

/* A resolver that is not optimised calls another function to choose. */
#define DEEPEST_RESOLVER 2

struct described_entry {
	uint64_t address;
	const struct indexed_function *function;
	const struct indexed_copy *copy;
};

typedef VECTOR(struct described_entry) entry_list;
struct symbol_adder {
	struct symbol_search *search;
	struct compilation *cx;
	place_list *places;
	bool is_go;
	address_list taken; /* sorted */
	entry_list described; /* sorted; filled on first need */
};

static const struct described_entry *described_at(struct symbol_adder *adder, uint64_t address)
{
	const struct function_index *index = adder->search->index;

	if (!index || adder->described.count)
		return FIND_ADDRESS(adder->described, address);
	for (size_t i = 0; i < index->function_count; i++) {
		const struct indexed_function *function = &index->functions[i];
		const struct indexed_copy *copies = index->copies + function->first_copy;

		for (const struct indexed_copy *copy = copies; copy < copies + function->copy_count;
		     copy++) {
			if (copy->kind != COPY_INLINED && copy->is_out_of_line)
				PUSH(adder->cx, adder->described,
				     ((struct described_entry){ copy->entry, function, copy }));
		}
	}
	SORT(adder->described, compare_addresses);
	return FIND_ADDRESS(adder->described, address);
}

static void add_entry(struct symbol_adder *adder, uint64_t address, struct site_naming naming,
		      bool is_part)
{
	const struct described_entry *described;

	if (FIND_ADDRESS(adder->taken, address))
		return;
	described = described_at(adder, address);
	/* As in SystemTap, a mangled name gives way to DWARF's. */
	if (described && is_mangled(naming.function))
		naming.function = adder->search->index->strings + described->function->name;
	PUSH(adder->cx, *adder->places,
	     ((struct code_place){ .function = naming.function,
				   .spelling = naming.spelling,
				   .linkage = naming.linkage,
				   .address = address,
				   .is_call_entry = true,
				   .is_part = is_part,
				   .die = described ? described->copy->die : 0 }));
}

/* With DWARF, "*get*" is for names, and not for what mangling has made of a class Widget. */
static bool name_symbol(struct symbol_adder *adder, const struct symbol *symbol,
			struct site_naming *naming)
{
	const struct name_pattern *pattern = adder->search->pattern;
	enum symbol_role role;
	const char *name;

	/* Go's dots are no suffixes. */
	if (adder->is_go && strchr(symbol->name, '.'))
		return name_mangled(pattern, symbol->name, naming) ||
		       streq(pattern->text, symbol->name);
	if (!strstr(symbol->name, pattern->clue) ||
	    (role = role_of_symbol(symbol->name)) == SYMBOL_FRAGMENT)
		return false;
	if (strchr(pattern->text, '.') && name_mangled(pattern, symbol->name, naming))
		return true;
	if (role == SYMBOL_OUTLINED)
		return streq(pattern->text, "*") && name_mangled(pattern, symbol->name, naming);
	name = function_of_symbol(adder->cx, symbol->name);
	if ((role == SYMBOL_PART && !adder->search->wants_parts) ||
	    FIND_ADDRESS(adder->taken, symbol->address))
		return false;
	if (name_mangled(pattern, name, naming) &&
	    (!is_mangled(name) || is_mangled(pattern->text) ||
	     !described_at(adder, symbol->address)))
		return true;
	return is_mangled(name) && name_demangled(adder->cx, pattern, name, naming);
}

/* The functions whose addresses a resolver takes. False if it looks for one in the vDSO. */
static bool find_implementations(struct compilation *cx, struct image *image, uint64_t resolver,
				 unsigned int depth, address_list *found)
{
	const struct code_file *code = image_code(cx, image);
	struct listing listing;
	bool is_listed = !listing_init(&listing, code, resolver), is_in_file = true;
	struct code_range range;
	const char *text;

	for_each_instruction(instruction, &listing) {
		uint64_t target = instruction->target;

		if (!is_listed || !target || range_holds(listing.range, target))
			continue;
		if (instruction->kind != INSTRUCTION_ADDRESS) {
			if (depth < DEEPEST_RESOLVER && !is_in_stubs(code, target))
				is_in_file &=
					find_implementations(cx, image, target, depth + 1, found);
		} else if (code_range_at(code, target, &range)) {
			if (range.start == target)
				PUSH(cx, *found, target);
		} else if ((text = image_read_string(cx, image, target))) {
			is_in_file &= !starts_with(text, "__vdso_");
		}
	}
	listing_deinit(&listing);
	return is_in_file;
}

/* Which implementation a machine chooses is known only there, so all are probed. */
static void add_indirect(struct symbol_adder *adder, const struct symbol *symbol,
			 struct site_naming naming)
{
	address_list found = { 0 };

	if (!find_implementations(adder->cx, adder->search->image, symbol->address, 0, &found)) {
		adder->search->in_vdso = naming.function;
		return;
	}
	FOR_EACH(address, found)
		add_entry(adder, address, naming, false);
}

bool add_versioned_symbols(struct symbol_search *search, const char *version, place_list *places)
{
	struct compilation *cx = search->cx;
	symbol_list symbols = symbols_of_version(cx, search->image, version);
	struct symbol_adder adder = { .search = search, .cx = cx, .places = places };
	struct site_naming naming;
	bool has_any = false;

	FOR_EACH(symbol, symbols) {
		if (!(symbol.is_function || symbol.is_indirect) ||
		    !name_symbol(&adder, &symbol, &naming))
			continue;
		naming.spelling = arena_printf(cx, "%s@%s", naming.spelling, version);
		has_any = true;
		if (symbol.is_indirect)
			add_indirect(&adder, &symbol, naming);
		else
			add_entry(&adder, symbol.address, naming, false);
	}
	return has_any;
}

void add_program_symbols(struct symbol_search *search, place_list *places)
{
	struct compilation *cx = search->cx;
	symbol_list symbols = image_symbols(cx, search->image);
	struct symbol_adder adder = { .search = search,
				      .cx = cx,
				      .places = places,
				      .is_go = is_go_program(search->image->elf) };
	struct site_naming naming;

	FOR_EACH(place, *places) {
		if (place.is_call_entry)
			PUSH(cx, adder.taken, place.address);
	}
	SORT(adder.taken, compare_addresses);
	FOR_EACH(symbol, symbols) {
		if (symbol.is_function && name_symbol(&adder, &symbol, &naming))
			add_entry(&adder, symbol.address, naming,
				  role_of_symbol(symbol.name) == SYMBOL_PART &&
					  naming.function != symbol.name);
	}
	/* Last, so that an implementation that matches under its own name keeps that. */
	adder.taken.count = 0;
	FOR_EACH(symbol, symbols) {
		if (symbol.is_indirect && name_symbol(&adder, &symbol, &naming))
			add_indirect(&adder, &symbol, naming);
	}
}
