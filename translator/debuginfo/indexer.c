// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks debuginfo to make the block that index.h describes. */
#include <stddef.h>

#include <libiberty/hashtab.h>

#include "common/code/unit_loans.h"
#include "common/demangle.h"
#include "translator/debuginfo/declarations.h"
#include "translator/debuginfo/index.h"

#define DEEPEST_SCOPE 1000
#define LAMBDA "operator()"

struct found_function {
	const char *name, *linkage;
	size_t file; /* its number in the indexer's set */
	uint32_t line, last_line;
	bool was_inlined;
	VECTOR(struct indexed_copy) copies;
	struct found_function *namesake;
};

/* The function of an abstract DIE, by its address; or that of an entry in the code. */
struct known {
	uintptr_t key;
	struct found_function *function;
};

struct indexer {
	struct compilation *cx;
	struct compilation scratch; /* for all but the block: a kernel's takes 60 MB */
	struct image *image;
	Dwarf_Addr bias;
	address_list parts; /* sorted addresses of the pieces split off from functions */
	struct dictionary by_name;
	struct string_set files;
	VECTOR(struct found_function *) functions;
	size_t copy_count;
	htab_t origins, entries; /* each holds struct known */
	bool is_scoped, is_rust; /* of the unit */

	/* Successive functions mostly come from one file. */
	const char *last_spelling;
	size_t last_file;
};

static hashval_t hash_known(const void *known)
{
	return (hashval_t)((const struct known *)known)->key;
}

static int is_same_known(const void *a, const void *b)
{
	return ((const struct known *)a)->key == ((const struct known *)b)->key;
}

/* Its function is NULL if it is new. */
static struct known *known_in(struct indexer *indexer, htab_t table, uintptr_t key)
{
	struct known **slot =
		(struct known **)htab_find_slot(table, &(struct known){ key }, INSERT);

	if (!*slot) {
		*slot = NEW(&indexer->scratch, struct known);
		(*slot)->key = key;
	}
	return *slot;
}

static void find_parts(struct indexer *indexer)
{
	symbol_list symbols = image_symbols(indexer->cx, indexer->image);

	FOR_EACH(symbol, symbols) {
		if (symbol.is_function && role_of_symbol(symbol.name) >= SYMBOL_PART &&
		    strchr(symbol.name, '.') && !starts_with(symbol.name, "__pfx_"))
			PUSH(&indexer->scratch, indexer->parts, symbol.address);
	}
	SORT(indexer->parts, compare_addresses);
}

static bool is_part(const struct indexer *indexer, uint64_t address)
{
	return indexer->parts.count && bsearch(&address, indexer->parts.items, indexer->parts.count,
					       sizeof(address), compare_addresses);
}

static size_t file_of(struct indexer *indexer, struct declared_place *place)
{
	const char *spelling = place->file, *name;

	if (spelling && spelling == indexer->last_spelling)
		return indexer->last_file;
	name = spelling ? image_source_name(indexer->cx, indexer->image, &place->unit, spelling) :
			  "";
	indexer->last_spelling = spelling;
	indexer->last_file = string_set_add(&indexer->scratch, &indexer->files, name);
	return indexer->last_file;
}

/* gcc gives no mangled name to what only its own unit can see. */
static const char *linkage_of(struct indexer *indexer, Dwarf_Die *die)
{
	const char *linkage = indexer->is_scoped ? die_linkage_name(die) : "";

	if (linkage && is_mangled(linkage))
		return linkage;
	if (linkage)
		return "";
	linkage = die_scoped_name(indexer->cx, indexer->image, die);
	/* A lambda's class has no name, and nor has its function a place. */
	if (!ends_with(linkage, "::" LAMBDA) || dwarf_hasattr_integrate(die, DW_AT_decl_file))
		return linkage;
	return arena_printf(indexer->cx, "%.*s{lambda}::" LAMBDA,
			    (int)(strlen(linkage) - strlen(LAMBDA)), linkage);
}

