// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the filters for callees and for functions that the compiler has split. */
#include "translator/providers/call_filters.h"

#include "runtime/abi/site_data.h"
#include "translator/providers/kernel_address.h"

struct split_function {
	symbol_list bodies; /* all its code but the parts */
	struct scope *scope; /* at its own entry; NULL if it has none */
};

/* Overloads share a name, so a program's functions go by their symbols. */
static const char *key_of(const struct filter_maker *maker, const struct code_place *place)
{
	struct compilation *cx = maker->resolution->cx;
	const struct symbol *symbol = maker->image->is_kernel ?
					      NULL :
					      function_symbol_at(cx, maker->image, place->address);

	return symbol ? function_of_symbol(cx, symbol->name) : place->function;
}

struct filter_maker filter_maker_for(struct resolution *resolution, struct image *image,
				     code_site_list found)
{
	struct filter_maker maker = { .resolution = resolution, .image = image };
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

static struct tl_code_range range_at(const struct filter_maker *maker, uint64_t start,
				     uint64_t size, uint64_t site)
{
	struct kernel_address address = { .offset = (int64_t)(start - site) };

	if (maker->image->is_kernel)
		address = kernel_address_of(maker->resolution->cx, maker->resolution->state,
					    maker->image, start);
	return (struct tl_code_range){ .offset = address.offset,
				       .object = address.object,
				       .size = (uint32_t)size };
}

struct tl_call_filter make_call_filter(const struct filter_maker *maker, struct code_site *code,
				       uint64_t address)
{
	struct compilation *cx = maker->resolution->cx;
	const struct code_place *place = &code->place;
	const struct split_function *split =
		maker->split.table ? dictionary_get(&maker->split, key_of(maker, place)) : NULL;
	struct tl_call_filter filter = { .kind = place->callers ? TL_FILTER_CALLERS :
								  TL_FILTER_NONE };
	VECTOR(struct tl_code_range) ranges = { 0 };

	if (split && split->scope && place->is_call_entry)
		filter.kind = place->is_part ? TL_FILTER_PART : TL_FILTER_WHOLE;
	if (filter.kind == TL_FILTER_PART) {
		code->site.fuller_scope = split->scope;
		FOR_EACH(body, split->bodies)
			PUSH(cx, ranges, range_at(maker, body.address, body.size, address));
	} else {
		for (const struct call_chain *call = place->callers; call; call = call->outer)
			PUSH(cx, ranges, range_at(maker, call->address, 0, address));
	}
	filter.ranges.count = (uint32_t)ranges.count;
	filter.ranges.offset =
		site_data(maker->resolution, ranges.items, ranges.count * sizeof(*ranges.items));
	return filter;
}
