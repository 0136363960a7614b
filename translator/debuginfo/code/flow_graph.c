// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes a function, and finds the blocks and edges of flow_graph.h. */
#include "translator/debuginfo/code/flow_graph.h"

#include "translator/debuginfo/code/branches.h"

/* Far more than any real function has, so that a damaged file cannot exhaust memory. */
#define LARGEST_FUNCTION_BYTES (4 << 20)

struct graph_builder {
	struct compilation *cx;
	struct image *image;
	struct flow_graph *graph;
	address_list leaders; /* in order */
	struct dictionary cases; /* an address_list for each indirect jump */
};

static bool decode_ranges(struct graph_builder *builder, range_list ranges)
{
	const struct code_file *code = image_code(builder->cx, builder->image);
	struct flow_graph *graph = builder->graph;
	struct instruction *items = NULL, next;
	size_t count = 0, bytes = 0;
	bool is_sound = true;

	FOR_EACH(range, ranges) {
		bytes += MIN(range.end - range.start, LARGEST_FUNCTION_BYTES);
		for (uint64_t at = range.start; is_sound && at < range.end; at = next.end) {
			is_sound = bytes < LARGEST_FUNCTION_BYTES &&
				   decode_instruction(code, at, &next) && next.end <= range.end;
			if (!is_sound)
				break;
			correct_branch(builder->cx, builder->image, &next);
			APPEND(items, count, next);
		}
	}
	graph->instructions.items =
		arena_adopt(builder->cx, xrealloc(items, count * sizeof(*items)));
	graph->instructions.count = graph->instructions.capacity = count;
	return is_sound && count;
}

static bool is_jump(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_JUMP || instruction->kind == INSTRUCTION_ODD_JUMP ||
	       instruction->kind == INSTRUCTION_SWITCH;
}

static bool can_run_on(const struct instruction *instruction)
{
	if (is_jump(instruction))
		return instruction->target && instruction->exit.condition != TL_ALWAYS;
	return instruction->kind != INSTRUCTION_RETURN && instruction->kind != INSTRUCTION_TRAP;
}

static void find_leaders(struct graph_builder *builder, uint64_t entry)
{
	struct compilation *cx = builder->cx;
	struct flow_graph *graph = builder->graph;

	PUSH(cx, builder->leaders, entry);
	for (size_t i = 0; i < graph->instructions.count; i++) {
		const struct instruction *each = &graph->instructions.items[i];
		address_list *cases;

		if (!i || each[-1].end != each->address || is_jump(each - 1) ||
		    !can_run_on(each - 1))
			PUSH(cx, builder->leaders, each->address);
		if (is_jump(each) && each->target)
			PUSH(cx, builder->leaders, each->target);
		if (!is_jump(each) || each->target || each->slot)
			continue;
		cases = NEW(cx, address_list);
		*cases = find_cases(cx, builder->image, graph, each);
		dictionary_put_at(cx, &builder->cases, each, cases);
		FOR_EACH(address, *cases)
			PUSH(cx, builder->leaders, address);
	}
	SORT(builder->leaders, compare_addresses);
}

static void make_blocks(struct graph_builder *builder)
{
	struct flow_graph *graph = builder->graph;
	const uint64_t *leader = builder->leaders.items, *end = leader + builder->leaders.count;

	RESERVE(builder->cx, graph->blocks, builder->leaders.count);
	for (size_t i = 0; i < graph->instructions.count; i++) {
		const struct instruction *each = &graph->instructions.items[i];

		while (leader < end && *leader < each->address)
			leader++;
		if (!i || (leader < end && *leader == each->address))
			PUSH(builder->cx, graph->blocks, ((struct block){ .first = each }));
		graph->blocks.items[graph->blocks.count - 1].last = each;
	}
}

static int compare_with_block(const void *key, const void *item)
{
	const struct block *block = item;
	uint64_t address = *(const uint64_t *)key;

	return address < block->first->address ? -1 : address >= block->last->end;
}

struct block *block_at(const struct flow_graph *graph, uint64_t address)
{
	return bsearch(&address, graph->blocks.items, graph->blocks.count, sizeof(struct block),
		       compare_with_block);
}

static void add_edge(struct compilation *cx, struct block *from, struct block *to)
{
	if (!to ||
	    (to->predecessors.count && to->predecessors.items[to->predecessors.count - 1] == from))
		return;
	PUSH(cx, from->successors, to);
	PUSH(cx, to->predecessors, from);
}

static void add_jumps(struct graph_builder *builder, struct block *block)
{
	const address_list *cases = dictionary_get_at(&builder->cases, block->last);

	if (!is_jump(block->last))
		return;
	block->has_hidden_branch = cases || block->last->kind != INSTRUCTION_JUMP;
	if (block->last->target)
		add_edge(builder->cx, block, block_at(builder->graph, block->last->target));
	for (size_t i = 0; cases && i < cases->count; i++)
		add_edge(builder->cx, block, block_at(builder->graph, cases->items[i]));
}

static bool is_only_padding(const struct block *block)
{
	for (const struct instruction *each = block->first; each <= block->last; each++) {
		if (each->kind != INSTRUCTION_PADDING && each->takes_uprobe)
			return false;
	}
	return true;
}

/*
 * A system call returns, and the kernel goes on after a warning's trap, or a jump that it patches
 * away. Each is known by the code after it, which nothing else leads to.
 */
static bool runs_on_after_all(const struct graph_builder *builder, const struct block *block)
{
	const struct instruction *last = block->last;

	if (block[1].predecessors.count || is_only_padding(block + 1))
		return false;
	if (last->kind == INSTRUCTION_TRAP)
		return !last->target;
	return builder->image->is_kernel && is_jump(last) && last->target &&
	       !block->successors.count && block[1].first->kind != INSTRUCTION_TRAP;
}

static void add_fall_through(struct graph_builder *builder, struct block *block)
{
	if (block->last->end != block[1].first->address ||
	    (!block->predecessors.count && block != builder->graph->entry &&
	     is_only_padding(block)))
		return;
	if (!can_run_on(block->last)) {
		if (!runs_on_after_all(builder, block))
			return;
		block->has_hidden_branch = true;
	}
	block[1].falls_from = block;
	if (!is_jump(block->last) || block->last->target != block->last->end)
		add_edge(builder->cx, block, block + 1);
}

struct flow_graph *build_flow_graph(struct compilation *cx, struct image *image, range_list ranges,
				    uint64_t entry)
{
	struct flow_graph *graph = NEW(cx, struct flow_graph);
	struct graph_builder builder = { .cx = cx, .image = image, .graph = graph };

	graph->is_kernel = image->is_kernel;
	if (!decode_ranges(&builder, ranges))
		return NULL;
	find_leaders(&builder, entry);
	make_blocks(&builder);
	graph->entry = block_at(graph, entry);
	if (!graph->entry)
		return NULL;
	for (size_t i = 0; i < graph->blocks.count; i++)
		add_jumps(&builder, &graph->blocks.items[i]);
	for (size_t i = 0; i + 1 < graph->blocks.count; i++)
		add_fall_through(&builder, &graph->blocks.items[i]);
	analyse_loops(cx, graph);
	return graph;
}
