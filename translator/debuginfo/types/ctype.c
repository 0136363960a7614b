// SPDX-License-Identifier: GPL-2.0-or-later
/* What holds of types, wherever they come from. */
#include "translator/debuginfo/types/ctype.h"

#include "translator/debuginfo/elf/dies.h"

/* Damaged debuginfo can make a type contain itself. */
#define DEEPEST_TYPE 32

struct image_types *image_types(struct compilation *cx, struct image *image)
{
	if (!image->types)
		image->types = NEW(cx, struct image_types);
	return image->types;
}

struct ctype *ctype_void(struct compilation *cx)
{
	struct ctype *type = NEW(cx, struct ctype);

	type->spelling = "void";
	return type;
}

struct ctype *ctype_integer(struct compilation *cx, const char *spelling, uint64_t size,
			    bool is_signed)
{
	struct ctype *type = NEW(cx, struct ctype);

	*type = (struct ctype){ .kind = CTYPE_INTEGER,
				.spelling = spelling,
				.size = size,
				.is_signed = is_signed,
				.is_character = ends_with(spelling, "char") };
	return type;
}

struct ctype *ctype_pointer_to(struct compilation *cx, struct ctype *target)
{
	struct ctype *type = NEW(cx, struct ctype);

	*type = (struct ctype){ .kind = CTYPE_POINTER,
				.spelling = arena_printf(cx, "%s*", target->spelling),
				.size = sizeof(uint64_t),
				.image = target->image,
				.target = target };
	return type;
}

static struct ctype *with_parts(struct compilation *cx, struct ctype *type)
{
	void (*read_parts)(struct compilation *, struct ctype *) = type->read_parts;

	type->read_parts = NULL;
	if (read_parts)
		read_parts(cx, type);
	return type;
}

struct ctype *ctype_target(struct compilation *cx, struct ctype *type)
{
	return with_parts(cx, type)->target ? type->target : ctype_void(cx);
}

member_list ctype_members(struct compilation *cx, struct ctype *type)
{
	return with_parts(cx, ctype_complete(cx, type))->members;
}

enumerator_list ctype_enumerators(struct compilation *cx, struct ctype *type)
{
	return with_parts(cx, type)->enumerators;
}

/* Makes @found, which is in @holder, a member of the record that has that. */
static void reach_through(struct compilation *cx, const struct cmember *holder,
			  struct cmember *found)
{
	struct virtual_hop *hop;

	found->is_unplaced |= holder->is_unplaced;
	if (!holder->hops && !found->hops) {
		found->bit_offset += holder->bit_offset;
		return;
	}
	hop = NEW(cx, struct virtual_hop);
	*hop = holder->hops ? *holder->hops : *found->hops;
	if (holder->hops)
		hop->next = found->hops;
	else
		hop->bit_offset += holder->bit_offset;
	found->hops = hop;
}

static bool search_members(struct compilation *cx, struct ctype *record, const char *name,
			   struct cmember *found, unsigned int *entered)
{
	member_list members = ctype_members(cx, record);

	FOR_EACH(member, members) {
		if (member.name && streq(member.name, name)) {
			*found = member;
			return true;
		}
	}
	FOR_EACH(member, members) {
		if (!member.name && member.type->kind == CTYPE_RECORD &&
		    ++*entered < MOST_TYPES_ENTERED &&
		    search_members(cx, member.type, name, found, entered)) {
			reach_through(cx, &member, found);
			return true;
		}
	}
	return false;
}

bool ctype_find_member(struct compilation *cx, struct ctype *record, const char *name,
		       struct cmember *member)
{
	return search_members(cx, record, name, member, &(unsigned int){ 0 });
}

/* C's own types, whose words may come in any order, and need no debuginfo. */
static struct ctype *built_in_type(struct compilation *cx, const char *name)
{
	uint64_t size = sizeof(int32_t);
	bool is_signed = true;

	if (streq(name, "void"))
		return ctype_void(cx);
	for (char *rest = arena_printf(cx, "%s", name), *word; (word = strsep(&rest, " "));) {
		if (streq(word, "char"))
			size = sizeof(int8_t);
		else if (streq(word, "short"))
			size = sizeof(int16_t);
		else if (streq(word, "long"))
			size = sizeof(int64_t);
		else if (streq(word, "unsigned"))
			is_signed = false;
		else if (!streq(word, "int") && !streq(word, "signed"))
			return NULL;
	}
	return ctype_integer(cx, name, size, is_signed);
}

