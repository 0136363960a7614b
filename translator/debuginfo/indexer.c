// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks debuginfo to make the block that index.h describes. */
#include <dwarf.h>

#include "translator/debuginfo/index.h"

#define DEEPEST_SCOPE 1000

struct found_function {
	const char *name, *file;
	uint32_t line, last_line;
	VECTOR(struct indexed_copy) copies;
	struct found_function *namesake;
};

struct indexer {
	struct compilation *cx;
	struct image *image;
	Dwarf_Addr bias;
	VECTOR(uint64_t) parts; /* sorted addresses of the pieces split off from functions */
	struct dictionary by_name;
	struct string_set files;
	VECTOR(struct found_function *) functions;
	size_t copy_count;

	/* Successive functions mostly come from one file. */
	const char *last_spelling, *last_file;
};

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void find_parts(struct indexer *indexer)
{
	symbol_list symbols = image_symbols(indexer->cx, indexer->image);

	FOR_EACH(symbol, symbols) {
		if (symbol.is_function && role_of_symbol(symbol.name) >= SYMBOL_PART &&
		    strchr(symbol.name, '.') && !starts_with(symbol.name, "__pfx_"))
			PUSH(indexer->cx, indexer->parts, symbol.address);
	}
	SORT(indexer->parts, compare_addresses);
}

static bool is_part(const struct indexer *indexer, uint64_t address)
{
	return indexer->parts.count && bsearch(&address, indexer->parts.items, indexer->parts.count,
					       sizeof(address), compare_addresses);
}

/* dwarf_decl_file() looks in the wrong unit under LTO, and rejects DWARF 5's file 0. */
const char *declaring_file(Dwarf_Die *function, Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word number;
	size_t count;

	if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &number) ||
	    !dwarf_cu_die(attribute.cu, unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(unit, &files, &count) || number >= count)
		return NULL;
	return dwarf_filesrc(files, number, NULL, NULL);
}

/* The result is unique, so files can be compared by address. */
static const char *file_of(struct indexer *indexer, Dwarf_Die *die)
{
	Dwarf_Die unit;
	const char *spelling = declaring_file(die, &unit), *name;
	size_t number;

	if (spelling && spelling == indexer->last_spelling)
		return indexer->last_file;
	name = spelling ? image_source_name(indexer->cx, indexer->image, &unit, spelling) : "";
	number = string_set_add(indexer->cx, &indexer->files, name);
	indexer->last_spelling = spelling;
	indexer->last_file = indexer->files.strings.items[number];
	return indexer->last_file;
}

static struct found_function *function_of(struct indexer *indexer, Dwarf_Die *die, const char *name)
{
	struct found_function *first = dictionary_get(&indexer->by_name, name), *function;
	const char *file = file_of(indexer, die);
	int line = 0;

	dwarf_decl_line(die, &line);
	for (function = first; function; function = function->namesake) {
		if (function->file == file && function->line == (uint32_t)line)
			return function;
	}
	function = NEW(indexer->cx, struct found_function);
	*function = (struct found_function){ name, file, (uint32_t)line, .namesake = first };
	dictionary_put(indexer->cx, &indexer->by_name, name, function);
	PUSH(indexer->cx, indexer->functions, function);
	return function;
}

/* Compilers list first the range that holds the entry. */
/*
 * gcc describes a part that it has put back as the function calling itself, from its declaration.
 */
static bool is_rejoined_part(Dwarf_Die *die, const struct found_function *function,
			     const struct found_function *enclosing)
{
	Dwarf_Attribute attribute;
	Dwarf_Word line = function->line;

	dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &line);
	return function == enclosing && line == function->line;
}

/* Returns the function that @die is a copy of, or NULL if it has no code. */
static const struct found_function *add_copy(struct indexer *indexer, Dwarf_Die *die,
					     const struct found_function *enclosing)
{
	struct indexed_copy copy = { .die = dwarf_dieoffset(die) };
	struct found_function *function;
	const char *name;
	Dwarf_Addr entry;

	if (!die_entry(die, &entry) || !(name = dwarf_diename(die)))
		return NULL;
	function = function_of(indexer, die, name);
	copy.entry = entry + indexer->bias;
	if (dwarf_tag(die) == DW_TAG_inlined_subroutine)
		copy.kind = is_rejoined_part(die, function, enclosing) ? COPY_PART : COPY_INLINED;
	else
		copy.kind = is_part(indexer, copy.entry) ? COPY_PART : COPY_CALLED;
	PUSH(indexer->cx, function->copies, copy);
	indexer->copy_count++;
	return function;
}

