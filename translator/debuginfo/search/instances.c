// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts the instances of each text, and those among them that have each line. */
#include "translator/debuginfo/search/instances.h"

#include "translator/debuginfo/map/code_map.h"

struct line_count {
	size_t instances;
	const struct indexed_function *last; /* that was counted */
};

struct text {
	size_t instances;
	bool is_optimised; /* if not, a line that an instance lacks is no part of that instance */
	struct dictionary lines; /* a struct line_count for each number */
};

struct instance {
	const struct text *text;
	size_t first_place, end_place;
};

/* A macro can declare several functions on one line, so the name counts too. */
static struct text *text_of(struct compilation *cx, struct instances *instances,
			    const struct function_index *index,
			    const struct indexed_function *function)
{
	const char *name = index->strings + function->name;
	word_key key = KEY(function->file, function->line);
	struct text *text;

	key_add_text(cx, &key, arena_copy(cx, name, strcspn(name, "<")));
	text = dictionary_get_key(&instances->texts, key);
	if (!text) {
		text = NEW(cx, struct text);
		dictionary_put_key(cx, &instances->texts, key, text);
	}
	return text;
}

static void count_line(struct compilation *cx, struct text *text,
		       const struct indexed_function *function, uint32_t line)
{
	struct line_count *count = dictionary_get_number(&text->lines, line);

	if (!count) {
		count = NEW(cx, struct line_count);
		dictionary_put_number(cx, &text->lines, line, count);
	}
	count->instances += count->last != function;
	count->last = function;
}

void add_instance(struct compilation *cx, struct instances *instances, struct image *image,
		  const struct function_index *index, const struct indexed_function *function,
		  const arrival_list *lines, size_t first_place, size_t end_place)
{
	struct text *text = text_of(cx, instances, index, function);

	text->instances++;
	for (size_t i = 0; i < function->copy_count; i++) {
		uint64_t die = index->copies[function->first_copy + i].die;
		struct code_map *map;

		text->is_optimised |= die && find_code_copy(cx, image, die, &map) &&
				      map->is_optimised;
		FOR_EACH(line, lines[i])
			count_line(cx, text, function, line.line);
	}
	PUSH(cx, instances->items,
	     ((struct instance){
		     .text = text, .first_place = first_place, .end_place = end_place }));
}

void doubt_lines_of_instances(const struct instances *instances, place_list places)
{
	FOR_EACH(instance, instances->items) {
		const struct text *text = instance.text;

		for (size_t i = instance.first_place; text->is_optimised && i < instance.end_place;
		     i++) {
			const struct line_count *count =
				dictionary_get_number(&text->lines, places.items[i].line);

			if (count->instances < text->instances)
				places.items[i].doubt |= DOUBT_DROPPED;
		}
	}
}
