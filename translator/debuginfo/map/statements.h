/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * DWARF does not say how statements nest, so the order and the indentation of a function's markers
 * stand in for its syntax tree.
 */
#ifndef TAPLINE_DEBUGINFO_MAP_STATEMENTS_H
#define TAPLINE_DEBUGINFO_MAP_STATEMENTS_H

#include "translator/debuginfo/map/code_map.h"

/* The number of the first of the function's markers that comes after @position. */
size_t first_after(const struct source_function *source, struct source_position position);
/* Where the statement that holds @position starts. */
struct source_position statement_at(const struct source_function *source,
				    struct source_position position);
/* That of the statement's line. It is 0 for the declaration. */
uint32_t indentation(const struct source_function *source, struct source_position statement);
/* As the head of a for loop has. */
bool has_several_statements(const struct source_function *source, uint32_t line);
/*
 * gcc gives the test of a parallel loop no marker, and the last line of its body. So if that line
 * seems to hold a whole loop, each turn is a hit.
 */
bool is_openmp_body(const struct source_function *source, uint32_t line);
/*
 * Some lines' first markers are not at their starts, as in "else if" or a loop that has only its
 * test. This moves those to a step outside the line after them.
 */
void align_statements(struct source_function *source);

#endif