static void walk_scope(struct indexer *indexer, Dwarf_Die *scope,
		       const struct found_function *enclosing, unsigned int depth)
{
	const struct found_function *function;
	Dwarf_Die die;

	if (depth > DEEPEST_SCOPE || dwarf_child(scope, &die) != 0)
		return;
	do {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
		case DW_TAG_inlined_subroutine:
			function = add_copy(indexer, &die, enclosing);
			if (function)
				walk_scope(indexer, &die, function, depth + 1);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_namespace:
			walk_scope(indexer, &die, enclosing, depth + 1);
			break;
		default:
			break;
		}
	} while (dwarf_siblingof(&die, &die) == 0);
}

static int compare_by_place(const void *left, const void *right)
{
	const struct found_function *a = *(struct found_function *const *)left;
	const struct found_function *b = *(struct found_function *const *)right;

	return a->file != b->file ? strcmp(a->file, b->file) : COMPARE(a->line, b->line);
}

static int compare_by_name(const void *left, const void *right)
{
	int order = strcmp((*(struct found_function *const *)left)->name,
			   (*(struct found_function *const *)right)->name);

	return order ? order : compare_by_place(left, right);
}

static void find_last_lines(struct indexer *indexer)
{
	const struct found_function *next = NULL;

	SORT(indexer->functions, compare_by_place);
	for (size_t i = indexer->functions.count; i-- > 0;) {
		struct found_function *function = indexer->functions.items[i];

		if (!next || next->file != function->file)
			function->last_line = UINT32_MAX;
		else
			function->last_line = next->line == function->line ? next->last_line :
									     next->line - 1;
		next = function;
	}
}

static uint32_t add_string(FILE *strings, const char *text)
{
	uint32_t offset = (uint32_t)ftell(strings);

	fwrite(text, strlen(text) + 1, 1, strings);
	return offset;
}

static void write_functions(struct indexer *indexer, FILE *out, FILE *strings)
{
	uint32_t *file_offsets = NEW_ARRAY(indexer->cx, uint32_t, indexer->files.strings.count);
	uint32_t copies = 0;

	FOR_EACH(file, indexer->files.strings)
		file_offsets[file_index] = add_string(strings, file);
	FOR_EACH(function, indexer->functions) {
		struct indexed_function entry = {
			.name = add_string(strings, function->name),
			.file = file_offsets[string_set_add(indexer->cx, &indexer->files,
							    function->file)],
			.line = function->line,
			.last_line = function->last_line,
			.first_copy = copies,
			.copy_count = (uint32_t)function->copies.count,
		};

		fwrite(&entry, sizeof(entry), 1, out);
		copies += entry.copy_count;
	}
}

static void *write_block(struct indexer *indexer, size_t *size)
{
	struct index_header header = {
		.function_count = (uint32_t)indexer->functions.count,
		.copy_count = (uint32_t)indexer->copy_count,
	};
	AUTO_FREE char *string_bytes = NULL;
	char *block;
	size_t string_size;
	FILE *out = open_text(&block, size), *strings = open_text(&string_bytes, &string_size);

	fwrite(&header, sizeof(header), 1, out);
	add_string(strings, "");
	write_functions(indexer, out, strings);
	FOR_EACH(function, indexer->functions)
		fwrite(function->copies.items, sizeof(struct indexed_copy), function->copies.count,
		       out);
	fclose(strings);
	fwrite(string_bytes, string_size, 1, out);
	fclose(out);
	memcpy(header.magic, INDEX_MAGIC, sizeof(header.magic));
	header.string_bytes = (uint32_t)string_size;
	memcpy(block, &header, sizeof(header));
	return arena_adopt(indexer->cx, block);
}

void *index_units(struct compilation *cx, struct image *image, unit_list units, size_t *size)
{
	struct indexer indexer = { .cx = cx, .image = image };
	Dwarf *dwarf = image_dwarf(image, &indexer.bias);
	Dwarf_Die unit;

	find_parts(&indexer);
	FOR_EACH(offset, units) {
		if (dwarf_offdie(dwarf, offset, &unit))
			walk_scope(&indexer, &unit, NULL, 0);
	}
	find_last_lines(&indexer);
	SORT(indexer.functions, compare_by_name);
	return write_block(&indexer, size);
}
