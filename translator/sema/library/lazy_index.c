// SPDX-License-Identifier: GPL-2.0-or-later
/* See lazy_index.h. */
#include "translator/sema/library/lazy_index.h"

static const struct {
	const char *keyword;
	const char *ends; /* of the part that holds the names */
} declarations[SHELF_KINDS] = {
	[SHELF_FUNCTION] = { "function ", ":(" },
	[SHELF_GLOBAL] = { "global ", "\n" },
	[SHELF_ALIAS_FAMILY] = { "probe ", "={" },
};

static void add_name(struct compilation *cx, struct dictionary *names, const char *name,
		     struct shelved *file)
{
	shelved_list *files = dictionary_get(names, name);

	if (!files) {
		files = NEW(cx, shelved_list);
		dictionary_put(cx, names, name, files);
	}
	if (!files->count || files->items[files->count - 1] != file)
		PUSH(cx, *files, file);
}

/* Each item of the list starts with its name. */
static void add_names(struct compilation *cx, struct dictionary *names, const char *list,
		      const char *end, struct shelved *file)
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

void shelf_add(struct compilation *cx, struct shelf *shelf, const struct tapset *tapset,
	       const struct source *source)
{
	struct shelved *file = NEW(cx, struct shelved);

	*file = (struct shelved){ tapset, source };
	PUSH(cx, shelf->all, file);
	for (const char *line = source->text; *line; line += *line == '\n') {
		for (enum shelf_kind kind = 0; kind < SHELF_KINDS; kind++) {
			const char *keyword = declarations[kind].keyword, *end;

			if (*line != *keyword || !starts_with(line, keyword))
				continue;
			end = line + strcspn(line, declarations[kind].ends);
			if (kind != SHELF_ALIAS_FAMILY || *end == '=')
				add_names(cx, &shelf->names[kind], line + strlen(keyword), end,
					  file);
		}
		line = strchrnul(line, '\n');
	}
}

shelved_list shelf_find(const struct shelf *shelf, enum shelf_kind kind, const char *name)
{
	const shelved_list *files = dictionary_get(&shelf->names[kind], name);

	return files ? *files : (shelved_list){ 0 };
}