/* BTF answers at once, where DWARF needs an index. */
static struct ctype *find_exactly(struct compilation *cx, struct image *image, const char *name)
{
	struct ctype **known;

	if (!image)
		return NULL;
	known = dictionary_get(&image_types(cx, image)->by_name, name);
	if (!known) {
		known = NEW(cx, struct ctype *);
		*known = image_btf(cx, image) ? btf_find_ctype(cx, image, name) :
						dwarf_find_ctype(cx, image, NULL, name);
		dictionary_put(cx, &image->types->by_name, name, known);
	}
	return *known;
}

/* Drops qualifiers and stars, and leaves one space between words. */
static const char *base_name(struct compilation *cx, const char *name, unsigned int *stars)
{
	const char *arguments = strrchr(name, '>');
	char *base = arena_allocate(cx, strlen(name) + 1), *end = base;

	/* A template's name is as the compiler spells it. */
	if (arguments) {
		base_name(cx, arguments + 1, stars);
		return arena_copy(cx, name, (size_t)(arguments + 1 - name));
	}
	for (const char *star = name; (star = strchr(star, '*')); star++)
		++*stars;
	for (char *rest = arena_printf(cx, "%s", name), *word; (word = strsep(&rest, " \t*"));) {
		if (*word && !streq(word, "const") && !streq(word, "volatile") &&
		    !streq(word, "__user"))
			end = stpcpy(stpcpy(end, *base ? " " : ""), word);
	}
	return base;
}

/* @function may be NULL, for the whole image. */
static struct ctype *find_spelled(struct compilation *cx, struct image *image, Dwarf_Die *function,
				  const char *name)
{
	static const char *const keywords[] = { "", "struct ", "union ", "enum " };
	unsigned int stars = 0;
	const char *base = base_name(cx, name, &stars);
	struct ctype *type = built_in_type(cx, base);

	for (size_t i = 0; !type && i < ARRAY_SIZE(keywords); i++) {
		const char *exact = arena_printf(cx, "%s%s", keywords[i], base);

		type = function ? dwarf_find_ctype(cx, image, function, exact) :
				  find_exactly(cx, image, exact);
	}
	if (stars > DEEPEST_TYPE)
		return NULL;
	while (type && stars--)
		type = ctype_pointer_to(cx, type);
	return type;
}

struct ctype *find_ctype(struct compilation *cx, struct image *image, const char *name)
{
	return find_spelled(cx, image, NULL, name);
}

struct ctype *find_ctype_beside(struct compilation *cx, struct image *image, Dwarf_Die *function,
				const char *name)
{
	return find_spelled(cx, image, function, name);
}

bool find_enumerator(struct compilation *cx, struct image *image, const char *name, int64_t *value)
{
	return image_btf(cx, image) ? btf_find_enumerator(cx, image, name, value) :
				      dwarf_find_enumerator(cx, image, NULL, name, value);
}

struct ctype *ctype_complete(struct compilation *cx, struct ctype *type)
{
	const char *tag = type->is_incomplete ? type->tag : NULL;
	struct ctype *complete;

	if (tag && type->die.addr)
		tag = arena_printf(cx, "%.*s %s", (int)strcspn(tag, " "), tag,
				   die_scoped_name(cx, type->image, &type->die));
	complete = tag ? find_exactly(cx, type->image, tag) : NULL;
	return complete ? complete : type;
}

struct ctype *ctype_with_dimensions(struct compilation *cx, struct ctype *record)
{
	struct ctype *exact = record->btf_id && record->tag ?
				      dwarf_find_ctype(cx, record->image, NULL, record->tag) :
				      NULL;

	return exact && exact->size == record->size ? exact : record;
}

bool ctype_reads_as_target(struct compilation *cx, struct ctype *type)
{
	return type->is_reference && ctype_target(cx, type)->kind != CTYPE_RECORD &&
	       ctype_target(cx, type)->kind != CTYPE_FUNCTION;
}

bool ctype_is_irregular(struct compilation *cx, struct ctype *type)
{
	for (unsigned int depth = 0; depth < DEEPEST_TYPE && !type->irregular.addr &&
				     (type->kind == CTYPE_POINTER || type->kind == CTYPE_ARRAY);
	     depth++)
		type = ctype_target(cx, type);
	return type->irregular.addr;
}
