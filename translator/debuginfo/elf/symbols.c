// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks symbols up by name or address, and tells their roles from their suffixes. */
#include "translator/debuginfo/elf/symbols.h"

#include <ctype.h>
#include <fnmatch.h>

#include "common/elf/go_functions.h"
#include "runtime/shared/search.h"
#include "translator/debuginfo/elf/image.h"

#define MOST_NESTED_FUNCTIONS 16
/* Sorting the names costs about as much as this many passes over them. */
#define MOST_SCANS 64
#define RUST_HASH_LENGTH strlen("17h0123456789abcdefE")

struct symbol_lookups {
	struct dictionary named; /* a symbol_list for each name asked for */
	size_t scans;
	VECTOR(const struct symbol *) by_name;
};

static const char *without_version(struct compilation *cx, const char *name)
{
	const char *at = strchr(name, '@');

	return at ? arena_copy(cx, name, (size_t)(at - name)) : name;
}

static void read_go_functions(struct compilation *cx, struct image *image)
{
	size_t count;
	AUTO_FREE struct go_function *functions = find_go_functions(image->elf, &count);

	for (const struct go_function *each = functions; each < functions + count; each++)
		PUSH(cx, image->symbols,
		     ((struct symbol){ .name = each->name,
				       .address = each->range.start,
				       .size = each->range.end - each->range.start,
				       .is_function = true }));
}

/* Go's linker leaves runtime.text in every symbol table that it writes. */
static bool lacks_go_functions(const struct image *image)
{
	if (image->is_kernel || !is_go_program(image->elf))
		return false;
	FOR_EACH(symbol, image->symbols) {
		if (streq(symbol.name, "runtime.text"))
			return false;
	}
	return true;
}

static void read_symbols(struct compilation *cx, struct image *image)
{
	int count = dwfl_module_getsymtab(image->module);

	RESERVE(cx, image->symbols, (size_t)MAX(count, 0));
	for (int i = 1; i < count; i++) {
		GElf_Sym entry;
		GElf_Addr address;
		GElf_Word section;
		const char *name = dwfl_module_getsym_info(image->module, i, &entry, &address,
							   &section, NULL, NULL);

		/* libdw gives -1 for a section that is not loaded. */
		if (name && *name && section != SHN_UNDEF && section != (GElf_Word)-1 &&
		    GELF_ST_TYPE(entry.st_info) != STT_FILE)
			PUSH(cx, image->symbols,
			     symbol_of_entry(&entry, without_version(cx, name), address));
	}
	if (lacks_go_functions(image))
		read_go_functions(cx, image);
}

symbol_list image_symbols(struct compilation *cx, struct image *image)
{
	if (!image->symbols.count && image->table.count)
		image->symbols = select_symbols(cx, &image->table, "", 0);
	else if (!image->symbols.count && image->module)
		read_symbols(cx, image);
	return image->symbols;
}

static struct symbol_lookups *lookups_of(struct compilation *cx, struct image *image)
{
	if (!image->lookups)
		image->lookups = NEW(cx, struct symbol_lookups);
	return image->lookups;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(const struct symbol *const *)a)->name,
		      (*(const struct symbol *const *)b)->name);
}

static int compare_positions(const void *a, const void *b)
{
	return COMPARE(*(const struct symbol *const *)a, *(const struct symbol *const *)b);
}

static symbol_list search_sorted(struct compilation *cx, struct image *image, const char *text,
				 size_t length)
{
	struct symbol_lookups *lookups = image->lookups;
	symbol_list all = image_symbols(cx, image), found = { 0 };
	VECTOR(const struct symbol *) matches = { 0 };
	size_t low;

	if (!lookups->by_name.count) {
		RESERVE(cx, lookups->by_name, all.count);
		for (size_t i = 0; i < all.count; i++)
			PUSH(cx, lookups->by_name, &all.items[i]);
		SORT(lookups->by_name, compare_names);
	}
	low = TL_PARTITION_POINT(i, all.count, strcmp(lookups->by_name.items[i]->name, text) < 0);
	for (; low < all.count && name_starts_with(lookups->by_name.items[low]->name, text, length);
	     low++)
		PUSH(cx, matches, lookups->by_name.items[low]);
	SORT(matches, compare_positions);
	FOR_EACH(match, matches)
		PUSH(cx, found, *match);
	return found;
}

/* As select_symbols(). */
static symbol_list search_symbols(struct compilation *cx, struct image *image, const char *text,
				  size_t length)
{
	symbol_list all, found = { 0 };

	if (++lookups_of(cx, image)->scans > MOST_SCANS)
		return search_sorted(cx, image, text, length);
	if (image->table.count)
		return select_symbols(cx, &image->table, text, length);
	all = image_symbols(cx, image);
	FOR_EACH(symbol, all) {
		if (name_starts_with(symbol.name, text, length))
			PUSH(cx, found, symbol);
	}
	return found;
}

symbol_list symbols_starting_with(struct compilation *cx, struct image *image, const char *prefix)
{
	return *prefix ? search_symbols(cx, image, prefix, strlen(prefix)) :
			 image_symbols(cx, image);
}

symbol_list symbols_named(struct compilation *cx, struct image *image, const char *name)
{
	struct dictionary *named = &lookups_of(cx, image)->named;
	symbol_list *found = dictionary_get(named, name);

	if (!found) {
		found = NEW(cx, symbol_list);
		*found = search_symbols(cx, image, name, strlen(name) + 1);
		dictionary_put(cx, named, arena_copy(cx, name, strlen(name)), found);
	}
	return *found;
}

