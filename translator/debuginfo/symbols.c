// SPDX-License-Identifier: GPL-2.0-or-later
/* See symbols.h. */
#include "translator/debuginfo/symbols.h"

#include "translator/debuginfo/image.h"

#define MOST_NESTED_FUNCTIONS 16
#define RUST_HASH_LENGTH strlen("17h0123456789abcdefE")

static const char *without_version(struct compilation *cx, const char *name)
{
	const char *at = strchr(name, '@');

	return at ? arena_copy(cx, name, (size_t)(at - name)) : name;
}

symbol_list image_symbols(struct compilation *cx, struct image *image)
{
	int count = image->symbols.count || !image->module ? 0 :
							     dwfl_module_getsymtab(image->module);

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
			     ((struct symbol){ without_version(cx, name), address, entry.st_size,
					       GELF_ST_TYPE(entry.st_info) == STT_FUNC,
					       GELF_ST_BIND(entry.st_info) != STB_LOCAL,
					       GELF_ST_TYPE(entry.st_info) == STT_GNU_IFUNC }));
	}
	return image->symbols;
}

const struct symbol *find_symbol(struct compilation *cx, struct image *image, const char *name)
{
	symbol_list symbols = image_symbols(cx, image);

	for (size_t i = 0; i < symbols.count; i++) {
		if (streq(symbols.items[i].name, name))
			return &symbols.items[i];
	}
	return NULL;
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
	size_t low = 0, high;

	if (!image->functions.count) {
		for (size_t i = 0; i < symbols.count; i++) {
			if (symbols.items[i].is_function && symbols.items[i].size)
				PUSH(cx, image->functions, &symbols.items[i]);
		}
		SORT(image->functions, compare_functions);
	}
	for (high = image->functions.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (image->functions.items[middle]->address <= address)
			low = middle + 1;
		else
			high = middle;
	}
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
	symbol_list symbols = image_symbols(cx, image);
	struct dictionary found = { 0 };

	for (struct symbol *symbol = symbols.items; symbol < symbols.items + symbols.count;
	     symbol++) {
		if (starts_with(symbol->name, prefix))
			dictionary_put(cx, &found, symbol->name + strlen(prefix), symbol);
	}
	return found;
}

/* Padding before functions, and the kernel's trampolines for static and indirect calls. */
static bool is_scaffolding(const char *name)
{
	static const char *const prefixes[] = { "__pfx_", "__cfi_", "__SCT__", "__x86_indirect_" };

	for (size_t i = 0; name[0] == '_' && i < ARRAY_SIZE(prefixes); i++) {
		if (starts_with(name, prefixes[i]))
			return true;
	}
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

enum symbol_role role_of_symbol(const char *name)
{
	const char *suffixes = suffixes_of(name);

	if (is_scaffolding(name) ||
	    (suffixes && (strstr(suffixes, ".cold") || streq(suffixes, ".resolver"))))
		return SYMBOL_FRAGMENT;
	if (!suffixes)
		return SYMBOL_PLAIN;
	return strstr(suffixes, ".part.") ? SYMBOL_PART : SYMBOL_CLONE;
}

const char *function_of_symbol(struct compilation *cx, const char *name)
{
	const char *dot = suffixes_of(name);

	return dot ? arena_copy(cx, name, (size_t)(dot - name)) : name;
}
