/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps that make a code map, which code_map.c takes in turn. */
#ifndef TAPLINE_DEBUGINFO_MAP_MAP_BUILDER_H
#define TAPLINE_DEBUGINFO_MAP_MAP_BUILDER_H

#include "common/elf/line_rows.h"
#include "translator/debuginfo/map/code_map.h"

typedef VECTOR(struct code_copy *) copy_list;

struct map_builder {
	struct compilation *cx;
	struct compilation scratch; /* for what the map does not keep */
	struct image *image;
	struct code_map *map;
	Dwarf_Addr bias;
	struct line_rows rows;
	bool has_markers;
	struct dictionary sources; /* by file and position */
	struct dictionary bounds; /* by address, a copy_list of those that start or end there */
	struct code_copy **owners; /* by instruction */
};

/* Moves a vector that is complete to the arena of @cx, with no room to spare. */
#define KEEP(cx, vector)                                                             \
	((vector).capacity = (vector).count,                                         \
	 (vector).items = (void *)arena_copy(cx, (const char *)(vector).items ?: "", \
					     (vector).count * sizeof(*(vector).items)))

/* map_copies.c. The last needs the graph, and also finds the owners. */
struct code_copy *add_whole_copy(struct map_builder *builder, Dwarf_Die *function);
struct code_copy *add_undescribed_copy(struct map_builder *builder, Dwarf_Die *unit,
				       const struct symbol *symbol);
void add_inlined_copies(struct map_builder *builder, struct code_copy *whole);

/* map_rows.c. */
void read_spans(struct map_builder *builder);
size_t first_row_at(const struct map_builder *builder, uint64_t address);
struct source_position position_of_row(const struct line_row *row);
bool row_may_be_from(const struct line_row *row, const struct code_copy *copy);
bool row_is_statement(const struct line_row *row);

/* map_markers.c, after the spans. */
void read_markers(struct map_builder *builder);
/* marker_edges.c: decides which markers are on edges. */
void find_edge_markers(struct code_map *map);
/* marker_doubts.c: finds those that the optimiser has moved, or has lost on some path. */
void doubt_markers(struct code_map *map);

/* included_lines.c, last of all. */
void read_included_lines(struct map_builder *builder, Dwarf_Die *unit);

#endif
