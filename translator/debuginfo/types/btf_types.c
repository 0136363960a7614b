// SPDX-License-Identifier: GPL-2.0-or-later
/* Types from BTF, which libbpf has parsed. */
#include <bpf/btf.h>

#include "translator/debuginfo/elf/image.h"
#include "translator/debuginfo/types/ctype.h"

/* A dictionary of the functions costs about as much as this many. */
#define MOST_SEARCHES 4

static struct ctype *type_with_id(struct compilation *cx, struct image *image, uint32_t id);

static const char *name_at(const struct btf *btf, uint32_t offset)
{
	const char *name = btf__name_by_offset(btf, offset);

	return name && *name ? name : NULL;
}

static int64_t enumerator_value(const struct btf_type *entry, uint32_t index)
{
	if (btf_is_enum64(entry))
		return (int64_t)btf_enum64_value(&btf_enum64(entry)[index]);
	/* Older encoders never set the flag that says "signed". */
	return btf_kflag(entry) || btf_enum(entry)[index].val > INT16_MIN ?
		       btf_enum(entry)[index].val :
		       (int64_t)(uint32_t)btf_enum(entry)[index].val;
}

static struct enumerator enumerator_at(const struct btf *btf, const struct btf_type *entry,
				       uint32_t index)
{
	return (struct enumerator){
		btf__name_by_offset(btf, btf_is_enum64(entry) ? btf_enum64(entry)[index].name_off :
								btf_enum(entry)[index].name_off) ?: "",
		enumerator_value(entry, index),
	};
}

static void read_btf_parts(struct compilation *cx, struct ctype *type)
{
	struct image *image = type->image;
	const struct btf *btf = image_btf(cx, image);
	const struct btf_type *entry = btf__type_by_id(btf, type->btf_id);

	if (btf_is_ptr(entry) || btf_is_func_proto(entry))
		type->target = type_with_id(cx, image, entry->type);
	else if (btf_is_array(entry))
		type->target = type_with_id(cx, image, btf_array(entry)->type);
	for (uint32_t i = 0; i < btf_vlen(entry); i++) {
		if (btf_is_any_enum(entry))
			PUSH(cx, type->enumerators, enumerator_at(btf, entry, i));
		else if (btf_is_composite(entry))
			PUSH(cx, type->members,
			     ((struct cmember){
				     .name = name_at(btf, btf_members(entry)[i].name_off),
				     .type = type_with_id(cx, image, btf_members(entry)[i].type),
				     .bit_offset = btf_member_bit_offset(entry, i),
				     .bit_count = btf_member_bitfield_size(entry, i) }));
		else if (btf_is_func_proto(entry) && btf_params(entry)[i].type)
			PUSH(cx, type->members,
			     ((struct cmember){
				     .name = name_at(btf, btf_params(entry)[i].name_off),
				     .type = type_with_id(cx, image, btf_params(entry)[i].type) }));
	}
}

static void set_tag(struct compilation *cx, struct ctype *type, const char *keyword,
		    const char *name)
{
	type->spelling = arena_printf(cx, "%s %s", keyword, name ? name : "{...}");
	type->tag = name ? type->spelling : NULL;
}

static void describe_enum(struct compilation *cx, struct ctype *type, const struct btf_type *entry,
			  const char *name)
{
	type->kind = CTYPE_ENUM;
	set_tag(cx, type, "enum", name);
	for (uint32_t i = 0; i < btf_vlen(entry); i++)
		type->is_signed |= enumerator_value(entry, i) < 0;
}

/* A typedef or a qualifier is what it names, under another spelling. */
static void describe_variant(struct compilation *cx, struct ctype *type,
			     const struct btf_type *entry, const char *name)
{
	*type = *type_with_id(cx, type->image, entry->type);
	if (btf_is_typedef(entry) && name)
		type->spelling = name;
	else if (btf_is_const(entry) || btf_is_volatile(entry))
		type->spelling = arena_printf(cx, "%s %s", type->spelling,
					      btf_is_const(entry) ? "const" : "volatile");
}

static void describe_derived(struct compilation *cx, struct ctype *type, enum ctype_kind kind,
			     uint32_t from, const char *suffix)
{
	type->kind = kind;
	type->spelling =
		arena_printf(cx, "%s%s", type_with_id(cx, type->image, from)->spelling, suffix);
}

static void describe_entry(struct compilation *cx, struct ctype *type, const struct btf_type *entry,
			   const char *name)
{
	if (btf_is_int(entry)) {
		*type = *ctype_integer(cx, name ? name : "?", entry->size,
				       btf_int_encoding(entry) & BTF_INT_SIGNED);
	} else if (btf_is_float(entry)) {
		type->kind = CTYPE_FLOAT;
		type->spelling = name ? name : "?";
	} else if (btf_is_any_enum(entry)) {
		describe_enum(cx, type, entry, name);
	} else if (btf_is_composite(entry) || btf_is_fwd(entry)) {
		type->kind = CTYPE_RECORD;
		type->is_incomplete = btf_is_fwd(entry);
		type->is_union = btf_is_fwd(entry) ? btf_kflag(entry) : btf_is_union(entry);
		set_tag(cx, type, type->is_union ? "union" : "struct", name);
	} else if (btf_is_ptr(entry)) {
		describe_derived(cx, type, CTYPE_POINTER, entry->type, "*");
	} else if (btf_is_array(entry)) {
		describe_derived(cx, type, CTYPE_ARRAY, btf_array(entry)->type, "[]");
		type->count = btf_array(entry)->nelems;
	} else if (btf_is_func_proto(entry)) {
		describe_derived(cx, type, CTYPE_FUNCTION, entry->type, "()");
	} else if (btf_is_typedef(entry) || btf_is_mod(entry)) {
		describe_variant(cx, type, entry, name);
	}
}

