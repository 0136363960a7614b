/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The instances of a template are separate functions with one text. A line's hits are added up over
 * all that a pattern names, so they are short if one instance has no code left of that line.
 */
#ifndef TAPLINE_DEBUGINFO_SEARCH_INSTANCES_H
#define TAPLINE_DEBUGINFO_SEARCH_INSTANCES_H

#include "translator/debuginfo/index/index.h"
#include "translator/debuginfo/search/search.h"

/* All zero is an empty one. */
struct instances {
	struct dictionary texts;
	VECTOR(struct instance) items;
};

/*
 * Notes a function that a search for lines has reached. @lines has a list for each of its copies,
 * and its places are those of the search from the index @first_place up to @end_place.
 */
void add_instance(struct compilation *cx, struct instances *instances, struct image *image,
		  const struct function_index *index, const struct indexed_function *function,
		  const arrival_list *lines, size_t first_place, size_t end_place);

/* Adds a doubt to the places of each line that some instance lacks. */
void doubt_lines_of_instances(const struct instances *instances, place_list places);

#endif