const struct symbol *find_symbol(struct compilation *cx, struct image *image, const char *name)
{
	return symbols_named(cx, image, name).items;
}

/* Of those at one address, the first in the table comes last. */
static int compare_functions(const void *left, const void *right)
{
	const struct symbol *a = *(const struct symbol *const *)left;
	const struct symbol *b = *(const struct symbol *const *)right;

	return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(b, a);
}

const struct symbol *function_symbol_at(struct compilation *cx, struct image *image,
					uint64_t address)
{
	symbol_list symbols = image_symbols(cx, image);
	size_t low;

	if (!image->functions.count) {
		for (size_t i = 0; i < symbols.count; i++) {
			if (symbols.items[i].is_function && symbols.items[i].size)
				PUSH(cx, image->functions, &symbols.items[i]);
		}
		SORT(image->functions, compare_functions);
	}
	low = TL_PARTITION_POINT(i, image->functions.count,
				 image->functions.items[i]->address <= address);
	/* In assembly, one function may lie within another. */
	for (size_t i = low; i-- > 0 && low - i <= MOST_NESTED_FUNCTIONS;) {
		if (address - image->functions.items[i]->address < image->functions.items[i]->size)
			return image->functions.items[i];
	}
	return NULL;
}

uint64_t image_address_of(struct compilation *cx, struct image *image, const char *name)
{
	const struct symbol *symbol = find_symbol(cx, image, name);

	return symbol ? symbol->address : 0;
}

struct dictionary symbols_with_prefix(struct compilation *cx, struct image *image,
				      const char *prefix)
{
	symbol_list symbols = symbols_starting_with(cx, image, prefix);
	struct dictionary found = { 0 };

	for (size_t i = 0; i < symbols.count; i++)
		dictionary_put(cx, &found, symbols.items[i].name + strlen(prefix),
			       &symbols.items[i]);
	return found;
}

bool is_return_thunk(const char *name)
{
	return ends_with(name, "_return_thunk");
}

/* Padding before functions, and the thunks of static calls, indirect branches and returns. */
static bool is_scaffolding(const char *name)
{
	static const char *const prefixes[] = { "__pfx_",
						"__cfi_",
						"__SCT__",
						"__llvm_retpoline_",
						"__llvm_external_retpoline_",
						"__llvm_lvi_thunk_" };

	for (size_t i = 0; name[0] == '_' && i < ARRAY_SIZE(prefixes); i++) {
		if (starts_with(name, prefixes[i]))
			return true;
	}
	if (starts_with(name, "__") && strstr(name, "_thunk"))
		return !fnmatch("__*_indirect_*", name, 0) || is_return_thunk(name);
	return name[0] == '.';
}

/* Rust's older mangling has dots of its own, before the hash that ends it. */
static const char *suffixes_of(const char *name)
{
	const char *dot = strchr(name, '.');

	for (const char *hash = dot;
	     hash && starts_with(name, "_ZN") && (hash = strstr(hash, "17h")); hash++) {
		if (strlen(hash) >= RUST_HASH_LENGTH && hash[RUST_HASH_LENGTH - 1] == 'E')
			return strchr(hash, '.');
	}
	return dot;
}

/* LLVM names what partial inlining leaves behind by a number and a label, as in f.1.if.end. */
static bool is_left_by_partial_inlining(const char *suffixes)
{
	static const char *const others[] = {
		".isra",     ".constprop",  ".part",	    ".llvm",
		".lto_priv", ".localalias", ".specialized", ".__uniq"
	};
	const char *label = suffixes + 1 + strspn(suffixes + 1, "0123456789");

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (starts_with(label, others[i]))
			return false;
	}
	return label > suffixes + 1 && label[0] == '.' && isalpha((unsigned char)label[1]);
}

static bool is_outlined(const char *suffixes)
{
	static const char *const regions[] = { "._omp_fn.", "._omp_cpyfn.", "._loopfn." };
	static const char *const coroutine_parts[] = { ".resume", ".destroy", ".cleanup",
						       ".actor" };

	for (size_t i = 0; i < ARRAY_SIZE(regions); i++) {
		if (strstr(suffixes, regions[i]))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(coroutine_parts); i++) {
		if (ends_with(suffixes, coroutine_parts[i]))
			return true;
	}
	return is_left_by_partial_inlining(suffixes);
}

/* Besides .cold, these are the suffixes of clang's basic block sections. */
static bool is_fragment(const char *suffixes)
{
	return strstr(suffixes, ".cold") || strstr(suffixes, ".__part.") ||
	       ends_with(suffixes, ".eh") || streq(suffixes, ".resolver");
}

enum symbol_role role_of_symbol(const char *name)
{
	const char *suffixes = suffixes_of(name);

	if (is_scaffolding(name) || (suffixes && is_fragment(suffixes)))
		return SYMBOL_FRAGMENT;
	if (!suffixes)
		return SYMBOL_PLAIN;
	if (is_outlined(suffixes))
		return SYMBOL_OUTLINED;
	return strstr(suffixes, ".part.") ? SYMBOL_PART : SYMBOL_CLONE;
}

const char *function_of_symbol(struct compilation *cx, const char *name)
{
	const char *dot = suffixes_of(name);

	return dot ? arena_copy(cx, name, (size_t)(dot - name)) : name;
}
