// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/debuginfo/search/forwarders.h"

#include "common/code/listing.h"
#include "common/code/stubs.h"
#include "translator/debuginfo/code/branches.h"
#include "translator/debuginfo/index/forms.h"

struct forwarding {
	struct compilation *cx;
	struct image *image;
	address_list places; /* sorted */
	const struct stub *stubs;
	size_t stub_count;
	struct dictionary symbols;
};

/* A library calls its own exported functions through stubs. */
static const struct symbol *callee_at(struct forwarding *forwarding, uint64_t address)
{
	struct compilation *cx = forwarding->cx;
	const struct code_file *code = image_code(cx, forwarding->image);

	if (!is_in_stubs(code, address))
		return function_symbol_at(cx, forwarding->image, address);
	if (!forwarding->stubs) {
		forwarding->stubs = arena_adopt(cx, find_stubs(code, &forwarding->stub_count));
		forwarding->symbols = symbols_with_prefix(cx, forwarding->image, "");
	}
	for (size_t i = 0; i < forwarding->stub_count; i++) {
		if (forwarding->stubs[i].range.start == address)
			return dictionary_get(&forwarding->symbols, forwarding->stubs[i].name);
	}
	return NULL;
}

static bool leads_to_place(struct forwarding *forwarding, const struct symbol *form,
			   const struct instruction *instruction)
{
	struct compilation *cx = forwarding->cx;
	const struct symbol *callee;

	/* The compiler may have inlined a function into its thunk. */
	if (is_thunk(form->name) && instruction->address > form->address &&
	    FIND_ADDRESS(forwarding->places, instruction->address))
		return true;
	if (!instruction->target || instruction->kind == INSTRUCTION_ADDRESS)
		return false;
	callee = callee_at(forwarding, instruction->target);
	return callee && callee->address != form->address &&
	       FIND_ADDRESS(forwarding->places, callee->address) &&
	       (is_thunk(form->name) || rank_of_form(function_of_symbol(cx, callee->name)) >
						rank_of_form(function_of_symbol(cx, form->name))) &&
	       streq(demangled_signature(cx, form), demangled_signature(cx, callee));
}

static bool is_forwarder(struct forwarding *forwarding, const struct code_place *place)
{
	struct compilation *cx = forwarding->cx;
	const struct symbol *form =
		place->is_call_entry ? function_symbol_at(cx, forwarding->image, place->address) :
				       NULL;
	struct listing listing;
	bool forwards = false;

	if (!form || !rank_of_form(function_of_symbol(cx, form->name)))
		return false;
	listing_init(&listing, image_code(cx, forwarding->image), place->address);
	for_each_instruction(instruction, &listing)
		forwards = forwards || leads_to_place(forwarding, form, instruction);
	listing_deinit(&listing);
	return forwards;
}

place_list without_forwarders(struct compilation *cx, struct image *image, place_list places)
{
	struct forwarding forwarding = { .cx = cx, .image = image };
	place_list kept = { 0 };

	if (places.count < 2)
		return places;
	FOR_EACH(place, places)
		PUSH(cx, forwarding.places, place.address);
	SORT(forwarding.places, compare_addresses);
	FOR_EACH(place, places) {
		if (!is_forwarder(&forwarding, &place))
			PUSH(cx, kept, place);
	}
	return kept;
}