/* NULL if it has no name. */
static struct found_function *function_of(struct indexer *indexer, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die), *linkage, *key;
	struct found_function *first, *function;
	struct declared_place place;
	size_t file;

	if (!name)
		return NULL;
	linkage = linkage_of(indexer, die);
	key = *linkage ? linkage : name;
	first = dictionary_get(&indexer->by_name, key);
	/* Only a function of one unit can share its mangled name with another. */
	if (first && is_mangled(key) && dwarf_hasattr_integrate(die, DW_AT_external))
		return first;
	place = declared_at(indexer->cx, indexer->image, die);
	file = file_of(indexer, &place);
	for (function = first; function; function = function->namesake) {
		if (function->file == file && function->line == place.line)
			return function;
	}
	function = NEW(&indexer->scratch, struct found_function);
	*function = (struct found_function){ name, linkage, file, place.line, .namesake = first };
	dictionary_put(&indexer->scratch, &indexer->by_name, key, function);
	PUSH(&indexer->scratch, indexer->functions, function);
	return function;
}

static struct found_function *function_of_inlined(struct indexer *indexer, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	struct known *known;
	Dwarf_Die origin;

	if (!dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin))
		return function_of(indexer, die);
	known = known_in(indexer, indexer->origins, (uintptr_t)origin.addr);
	if (!known->function)
		known->function = function_of(indexer, &origin);
	return known->function;
}

/*
 * gcc describes a part that it has put back as the function calling itself, from its declaration.
 * The destructor that frees an object holds the one that does the rest.
 */
static bool is_rejoined_part(Dwarf_Die *die, const struct found_function *function,
			     const struct found_function *enclosing)
{
	Dwarf_Attribute attribute;
	Dwarf_Word line = function->line;
	size_t length = strlen(function->linkage);

	if (function->name[0] == '~' && enclosing && ends_with(enclosing->linkage, "D0Ev") &&
	    strlen(enclosing->linkage) == length &&
	    !strncmp(function->linkage, enclosing->linkage, length - strlen("0Ev")))
		return true;
	dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &line);
	return function == enclosing && line == function->line;
}

static void add_copy(struct indexer *indexer, struct found_function *function, Dwarf_Die *die,
		     uint64_t entry, enum copy_kind kind)
{
	Dwarf_Word inlining = DW_INL_not_inlined;
	Dwarf_Attribute attribute;

	if (kind == COPY_CALLED)
		dwarf_formudata(dwarf_attr_integrate(die, DW_AT_inline, &attribute), &inlining);
	function->was_inlined |= inlining == DW_INL_inlined || inlining == DW_INL_declared_inlined;
	PUSH(&indexer->scratch, function->copies,
	     ((struct indexed_copy){ entry, die_reference(indexer->image, die),
				     dwarf_tag(die) == DW_TAG_subprogram, kind }));
	indexer->copy_count++;
}

static void take_symbol(struct indexer *indexer, struct found_function *function, uint64_t entry)
{
	const struct symbol *symbol = function_symbol_at(indexer->cx, indexer->image, entry);

	if (symbol && is_mangled(symbol->name))
		function->linkage = function_of_symbol(indexer->cx, symbol->name);
}

static void walk_scope(struct indexer *indexer, Dwarf_Die *scope, struct found_function *enclosing,
		       unsigned int depth);

/*
 * A linker keeps one of the copies that C++ has in many units. It leaves the debuginfo of the
 * others at address 0, or points it at the one that it kept.
 */
static void walk_function(struct indexer *indexer, Dwarf_Die *die, uint64_t entry,
			  struct found_function *enclosing, unsigned int depth)
{
	struct found_function *function;
	struct known *known = NULL;
	uint64_t offset;

	if (!indexer->image->is_kernel) {
		if (!image_file_offset(indexer->image, entry, true, &offset))
			return;
		known = known_in(indexer, indexer->entries, entry);
	}
	/* An OpenMP region is described inside its function. */
	function = enclosing && is_part(indexer, entry) ? enclosing : function_of(indexer, die);
	if (known && function && known->function == function)
		return;
	if (function && *function->linkage && !is_mangled(function->linkage))
		take_symbol(indexer, function, entry);
	if (function)
		add_copy(indexer, function, die, entry,
			 is_part(indexer, entry) ? COPY_PART : COPY_CALLED);
	if (known && known->function)
		return;
	if (known)
		known->function = function;
	walk_scope(indexer, die, function, depth + 1);
}

