// SPDX-License-Identifier: GPL-2.0-or-later
/* Stacks as nested boxes, each as wide as its part of the one around it. */
#include <inttypes.h>

#include "stager/report/html.h"

/* A frame with less of the whole than this is too thin to see. */
#define PARTS_DRAWN 2000
#define WARM_HUES 50
#define KERNEL_HUE 175

struct weighted_path {
	char **parts;
	int64_t weight;
};

struct flame_graph {
	FILE *out;
	const char *unit;
	int64_t total;
};

static int compare_paths(const void *left, const void *right)
{
	char *const *a = ((const struct weighted_path *)left)->parts;
	char *const *b = ((const struct weighted_path *)right)->parts;

	for (; *a && *b && streq(*a, *b); a++)
		b++;
	return *a && *b ? strcmp(*a, *b) : !!*a - !!*b;
}

static int64_t weight_of(const struct weighted_path *first, const struct weighted_path *end)
{
	int64_t weight = 0;

	for (; first < end; first++)
		weight += MIN(MAX(first->weight, 0), INT64_MAX - weight);
	return weight;
}

static void open_frame(const struct flame_graph *graph, const char *name, int64_t weight,
		       int64_t outer)
{
	bool is_kernel = ends_with(name, KERNEL_SUFFIX),
	     is_inlined = ends_with(name, INLINED_SUFFIX);
	size_t suffix = is_kernel ? strlen(KERNEL_SUFFIX) : is_inlined ? strlen(INLINED_SUFFIX) : 0;
	AUTO_FREE char *shown = xstrndup(name, strlen(name) - suffix);

	fprintf(graph->out,
		"<div class=\"frame\" style=\"width:%.3f%%\"><span style=\"background:hsl(%u 85%% "
		"74%%)\" title=\"",
		100.0 * (double)weight / (double)outer,
		xcrc32((const unsigned char *)name, (int)strlen(name), 0) % WARM_HUES +
			(is_kernel ? KERNEL_HUE : 0));
	write_escaped(graph->out, shown);
	fprintf(graph->out, " (%s%" PRId64 " ", is_inlined ? "inlined, " : "", weight);
	write_escaped(graph->out, graph->unit);
	fprintf(graph->out, ", %.1f%%)\">", 100.0 * (double)weight / (double)graph->total);
	write_escaped(graph->out, shown);
	fputs("</span><div>\n", graph->out);
}

/* The paths agree in their first @depth parts. */
static void write_frames(const struct flame_graph *graph, const struct weighted_path *first,
			 const struct weighted_path *end, size_t depth)
{
	int64_t outer = weight_of(first, end);

	while (first < end && !first->parts[depth])
		first++;
	for (const struct weighted_path *next = first; first < end; first = next) {
		int64_t weight;

		while (next < end && streq(next->parts[depth], first->parts[depth]))
			next++;
		weight = weight_of(first, next);
		if (weight <= graph->total / PARTS_DRAWN)
			continue;
		open_frame(graph, first->parts[depth], weight, outer);
		write_frames(graph, first, next, depth + 1);
		fputs("</div></div>", graph->out);
	}
}

void write_flame_graph(FILE *out, const struct table *table)
{
	AUTO_FREE struct weighted_path *paths = xcalloc(table->row_count, sizeof(*paths));
	AUTO_FREE char *unit = cell_heading(row_cell(table->rows, TL_CELL_WEIGHT));
	struct flame_graph graph = { .out = out, .unit = unit };

	for (size_t i = 0; i < table->row_count; i++)
		paths[i] = (struct weighted_path){
			.parts = row_path(&table->rows[i]),
			.weight = row_cell(&table->rows[i], TL_CELL_WEIGHT)->number
		};
	qsort(paths, table->row_count, sizeof(*paths), compare_paths);
	graph.total = MAX(weight_of(paths, paths + table->row_count), 1);
	fputs("<div class=\"flames\">", out);
	open_frame(&graph, "all", graph.total, graph.total);
	write_frames(&graph, paths, paths + table->row_count, 0);
	fputs("</div></div></div>\n", out);
	for (size_t i = 0; i < table->row_count; i++)
		freeargv(paths[i].parts);
}

bool is_flame_graph(const struct table *table)
{
	for_each_row(row, table)
	{
		if (!row_cell(row, TL_CELL_WEIGHT) || !row_cell(row, TL_CELL_STACK))
			return false;
	}
	return true;
}
