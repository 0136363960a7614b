// SPDX-License-Identifier: GPL-2.0-or-later
/* The index is an array of struct indexed_name, sorted by hash, and then a digest of that. */
#include "translator/debuginfo/names.h"

#include <dwarf.h>
#include <libiberty/hashtab.h>
#include <xxhash.h>

#include "translator/cache.h"
#include "translator/debuginfo/ctype.h"

#define INDEX_FORMAT "tlnames1"
/* Walking less is quicker than a visit to the cache is worth. */
#define FEWEST_BYTES_CACHED (4 << 20)

struct indexed_name {
	uint64_t hash; /* of the kind and the name */
	uint64_t die;
};

struct name_index {
	VECTOR(struct indexed_name) names;
};

struct name_walk {
	struct compilation *cx;
	struct name_index *index;
	htab_t seen; /* holds hashes as pointers */
};

static uint64_t hash_name(enum name_kind kind, const char *name)
{
	return XXH3_64bits_withSeed(name, strlen(name), kind);
}

/* Every unit repeats the types of its headers, and the first is kept. */
static void add_name(struct name_walk *walk, enum name_kind kind, const char *name, Dwarf_Die *die)
{
	struct indexed_name entry = { name ? hash_name(kind, name) : 0, dwarf_dieoffset(die) };
	void **slot;

	if (!name)
		return;
	if (kind != NAME_VARIABLE) {
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		void *key = (void *)(uintptr_t)(entry.hash | 2);

		slot = htab_find_slot(walk->seen, key, INSERT);
		if (*slot)
			return;
		*slot = key;
	}
	PUSH(walk->cx, walk->index->names, entry);
}

static void add_enum(struct name_walk *walk, Dwarf_Die *type)
{
	Dwarf_Die die;

	add_name(walk, NAME_ENUM, dwarf_diename(type), type);
	for (int end = dwarf_child(type, &die); !end; end = dwarf_siblingof(&die, &die))
		add_name(walk, NAME_ENUMERATOR, dwarf_diename(&die), type);
}

static void add_die(struct name_walk *walk, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	if (tag == DW_TAG_typedef || tag == DW_TAG_base_type)
		add_name(walk, NAME_PLAIN_TYPE, dwarf_diename(die), die);
	else if (tag == DW_TAG_subprogram || dwarf_hasattr(die, DW_AT_declaration))
		return;
	else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
		add_name(walk, NAME_STRUCT, dwarf_diename(die), die);
	else if (tag == DW_TAG_union_type)
		add_name(walk, NAME_UNION, dwarf_diename(die), die);
	else if (tag == DW_TAG_enumeration_type)
		add_enum(walk, die);
	else if (tag == DW_TAG_variable &&
		 (dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value)))
		add_name(walk, NAME_VARIABLE, dwarf_diename(die), die);
}

static int compare_names(const void *left, const void *right)
{
	const struct indexed_name *a = left, *b = right;

	return a->hash != b->hash ? COMPARE(a->hash, b->hash) : COMPARE(a->die, b->die);
}

static uint64_t checksum(const struct name_index *index)
{
	return XXH3_64bits(index->names.items, index->names.count * sizeof(*index->names.items));
}

static bool read_cached(struct compilation *cx, const char *entry, struct name_index *index)
{
	size_t size = 0;
	struct indexed_name *names = cache_load(cx, entry, &size);

	if (!names || size < sizeof(*names))
		return false;
	index->names.items = names;
	index->names.count = size / sizeof(*names) - 1;
	if (names[index->names.count].hash == checksum(index))
		return true;
	*index = (struct name_index){ 0 };
	return false;
}

static void store(struct compilation *cx, const char *entry, struct name_index *index)
{
	PUSH(cx, index->names, (struct indexed_name){ checksum(index) });
	cache_store(cx, entry, index->names.items,
		    index->names.count-- * sizeof(*index->names.items));
}

static struct name_index *make_index(struct compilation *cx, struct image *image, Dwarf *dwarf)
{
	const char *entry = arena_printf(cx, "indexes/%s." INDEX_FORMAT, image->identity);
	struct name_walk walk = { cx, NEW(cx, struct name_index) };
	Dwarf_CU *next = NULL;
	Dwarf_Die unit, die;
	bool is_large = false;

	if (read_cached(cx, entry, walk.index))
		return walk.index;
	walk.seen = htab_create_alloc(0, htab_hash_pointer, htab_eq_pointer, NULL, xcalloc, free);
	while (dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0) {
		if (!is_large && dwarf_dieoffset(&unit) > FEWEST_BYTES_CACHED) {
			is_large = true;
			if (shows_progress(cx))
				report_progress("indexing the types and variables of %s, once",
						image->path);
		}
		for (int end = dwarf_child(&unit, &die); !end; end = dwarf_siblingof(&die, &die))
			add_die(&walk, &die);
	}
	htab_delete(walk.seen);
	SORT(walk.index->names, compare_names);
	if (is_large)
		store(cx, entry, walk.index);
	return walk.index;
}

die_list find_named(struct compilation *cx, struct image *image, enum name_kind kind,
		    const char *name)
{
	struct image_types *types = image_types(cx, image);
	uint64_t hash = hash_name(kind, name);
	const struct indexed_name *names;
	die_list found = { 0 };
	size_t low = 0, count;
	Dwarf_Addr bias;
	Dwarf *dwarf = image_dwarf(image, &bias);
	Dwarf_Die die;

	if (!dwarf)
		return found;
	if (!types->dwarf_names)
		types->dwarf_names = make_index(cx, image, dwarf);
	names = types->dwarf_names->names.items;
	count = types->dwarf_names->names.count;
	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (names[middle].hash < hash)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < count && names[low].hash == hash; low++) {
		if (dwarf_offdie(dwarf, names[low].die, &die))
			PUSH(cx, found, die);
	}
	return found;
}