static void walk_inlined(struct indexer *indexer, Dwarf_Die *die, uint64_t entry,
			 const struct found_function *enclosing, unsigned int depth)
{
	struct found_function *function = function_of_inlined(indexer, die);

	if (function)
		add_copy(indexer, function, die, entry,
			 is_rejoined_part(die, function, enclosing) ||
					 (indexer->is_scoped && is_coroutine_body(die)) ?
				 COPY_PART :
				 COPY_INLINED);
	walk_scope(indexer, die, function, depth + 1);
}

/* The methods of a local class are defined inside it, as all are in Rust. */
static void walk_local_classes(struct indexer *indexer, Dwarf_Die *scope, unsigned int depth)
{
	Dwarf_Addr entry;
	Dwarf_Die die;

	for (int end = depth > DEEPEST_SCOPE || dwarf_child(scope, &die); !end;
	     end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram && function_entry(indexer->image, &die, &entry))
			walk_function(indexer, &die, entry + indexer->bias, NULL, depth);
		else if (is_class_tag(tag) || tag == DW_TAG_lexical_block ||
			 (tag == DW_TAG_subprogram && !dwarf_hasattr(&die, DW_AT_declaration)))
			walk_local_classes(indexer, &die, depth + 1);
	}
}

static void walk_scope(struct indexer *indexer, Dwarf_Die *scope, struct found_function *enclosing,
		       unsigned int depth)
{
	Dwarf_Addr entry;
	Dwarf_Die die;

	for (int end = depth > DEEPEST_SCOPE || dwarf_child(scope, &die); !end;
	     end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_module)
			walk_scope(indexer, &die, enclosing, depth + 1);
		else if (tag == DW_TAG_inlined_subroutine && die_entry(&die, &entry))
			walk_inlined(indexer, &die, entry + indexer->bias, enclosing, depth);
		else if (tag == DW_TAG_subprogram && function_entry(indexer->image, &die, &entry))
			walk_function(indexer, &die, entry + indexer->bias, enclosing, depth);
		else if (indexer->is_scoped &&
			 ((is_class_tag(tag) && (enclosing || indexer->is_rust)) ||
			  (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_inline))))
			walk_local_classes(indexer, &die, depth + 1);
	}
}

static int compare_by_place(const void *left, const void *right)
{
	const struct found_function *a = *(struct found_function *const *)left;
	const struct found_function *b = *(struct found_function *const *)right;

	return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->line, b->line);
}

static int compare_by_name(const void *left, const void *right)
{
	int order = strcmp((*(struct found_function *const *)left)->name,
			   (*(struct found_function *const *)right)->name);

	return order ? order : compare_by_place(left, right);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(**(const char **const *)a, **(const char **const *)b);
}

/* Numbers the files in the order of their names, so that functions are quick to sort. */
static string_list sort_files(struct indexer *indexer)
{
	string_list found = indexer->files.strings, sorted = { 0 };
	size_t *ranks = NEW_ARRAY(&indexer->scratch, size_t, found.count);
	VECTOR(const char **) order = { 0 };

	for (size_t i = 0; i < found.count; i++)
		PUSH(&indexer->scratch, order, &found.items[i]);
	SORT(order, compare_files);
	FOR_EACH(file, order) {
		ranks[file - found.items] = file_index;
		PUSH(&indexer->scratch, sorted, *file);
	}
	FOR_EACH(function, indexer->functions)
		function->file = ranks[function->file];
	return sorted;
}

/* A lambda, a closure or a method of a local class, after which the function around it goes on. */
static bool is_nested(const struct found_function *function)
{
	return starts_with(function->linkage, "_ZZ") || function->name[0] == '{' ||
	       (starts_with(function->name, LAMBDA) && !is_mangled(function->linkage));
}

static uint32_t line_before(const struct found_function *next,
			    const struct found_function *function)
{
	if (!next || next->file != function->file)
		return UINT32_MAX;
	return next->line == function->line ? next->last_line : next->line - 1;
}

