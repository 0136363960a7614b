/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The control flow graph of a function's machine code, with its dominators and loops. */
#ifndef TAPLINE_DEBUGINFO_CODE_FLOW_GRAPH_H
#define TAPLINE_DEBUGINFO_CODE_FLOW_GRAPH_H

#include "common/arch/arch.h"
#include "translator/debuginfo/elf/image.h"

typedef VECTOR(struct block *) block_list;
typedef VECTOR(struct code_range) range_list;

struct loop {
	struct block *header;
	struct loop *outer; /* may be NULL */
	block_list blocks; /* with those of the loops inside it */
};

struct block {
	const struct instruction *first, *last;
	block_list predecessors, successors;
	struct block *falls_from; /* the predecessor that runs on into it; may be NULL */
	/* No known edge leads here from the entry. Mostly it is for an exception. */
	bool is_exceptional;
	/* Its branch takes no probe, or does not show which way it will go. */
	bool has_hidden_branch;

	size_t order; /* in reverse postorder */
	struct block *dominator; /* the immediate one; NULL for a root */
	struct loop *loop; /* the innermost; may be NULL */
	size_t visit; /* see start_search() */
};

struct flow_graph {
	VECTOR(struct instruction) instructions; /* by address */
	VECTOR(struct block) blocks; /* by address */
	block_list ordered; /* in reverse postorder */
	struct block *entry;
	size_t searches;
	bool is_kernel;
};

/* Of the code in @ranges, which are in order. NULL unless all of it is instructions. */
struct flow_graph *build_flow_graph(struct compilation *cx, struct image *image, range_list ranges,
				    uint64_t entry);

/* NULL if none holds @address. */
struct block *block_at(const struct flow_graph *graph, uint64_t address);

static inline size_t block_number(const struct flow_graph *graph, const struct block *block)
{
	return (size_t)(block - graph->blocks.items);
}

/* As far as the file shows. */
static inline bool takes_probe(const struct flow_graph *graph,
			       const struct instruction *instruction)
{
	if (!graph->is_kernel)
		return instruction->takes_uprobe;
	return instruction->kind != INSTRUCTION_ODD_JUMP && instruction->kind != INSTRUCTION_TRAP;
}

/* One search can be under way at a time. Within it, each block is new only once. */
static inline void start_search(struct flow_graph *graph)
{
	graph->searches++;
}

static inline bool is_first_visit(const struct flow_graph *graph, struct block *block)
{
	bool is_first = block->visit != graph->searches;

	block->visit = graph->searches;
	return is_first;
}

/* loops.c. The first sets the order, the dominators and the loops, once the edges are there. */
void analyse_loops(struct compilation *cx, struct flow_graph *graph);
/* A NULL @loop stands for the whole function. */
bool loop_holds(const struct loop *loop, const struct block *block);
bool leaves_loop(const struct block *block, const struct loop *loop);

static inline bool is_header(const struct block *block)
{
	return block->loop && block->loop->header == block;
}

static inline bool is_back_edge(const struct block *from, const struct block *to)
{
	return to->order <= from->order;
}

#endif
