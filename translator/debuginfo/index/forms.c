// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises the forms of constructors and destructors, and thunks. */
#include "translator/debuginfo/index/forms.h"

#include <libiberty/demangle.h>

#include "common/code/listing.h"
#include "common/code/stubs.h"
#include "common/demangle.h"
#include "translator/debuginfo/code/branches.h"

bool is_thunk(const char *symbol)
{
	return starts_with(symbol, "_ZT") && symbol[strlen("_ZT")] &&
	       strchr("hvc", symbol[strlen("_ZT")]);
}

/* An offset is h and a number, or v and two, and each number ends in "_". */
static const char *after_offset(const char *at)
{
	for (int numbers = *at == 'v' ? 2 : 1; numbers && strchr(at, '_'); numbers--)
		at = strchr(at, '_') + 1;
	return at;
}

const char *thunk_target(struct compilation *cx, const char *thunk)
{
	const char *at = function_of_symbol(cx, thunk) + strlen("_ZT");

	return arena_printf(cx, "_Z%s", after_offset(*at == 'c' ? after_offset(at + 1) : at));
}

int rank_of_form(const char *symbol)
{
	enum gnu_v3_dtor_kinds destructor;

	if (is_thunk(symbol))
		return 1;
	if (!starts_with(symbol, "_Z"))
		return 0;
	destructor = is_gnu_v3_mangled_dtor(symbol);
	if (destructor)
		return 1 + (int)destructor;
	return is_gnu_v3_mangled_ctor(symbol) ? 1 + (int)is_gnu_v3_mangled_ctor(symbol) : 0;
}

bool has_forms(const char *symbol)
{
	return rank_of_form(symbol);
}

/* Whether two symbols differ in nothing but the digit of their forms. */
static bool are_forms(const char *a, const char *b)
{
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	return same && a[same] && b[same] && strchr("CD", a[same - 1]) &&
	       streq(a + same + 1, b + same + 1);
}

static bool is_unified(const char *symbol)
{
	return is_gnu_v3_mangled_dtor(symbol) == gnu_v3_unified_dtor ||
	       is_gnu_v3_mangled_ctor(symbol) == gnu_v3_unified_ctor;
}

static const void *origin_of(Dwarf_Die *copy)
{
	Dwarf_Attribute attribute;
	Dwarf_Die origin = *copy;

	dwarf_formref_die(dwarf_attr(copy, DW_AT_abstract_origin, &attribute), &origin);
	return origin.addr;
}

static uint64_t position_by(Dwarf_Die *die, unsigned int line, unsigned int column)
{
	return die_number(die, line, 0) << 32 | die_number(die, column, 0);
}

static uint64_t call_position(Dwarf_Die *copy)
{
	return position_by(copy, DW_AT_call_line, DW_AT_call_column);
}

static uint64_t declared_position(Dwarf_Die *copy)
{
	return position_by(copy, DW_AT_decl_line, DW_AT_decl_column);
}

/* If so, @copy was not called from the closing brace, as the next form is. */
static bool holds_later_copy(Dwarf_Die *copy)
{
	Dwarf_Die die;

	for (int end = dwarf_child(copy, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_inlined_subroutine &&
		    origin_of(&die) == origin_of(copy) && call_position(&die) > call_position(copy))
			return true;
	}
	return false;
}

/*
 * gcc mostly gives all the forms one origin, so the next looks like recursion. Only the form that
 * frees the object leads to another, and only a virtual destructor has that.
 */
static bool is_next_of_one_origin(Dwarf_Die *copy, Dwarf_Die *caller, const char *linkage,
				  bool is_continued)
{
	if (call_position(copy) == declared_position(copy))
		return true;
	if (dwarf_tag(caller) == DW_TAG_subprogram)
		return is_gnu_v3_mangled_dtor(linkage) == gnu_v3_deleting_dtor;
	return !is_continued && dwarf_diename(copy)[0] == '~' &&
	       dwarf_hasattr_integrate(copy, DW_AT_virtuality) && !holds_later_copy(copy);
}

bool is_next_form(struct image *image, Dwarf_Die *copy, Dwarf_Die *caller, const char *linkage,
		  bool is_continued)
{
	const char *own = die_linkage_name(copy);

	if (dwarf_diename(copy)[0] != '~' && !has_forms(linkage))
		return false;
	if (origin_of(copy) == origin_of(caller))
		return is_next_of_one_origin(copy, caller, linkage, is_continued);
	if (own && is_mangled(linkage))
		return are_forms(linkage, own) && rank_of_form(own) > rank_of_form(linkage);
	return declared_position(copy) == declared_position(caller) &&
	       streq(die_scoped_name(image->cx, image, copy),
		     die_scoped_name(image->cx, image, caller) ?: "");
}

bool calls_next_form(struct compilation *cx, Dwarf_Die *copy, const char *callee)
{
	const char *own = die_linkage_name(copy);

	callee = function_of_symbol(cx, callee);
	if (!own || !are_forms(own, callee))
		return false;
	if (!is_unified(own))
		return rank_of_form(callee) > rank_of_form(own);
	return dwarf_diename(copy)[0] == '~' && dwarf_hasattr_integrate(copy, DW_AT_virtuality) &&
	       is_gnu_v3_mangled_dtor(callee) != gnu_v3_deleting_dtor;
}

const char *demangled_signature(struct compilation *cx, const struct symbol *symbol)
{
	const char *text = arena_adopt(cx, demangled(function_of_symbol(cx, symbol->name)));

	return text && is_thunk(symbol->name) ? strstr(text, " to ") + strlen(" to ") :
	       text			      ? text :
						"";
}

bool thunk_holds_function(struct compilation *cx, struct image *image, const struct symbol *thunk,
			  uint64_t entry)
{
	const char *signature = demangled_signature(cx, thunk);
	struct listing listing;
	bool holds = !listing_init(&listing, image_code(cx, image), thunk->address);

	for_each_instruction(instruction, &listing) {
		struct symbol callee = { 0 };

		if (!holds || !instruction->target || instruction->kind == INSTRUCTION_ADDRESS ||
		    range_holds(listing.range, instruction->target))
			continue;
		callee.name = callee_name(cx, image, instruction);
		holds = instruction->target != entry &&
			!streq(signature, demangled_signature(cx, &callee));
	}
	listing_deinit(&listing);
	return holds;
}