static void find_last_lines(struct indexer *indexer)
{
	const struct found_function *next = NULL, *next_outer = NULL;

	SORT(indexer->functions, compare_by_place);
	for (size_t i = indexer->functions.count; i-- > 0;) {
		struct found_function *function = indexer->functions.items[i];

		function->last_line =
			line_before(is_nested(function) ? next : next_outer, function);
		next = function;
		next_outer = is_nested(function) ? next_outer : function;
	}
}

struct block_writer {
	char *strings;
	uint32_t string_bytes;
};

/* Only counts, until there is somewhere to write. */
static uint32_t add_string(struct block_writer *writer, const char *text)
{
	uint32_t offset = writer->string_bytes;
	size_t size = strlen(text) + 1;

	if (writer->strings)
		memcpy(writer->strings + offset, text, size);
	writer->string_bytes += (uint32_t)size;
	return offset;
}

static void write_functions(struct indexer *indexer, struct block_writer *writer,
			    struct indexed_function *functions)
{
	uint32_t *file_offsets =
		NEW_ARRAY(&indexer->scratch, uint32_t, indexer->files.strings.count);
	uint32_t copies = 0;

	writer->string_bytes = 0;
	add_string(writer, "");
	FOR_EACH(file, indexer->files.strings)
		file_offsets[file_index] = add_string(writer, file);
	FOR_EACH(function, indexer->functions) {
		struct indexed_function entry = {
			.name = add_string(writer, function->name),
			.file = file_offsets[function->file],
			.line = function->line,
			.last_line = function->last_line,
			.first_copy = copies,
			.copy_count = (uint32_t)function->copies.count,
			.linkage = *function->linkage ? add_string(writer, function->linkage) : 0,
			.was_inlined = function->was_inlined,
		};

		if (functions)
			functions[function_index] = entry;
		copies += entry.copy_count;
	}
}

/* It is measured first, because a large program's has tens of megabytes of names. */
static void *write_block(struct indexer *indexer, size_t *size)
{
	struct block_writer writer = { 0 };
	struct indexed_function *functions;
	struct indexed_copy *copies;
	struct index_header *header;

	write_functions(indexer, &writer, NULL);
	*size = sizeof(*header) + indexer->functions.count * sizeof(*functions) +
		indexer->copy_count * sizeof(*copies) + writer.string_bytes;
	header = arena_adopt(indexer->cx, xmalloc(*size));
	*header = (struct index_header){ INDEX_MAGIC, (uint32_t)indexer->functions.count,
					 (uint32_t)indexer->copy_count, writer.string_bytes };
	functions = (struct indexed_function *)(header + 1);
	copies = (struct indexed_copy *)(functions + indexer->functions.count);
	FOR_EACH(function, indexer->functions) {
		FOR_EACH(copy, function->copies)
			*copies++ = copy;
	}
	writer.strings = (char *)copies;
	write_functions(indexer, &writer, functions);
	return header;
}

void *index_units(struct compilation *cx, struct image *image, die_list units, size_t *size)
{
	struct indexer indexer = {
		.cx = cx,
		.image = image,
		.origins = htab_create_alloc(0, hash_known, is_same_known, NULL, xcalloc, free),
		.entries = htab_create_alloc(0, hash_known, is_same_known, NULL, xcalloc, free),
	};
	struct unit_lender lender = { image_dwarf(image, &indexer.bias) };
	void *block;

	compilation_init(&indexer.scratch, cx->options);
	find_parts(&indexer);
	FOR_EACH(unit, units) {
		/* A program's image keeps DIEs, for the scopes of names. */
		if (image->is_kernel)
			unit = borrow_unit(&lender, unit);
		indexer.last_spelling = NULL;
		indexer.is_scoped = !image->is_kernel && die_is_scoped(&unit);
		htab_empty(indexer.origins);
		indexer.is_rust = die_language(&unit) == DW_LANG_Rust;
		walk_scope(&indexer, &unit, NULL, 0);
	}
	unit_lender_deinit(&lender);
	htab_delete(indexer.origins);
	htab_delete(indexer.entries);
	indexer.files.strings = sort_files(&indexer);
	find_last_lines(&indexer);
	SORT(indexer.functions, compare_by_name);
	block = write_block(&indexer, size);
	compilation_deinit(&indexer.scratch);
	return block;
}
