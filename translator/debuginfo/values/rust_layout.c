// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out how Rust passes a type. */
#include "translator/debuginfo/values/rust_layout.h"

#include "translator/debuginfo/elf/dies.h"

#define WORD sizeof(uint64_t)

struct scalar_search {
	struct rust_layout layout; /* its count goes on past the scalars that it has room for */
	bool is_aggregate, is_opaque;
	unsigned int entered;
};

bool has_rust_convention(Dwarf_Die *function)
{
	return function->addr && die_language(function) == DW_LANG_Rust &&
	       die_linkage_name(function);
}

static void add_scalar(struct rust_layout *layout, struct rust_scalar scalar)
{
	if (layout->count == 1 && scalar.offset < layout->scalars[0].offset) {
		layout->scalars[1] = layout->scalars[0];
		layout->scalars[0] = scalar;
	} else if (layout->count < ARRAY_SIZE(layout->scalars)) {
		layout->scalars[layout->count] = scalar;
	}
	layout->count++;
}

static void add_scalars(struct compilation *cx, struct ctype *type, uint64_t offset,
			struct scalar_search *search)
{
	member_list members = { 0 };

	if (!type->size)
		return;
	if (type->kind == CTYPE_RECORD && !type->is_union && ++search->entered < MOST_TYPES_ENTERED)
		members = ctype_members(cx, type);
	FOR_EACH(member, members)
		add_scalars(cx, member.type, offset + member.bit_offset / 8, search);
	if (members.count)
		return;
	/* An enum has no members. A pair is larger than its alignment, so this one is no pair. */
	if (type->kind == CTYPE_ARRAY)
		search->is_aggregate = true;
	else if (type->size > WORD || (type->kind == CTYPE_RECORD &&
				       (type->is_union || type->size != dwarf_alignment(type))))
		search->is_opaque = true;
	else
		add_scalar(&search->layout,
			   (struct rust_scalar){ offset, type->kind == CTYPE_FLOAT });
}

struct rust_layout rust_layout_of(struct compilation *cx, struct ctype *type)
{
	struct scalar_search search = { 0 };

	add_scalars(cx, type, 0, &search);
	search.is_aggregate |= search.layout.count > ARRAY_SIZE(search.layout.scalars);
	/* A pair of 128-bit integers is aligned as they are. */
	if (type->size > 2 * WORD && (search.is_aggregate || dwarf_alignment(type) <= WORD))
		return (struct rust_layout){ .kind = RUST_BY_ADDRESS };
	if (search.is_aggregate && type->size <= WORD)
		return (struct rust_layout){ .kind = RUST_IN_SCALARS, .count = 1 };
	if (search.is_aggregate || search.is_opaque || dwarf_alignment(type) > WORD)
		return (struct rust_layout){ .kind = RUST_UNKNOWN };
	return search.layout;
}
