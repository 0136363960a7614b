// SPDX-License-Identifier: GPL-2.0-or-later
/* The index is an array of struct indexed_name, sorted by hash. */
#include "translator/debuginfo/types/names.h"

#include <dwarf.h>
#include <libiberty/hashtab.h>
#include <xxhash.h>

#include "runtime/shared/search.h"
#include "translator/cache/cache.h"
#include "translator/debuginfo/types/ctype.h"

#define DEEPEST_SCOPE 100
#define INDEX_FORMAT "tlnames5"
/* Walking less is quicker than a visit to the cache is worth. */
#define FEWEST_BYTES_CACHED (4 << 20)
#define FEWEST_NAMES_CACHED 100000

struct indexed_name {
	uint64_t hash; /* of the kind and the name */
	uint64_t die;
};

struct name_index {
	VECTOR(struct indexed_name) names;
};

struct name_walk {
	struct compilation *cx;
	struct image *image;
	struct name_index *index;
	const char *wanted; /* names that cannot match this one are left out; may be NULL */
	bool is_scoped; /* of the unit */
	htab_t seen; /* holds hashes as pointers */
};

/* What is in a namespace or a class goes by its whole name, and failing that by its own. */
static uint64_t hash_name(enum name_kind kind, const char *name, bool is_short)
{
	return XXH3_64bits_withSeed(name, strlen(name), 2 * kind + is_short);
}

/* Every unit repeats the types of its headers, and the first is kept. */
static void add_hash(struct name_walk *walk, enum name_kind kind, uint64_t hash, Dwarf_Die *die)
{
	void **slot;

	if (kind != NAME_VARIABLE) {
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		void *key = (void *)(uintptr_t)(hash | 2);

		slot = htab_find_slot(walk->seen, key, INSERT);
		if (*slot)
			return;
		*slot = key;
	}
	PUSH(walk->cx, walk->index->names,
	     ((struct indexed_name){ hash, die_reference(walk->image, die) }));
}

/* @scope ends in ::, or is "". */
static void add_name(struct name_walk *walk, enum name_kind kind, const char *scope,
		     const char *name, Dwarf_Die *die)
{
	AUTO_FREE char *whole = NULL;

	if (!name || (walk->wanted && !ends_with(walk->wanted, name)))
		return;
	if (*scope) {
		whole = concat(scope, name, NULL);
		add_hash(walk, kind, hash_name(kind, whole, false), die);
	}
	add_hash(walk, kind, hash_name(kind, name, whole), die);
}

static void add_enum(struct name_walk *walk, const char *scope, Dwarf_Die *type)
{
	const char *name = dwarf_diename(type);
	AUTO_FREE char *inner = name && dwarf_hasattr(type, DW_AT_enum_class) ?
					concat(scope, name, "::", NULL) :
					NULL;
	Dwarf_Die die;

	add_name(walk, NAME_ENUM, scope, name, type);
	for (int end = dwarf_child(type, &die); !end; end = dwarf_siblingof(&die, &die))
		add_name(walk, NAME_ENUMERATOR, inner ? inner : scope, dwarf_diename(&die), type);
}

/* A definition may stand outside the scope that declares it. */
static const char *scope_of(struct name_walk *walk, Dwarf_Die *die, const char *around)
{
	const char *whole = walk->is_scoped && (dwarf_hasattr(die, DW_AT_specification) ||
						dwarf_hasattr(die, DW_AT_abstract_origin)) ?
				    die_scoped_name(walk->cx, walk->image, die) :
				    NULL;

	return whole ? arena_copy(walk->cx, whole, strlen(whole) - strlen(dwarf_diename(die))) :
		       around;
}

static void add_die(struct name_walk *walk, const char *scope, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	if (tag == DW_TAG_typedef || tag == DW_TAG_base_type)
		add_name(walk, NAME_PLAIN_TYPE, scope, dwarf_diename(die), die);
	else if (tag == DW_TAG_subprogram || tag == DW_TAG_member ||
		 dwarf_hasattr(die, DW_AT_declaration))
		return;
	else if (is_class_tag(tag))
		add_name(walk, tag == DW_TAG_union_type ? NAME_UNION : NAME_STRUCT,
			 scope_of(walk, die, scope), dwarf_diename(die), die);
	else if (tag == DW_TAG_enumeration_type)
		add_enum(walk, scope_of(walk, die, scope), die);
	else if (tag == DW_TAG_variable &&
		 (dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value)))
		add_name(walk, NAME_VARIABLE, scope_of(walk, die, scope), dwarf_diename(die), die);
}

static void add_scope(struct name_walk *walk, const char *scope, Dwarf_Die *holder,
		      unsigned int depth)
{
	Dwarf_Die die;

	for (int end = dwarf_child(holder, &die); !end; end = dwarf_siblingof(&die, &die)) {
		AUTO_FREE char *inner = NULL;

		add_die(walk, scope, &die);
		if (!walk->is_scoped || depth == DEEPEST_SCOPE || !dwarf_haschildren(&die) ||
		    (dwarf_tag(&die) != DW_TAG_namespace && dwarf_tag(&die) != DW_TAG_module &&
		     !is_class_tag(dwarf_tag(&die))))
			continue;
		if (dwarf_diename(&die))
			inner = concat(scope, dwarf_diename(&die), "::", NULL);
		add_scope(walk, inner ? inner : scope, &die, depth + 1);
	}
}

