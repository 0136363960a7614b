// SPDX-License-Identifier: GPL-2.0-or-later
/* The order, dominators and loops of flow_graph.h. */
#include "translator/debuginfo/code/flow_graph.h"

struct search_frame {
	struct block *block;
	size_t next_successor;
};

static void add_in_postorder(struct compilation *cx, struct flow_graph *graph, struct block *root,
			     struct search_frame *stack)
{
	size_t depth = is_first_visit(graph, root);

	stack[0] = (struct search_frame){ .block = root };
	while (depth) {
		struct search_frame *top = &stack[depth - 1];

		if (top->next_successor < top->block->successors.count) {
			struct block *next = top->block->successors.items[top->next_successor++];

			if (is_first_visit(graph, next))
				stack[depth++] = (struct search_frame){ .block = next };
		} else {
			top->block->is_exceptional = root != graph->entry;
			PUSH(cx, graph->ordered, top->block);
			depth--;
		}
	}
}

/* Exceptional blocks come first, so that their edges into the rest make no loops. */
static void order_blocks(struct compilation *cx, struct flow_graph *graph)
{
	size_t count = graph->blocks.count;
	AUTO_FREE struct search_frame *stack = xcalloc(count, sizeof(*stack));
	struct block **ordered;

	RESERVE(cx, graph->ordered, count);
	start_search(graph);
	add_in_postorder(cx, graph, graph->entry, stack);
	for (size_t i = 0; i < count; i++) {
		if (!graph->blocks.items[i].predecessors.count)
			add_in_postorder(cx, graph, &graph->blocks.items[i], stack);
	}
	/* What is left is loops that nothing leads to. */
	for (size_t i = 0; i < count; i++)
		add_in_postorder(cx, graph, &graph->blocks.items[i], stack);
	ordered = graph->ordered.items;
	for (size_t i = 0; i < count; i++)
		ordered[i]->order = count - 1 - i;
	for (size_t i = 0; i < count; i++)
		ordered[graph->blocks.items[i].order] = &graph->blocks.items[i];
}

static struct block *common_dominator(struct block *a, struct block *b)
{
	while (a && b && a != b) {
		if (a->order > b->order)
			a = a->dominator;
		else
			b = b->dominator;
	}
	return a == b ? a : NULL;
}

/* One pass that ignores back edges is exact unless a loop has two entries, and near enough then. */
static void find_dominator(struct block *block)
{
	bool is_first = true;

	FOR_EACH(before, block->predecessors) {
		if (is_back_edge(before, block) || before->is_exceptional != block->is_exceptional)
			continue;
		block->dominator = is_first ? before : common_dominator(block->dominator, before);
		is_first = false;
	}
}

/* Outer loops must have been found. */
static void find_loop(struct compilation *cx, struct flow_graph *graph, struct block *header)
{
	struct loop loop = { .header = header, .outer = header->loop }, *found;
	bool has_back_edge = false;

	FOR_EACH(before, header->predecessors)
		has_back_edge |= is_back_edge(before, header);
	if (!has_back_edge)
		return;
	start_search(graph);
	is_first_visit(graph, header);
	PUSH(cx, loop.blocks, header);
	FOR_EACH(block, loop.blocks) {
		FOR_EACH(before, block->predecessors) {
			if (before->order >= header->order && before->loop == loop.outer &&
			    is_first_visit(graph, before))
				PUSH(cx, loop.blocks, before);
		}
	}
	found = NEW(cx, struct loop);
	*found = loop;
	FOR_EACH(block, loop.blocks)
		block->loop = found;
}

void analyse_loops(struct compilation *cx, struct flow_graph *graph)
{
	order_blocks(cx, graph);
	FOR_EACH(block, graph->ordered) {
		find_dominator(block);
		find_loop(cx, graph, block);
	}
}

bool loop_holds(const struct loop *loop, const struct block *block)
{
	const struct loop *around = block->loop;

	while (around && around != loop)
		around = around->outer;
	return around == loop;
}

bool leaves_loop(const struct block *block, const struct loop *loop)
{
	FOR_EACH(next, block->successors) {
		if (!loop_holds(loop, next))
			return true;
	}
	return false;
}
