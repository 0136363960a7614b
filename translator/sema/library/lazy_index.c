// SPDX-License-Identifier: GPL-2.0-or-later
/* Skims tapsets for the names that they declare. */
#include "translator/sema/library/lazy_index.h"

static const struct {
	const char *keyword;
	const char *ends; /* of the part that holds the names */
} declarations[DECLARATION_KINDS] = {
	[DECLARES_FUNCTION] = { "function ", ":(" },
	[DECLARES_GLOBAL] = { "global ", "\n" },
	[DECLARES_ALIAS_FAMILY] = { "probe ", "={" },
};

static void add_name(struct compilation *cx, struct dictionary *names, const char *name,
		     struct lazy_file *file)
{
	lazy_file_list *files = dictionary_get(names, name);

	if (!files) {
		files = NEW(cx, lazy_file_list);
		dictionary_put(cx, names, name, files);
	}
	if (!files->count || files->items[files->count - 1] != file)
		PUSH(cx, *files, file);
}

/* Each item of the list starts with its name. */
static void add_names(struct compilation *cx, struct dictionary *names, const char *list,
		      const char *end, struct lazy_file *file)
{
	while (list < end) {
		size_t length = 0;

		list += strspn(list, ", \t\n");
		while (is_word_byte(list[length]))
			length++;
		add_name(cx, names, arena_copy(cx, list, length), file);
		list += strcspn(list, ",\n");
	}
}

void lazy_index_add(struct compilation *cx, struct lazy_index *lazy_index,
		    const struct tapset *tapset, const struct source *source)
{
	struct lazy_file *file = NEW(cx, struct lazy_file);

	*file = (struct lazy_file){ .tapset = tapset, .source = source };
	PUSH(cx, lazy_index->all, file);
	for (const char *line = source->text; *line; line += *line == '\n') {
		for (enum declaration_kind kind = 0; kind < DECLARATION_KINDS; kind++) {
			const char *keyword = declarations[kind].keyword, *end;

			if (*line != *keyword || !starts_with(line, keyword))
				continue;
			end = line + strcspn(line, declarations[kind].ends);
			if (kind != DECLARES_ALIAS_FAMILY || *end == '=')
				add_names(cx, &lazy_index->names[kind], line + strlen(keyword), end,
					  file);
		}
		line = strchrnul(line, '\n');
	}
}

lazy_file_list lazy_index_find(const struct lazy_index *lazy_index, enum declaration_kind kind,
			       const char *name)
{
	const lazy_file_list *files = dictionary_get(&lazy_index->names[kind], name);

	return files ? *files : (lazy_file_list){ 0 };
}
