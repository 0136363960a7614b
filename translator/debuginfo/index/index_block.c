// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts the functions that the indexer has found, and writes the block that index.h describes. */
#include "common/demangle.h"
#include "translator/debuginfo/index/indexer.h"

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
	return function->is_local || starts_with(function->linkage, "_ZZ") ||
	       function->name[0] == '{' ||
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

		if (function->is_placed_by_rows)
			continue;
		function->last_line =
			line_before(is_nested(function) ? next : next_outer, function);
		next = function;
		next_outer = is_nested(function) ? next_outer : function;
	}
}

/* The forms of a destructor are indexed apart, but have one text. They are sorted together. */
static void share_hidden_copies(struct indexer *indexer)
{
	struct found_function **all = indexer->functions.items;

	for (size_t first = 0, end = 0; first < indexer->functions.count; first = end) {
		bool has_any = false;

		for (; end < indexer->functions.count && !compare_by_name(all + first, all + end);
		     end++)
			has_any |= all[end]->has_hidden_copy;
		for (size_t i = first; i < end; i++)
			all[i]->has_hidden_copy = has_any;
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
			.included = function->included ? add_string(writer, function->included) : 0,
			.was_inlined = function->was_inlined,
			.has_hidden_copy = function->has_hidden_copy,
		};

		if (functions)
			functions[function_index] = entry;
		copies += entry.copy_count;
	}
}

/* It is measured first, because a large program's has tens of megabytes of names. */
void *write_index_block(struct indexer *indexer, size_t *size)
{
	struct block_writer writer = { 0 };
	struct indexed_function *functions;
	struct indexed_copy *copies;
	struct index_header *header;

	indexer->files.strings = sort_files(indexer);
	find_last_lines(indexer);
	SORT(indexer->functions, compare_by_name);
	share_hidden_copies(indexer);
	write_functions(indexer, &writer, NULL);
	*size = sizeof(*header) + indexer->functions.count * sizeof(*functions) +
		indexer->copy_count * sizeof(*copies) + writer.string_bytes;
	header = arena_adopt(indexer->cx, xmalloc(*size));
	*header = (struct index_header){ .magic = INDEX_MAGIC,
					 .function_count = (uint32_t)indexer->functions.count,
					 .copy_count = (uint32_t)indexer->copy_count,
					 .string_bytes = writer.string_bytes };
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