static struct ctype *type_with_id(struct compilation *cx, struct image *image, uint32_t id)
{
	const struct btf *btf = image_btf(cx, image);
	const struct btf_type *entry = id ? btf__type_by_id(btf, id) : NULL;
	struct image_types *types = image_types(cx, image);
	struct ctype *type;
	int64_t size;

	if (!entry || types->chain_length == LONGEST_TYPE_CHAIN)
		return ctype_void(cx);
	if (!types->btf_types)
		types->btf_types = NEW_ARRAY(cx, struct ctype *, btf__type_cnt(btf));
	if (types->btf_types[id])
		return types->btf_types[id];
	size = btf__resolve_size(btf, id);
	type = types->btf_types[id] = NEW(cx, struct ctype);
	*type = (struct ctype){ .spelling = "void",
				.size = size > 0 ? (uint64_t)size : 0,
				.image = image,
				.read_parts = read_btf_parts,
				.btf_id = id };
	types->chain_length++;
	describe_entry(cx, type, entry, name_at(btf, entry->name_off));
	types->chain_length--;
	return type;
}

struct ctype *btf_find_ctype(struct compilation *cx, struct image *image, const char *name)
{
	static const struct {
		const char *keyword;
		uint32_t kind;
	} kinds[] = {
		{ "struct ", BTF_KIND_STRUCT }, { "union ", BTF_KIND_UNION },
		{ "enum ", BTF_KIND_ENUM },	{ "enum ", BTF_KIND_ENUM64 },
		{ "", BTF_KIND_TYPEDEF },	{ "", BTF_KIND_INT },
	};
	const struct btf *btf = image_btf(cx, image);

	for (size_t i = 0; btf && i < ARRAY_SIZE(kinds); i++) {
		int32_t id = starts_with(name, kinds[i].keyword) ?
				     btf__find_by_name_kind(btf, name + strlen(kinds[i].keyword),
							    kinds[i].kind) :
				     0;

		if (id > 0)
			return type_with_id(cx, image, (uint32_t)id);
	}
	return NULL;
}

/* A module's BTF goes on from the kernel's, whose functions and variables are not the module's. */
static uint32_t first_own_id(const struct btf *btf)
{
	return btf__base_btf(btf) ? btf__type_cnt(btf__base_btf(btf)) : 1;
}

/* Of namesakes, the last. */
static const struct btf_type *search_functions(const struct btf *btf, const char *name)
{
	for (uint32_t id = btf__type_cnt(btf), first = first_own_id(btf); id-- > first;) {
		const struct btf_type *entry = btf__type_by_id(btf, id);

		if (btf_is_func(entry) && streq(name_at(btf, entry->name_off) ?: "", name))
			return entry;
	}
	return NULL;
}

/* Most scripts ask for one or two, and a wildcard for thousands. */
static const struct btf_type *function_entry(struct compilation *cx, struct image *image,
					     const char *name)
{
	const struct btf *btf = image_btf(cx, image);
	struct image_types *types = image_types(cx, image);
	struct dictionary *functions = &types->btf_functions;
	const struct btf_type *entry;

	if (btf && ++types->btf_function_searches <= MOST_SEARCHES)
		return search_functions(btf, name);
	if (btf && !functions->table) {
		for (uint32_t id = first_own_id(btf); id < btf__type_cnt(btf); id++) {
			entry = btf__type_by_id(btf, id);
			if (btf_is_func(entry) && name_at(btf, entry->name_off))
				dictionary_put(cx, functions, name_at(btf, entry->name_off),
					       (void *)entry);
		}
	}
	return dictionary_get(functions, name);
}

struct ctype *btf_find_function(struct compilation *cx, struct image *image, const char *name)
{
	const struct btf_type *entry = function_entry(cx, image, name);

	return entry ? type_with_id(cx, image, entry->type) : NULL;
}

struct ctype *btf_find_variable(struct compilation *cx, struct image *image, const char *name)
{
	const struct btf *btf = image_btf(cx, image);
	int32_t id = btf ? btf__find_by_name_kind(btf, name, BTF_KIND_VAR) : 0;

	if (id <= 0 || (uint32_t)id < first_own_id(btf))
		return NULL;
	return type_with_id(cx, image, btf__type_by_id(btf, (uint32_t)id)->type);
}

bool btf_find_enumerator(struct compilation *cx, struct image *image, const char *name,
			 int64_t *value)
{
	const struct btf *btf = image_btf(cx, image);

	for (uint32_t id = btf ? btf__type_cnt(btf) : 0; id-- > 1;) {
		const struct btf_type *entry = btf__type_by_id(btf, id);

		for (uint32_t i = 0; btf_is_any_enum(entry) && i < btf_vlen(entry); i++) {
			struct enumerator enumerator = enumerator_at(btf, entry, i);

			if (streq(enumerator.name, name)) {
				*value = enumerator.value;
				return true;
			}
		}
	}
	return false;
}