static int compare_names(const void *left, const void *right)
{
	const struct indexed_name *a = left, *b = right;

	return a->hash != b->hash ? COMPARE(a->hash, b->hash) : COMPARE(a->die, b->die);
}

static bool read_cached(struct compilation *cx, const char *entry, struct name_index *index)
{
	struct file_bytes bytes = cache_map(cx, entry);

	if (!bytes.data)
		return false;
	index->names.items = (struct indexed_name *)bytes.data;
	index->names.count = bytes.size / sizeof(*index->names.items);
	return true;
}

static void store(struct compilation *cx, const char *entry, const struct name_index *index)
{
	cache_store(cx, entry, index->names.items,
		    index->names.count * sizeof(*index->names.items));
}

static htab_t new_hash_set(void)
{
	return htab_create_alloc(0, htab_hash_pointer, htab_eq_pointer, NULL, xcalloc, free);
}

static void add_unit(struct name_walk *walk, Dwarf_Die *unit)
{
	walk->is_scoped = !walk->image->is_kernel && die_is_scoped(unit);
	add_scope(walk, "", unit, 0);
}

static struct name_index *make_index(struct compilation *cx, struct image *image)
{
	const char *entry =
		arena_printf(cx, "indexes/%s." INDEX_FORMAT, image_cache_key(cx, image));
	struct name_walk walk = { .cx = cx, .image = image, .index = NEW(cx, struct name_index) };
	bool is_large = false;
	die_list units;

	if (read_cached(cx, entry, walk.index))
		return walk.index;
	walk.seen = new_hash_set();
	units = image_units(cx, image, true);
	FOR_EACH(unit, units) {
		if (!is_large && (dwarf_dieoffset(&unit) > FEWEST_BYTES_CACHED ||
				  walk.index->names.count > FEWEST_NAMES_CACHED)) {
			is_large = true;
			if (shows_progress(cx))
				report_progress("indexing the types and variables of %s, once",
						image->path);
		}
		add_unit(&walk, &unit);
	}
	htab_delete(walk.seen);
	SORT(walk.index->names, compare_names);
	if (is_large && !image->has_missing_units)
		store(cx, entry, walk.index);
	return walk.index;
}

const struct name_index *name_index_of(struct compilation *cx, struct image *image)
{
	struct image_types *types = image_types(cx, image);

	if (!types->dwarf_names)
		types->dwarf_names = make_index(cx, image);
	return types->dwarf_names;
}

/* Returns an index of just what @unit has that could go by @name. */
static const struct name_index *index_of_unit(struct compilation *cx, struct image *image,
					      Dwarf_Die *unit, const char *name)
{
	struct dictionary *known = &image_types(cx, image)->unit_names;
	struct name_walk walk = { .cx = cx, .image = image, .wanted = name };
	word_key key = KEY((uintptr_t)unit->addr);

	key_add_text(cx, &key, name);
	walk.index = dictionary_get_key(known, key);
	if (walk.index)
		return walk.index;
	walk.index = NEW(cx, struct name_index);
	walk.seen = new_hash_set();
	add_unit(&walk, unit);
	htab_delete(walk.seen);
	SORT(walk.index->names, compare_names);
	dictionary_put_key(cx, known, key, walk.index);
	return walk.index;
}

static die_list find_hashed(struct compilation *cx, struct image *image,
			    const struct name_index *index, uint64_t hash)
{
	const struct indexed_name *names = index->names.items;
	die_list found = { 0 };
	size_t low;
	Dwarf_Die die;

	low = TL_PARTITION_POINT(i, index->names.count, names[i].hash < hash);
	for (; low < index->names.count && names[low].hash == hash; low++) {
		if (image_die(image, names[low].die, &die))
			PUSH(cx, found, die);
	}
	return found;
}

static die_list search_index(struct compilation *cx, struct image *image,
			     const struct name_index *index, enum name_kind kind, const char *name)
{
	die_list found = find_hashed(cx, image, index, hash_name(kind, name, false));

	return found.count ? found : find_hashed(cx, image, index, hash_name(kind, name, true));
}

die_list find_named(struct compilation *cx, struct image *image, enum name_kind kind,
		    const char *name)
{
	if (!image_has_dwarf(image))
		return (die_list){ 0 };
	return search_index(cx, image, name_index_of(cx, image), kind, name);
}

/* Under LTO, code is in a unit that has no types, and its origin is in the source's unit. */
die_list find_named_beside(struct compilation *cx, struct image *image, Dwarf_Die *function,
			   enum name_kind kind, const char *name)
{
	Dwarf_Die origin = *function, unit;
	Dwarf_Attribute attribute;

	for (unsigned int depth = 0; depth < DEEPEST_SCOPE; depth++) {
		if (!dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &attribute),
				       &origin))
			break;
	}
	if (!dwarf_diecu(&origin, &unit, NULL, NULL))
		return (die_list){ 0 };
	return search_index(cx, image, index_of_unit(cx, image, &unit, name), kind, name);
}
