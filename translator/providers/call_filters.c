// SPDX-License-Identifier: GPL-2.0-or-later
/* See call_filters.h. */
#include "translator/providers/call_filters.h"

#include "runtime/abi/site_data.h"
#include "translator/providers/kernel_address.h"

struct split_function {
	symbol_list bodies; /* all its code but the parts */
	struct scope *scope; /* at its own entry; NULL if it has none */
};

/* Overloads share a name, so a program's functions go by their symbols. */
static const char *key_of(const struct guard_maker *maker, const struct code_place *place)
{
	struct compilation *cx = maker->resolution->cx;
	const struct symbol *symbol = maker->image->is_kernel ?
					      NULL :
					      function_symbol_at(cx, maker->image, place->address);

	return symbol ? function_of_symbol(cx, symbol->name) : place->function;
}

struct guard_maker guard_maker_for(struct resolution *resolution, struct image *image,
				   code_site_list found)
{
	struct guard_maker maker = { resolution, image };
	struct compilation *cx = resolution->cx;
	struct split_function *function;
	symbol_list symbols = { 0 };

	FOR_EACH(code, found) {
		if (!code.place.is_part)
			continue;
		dictionary_put(cx, &maker.split, key_of(&maker, &code.place),
			       NEW(cx, struct split_function));
		symbols = image_symbols(cx, image);
	}
	FOR_EACH(code, found) {
		if (symbols.count && !code.place.is_part &&
		    (function = dictionary_get(&maker.split, key_of(&maker, &code.place))))
			function->scope = code.site.scope;
	}
	FOR_EACH(symbol, symbols) {
		if (symbol.is_function && role_of_symbol(symbol.name) != SYMBOL_PART &&
		    (function = dictionary_get(&maker.split, function_of_symbol(cx, symbol.name))))
			PUSH(cx, function->bodies, symbol);
	}
	return maker;
}

static void add_address(const struct guard_maker *maker, trait_list *traits, uint64_t linked,
			uint64_t site)
{
	struct compilation *cx = maker->resolution->cx;
	struct kernel_address address = { 0, (int64_t)(linked - site) };

	if (maker->image->is_kernel)
		address = kernel_address_of(cx, maker->resolution->state, maker->image, linked);
	PUSH(cx, *traits, ((struct trait){ address.object }));
	PUSH(cx, *traits, ((struct trait){ address.offset }));
}

trait_list make_guard(const struct guard_maker *maker, struct code_site *code, uint64_t address)
{
	struct compilation *cx = maker->resolution->cx;
	const struct code_place *place = &code->place;
	const struct split_function *split =
		maker->split.table ? dictionary_get(&maker->split, key_of(maker, place)) : NULL;
	enum tl_call_filter guard = place->callers ? TL_FILTER_CALLERS : TL_FILTER_NONE;
	trait_list traits = { 0 };
	int64_t count = 0;

	if (split && split->scope && place->is_call_entry)
		guard = place->is_part ? TL_FILTER_PART : TL_FILTER_WHOLE;
	for (const struct call_chain *call = place->callers; call; call = call->outer)
		count++;
	PUSH(cx, traits, ((struct trait){ guard }));
	PUSH(cx, traits,
	     ((struct trait){ guard == TL_FILTER_PART ? (int64_t)split->bodies.count : count }));
	for (const struct call_chain *call = place->callers; call; call = call->outer)
		add_address(maker, &traits, call->address, address);
	for (size_t i = 0; guard == TL_FILTER_PART && i < split->bodies.count; i++) {
		add_address(maker, &traits, split->bodies.items[i].address, address);
		PUSH(cx, traits, ((struct trait){ (int64_t)split->bodies.items[i].size }));
	}
	if (guard == TL_FILTER_PART)
		code->site.fuller_scope = split->scope;
	return traits;
}
