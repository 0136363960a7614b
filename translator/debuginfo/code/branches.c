// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the targets of switches, jump labels and branches that await relocation. */
#include "translator/debuginfo/code/branches.h"

#include "common/code/stubs.h"
#include "translator/debuginfo/code/references.h"

#define MOST_CASES 4096

struct branch_facts {
	struct dictionary relocated, labels; /* targets, by the address of an operand or a label */
	struct dictionary stubs; /* names, by address */
};

static void note_references(struct compilation *cx, reference_list references,
			    struct dictionary *targets)
{
	for (size_t i = 0; i < references.count; i++)
		dictionary_put_number(cx, targets, references.items[i].from,
				      &references.items[i].to);
}

static const struct branch_facts *facts_of(struct compilation *cx, struct image *image)
{
	struct branch_facts *facts = image->branches;
	const struct stub *stubs;
	size_t count = 0;

	if (facts)
		return facts;
	facts = image->branches = NEW(cx, struct branch_facts);
	if (image->is_kernel) {
		note_references(cx, list_relocated_references(cx, image), &facts->relocated);
		note_references(cx, list_jump_labels(cx, image), &facts->labels);
		return facts;
	}
	stubs = arena_adopt(cx, find_stubs(image_code(cx, image), &count));
	for (size_t i = 0; i < count; i++)
		dictionary_put_number(cx, &facts->stubs, stubs[i].range.start,
				      (void *)stubs[i].name);
	return facts;
}

/* DWARF says so only of functions that it declares, which leaves out the compiler's own. */
static bool never_returns(const char *name)
{
	static const char *const names[] = {
		"_Unwind_Resume", "_ZSt9terminatev",  "__assert_fail", "__clang_call_terminate",
		"__cxa_bad_cast", "__cxa_bad_typeid", "__cxa_rethrow", "__cxa_throw",
		"__longjmp_chk",  "__stack_chk_fail", "_exit",	       "abort",
		"exit",		  "longjmp",	      "siglongjmp",
	};

	return bsearch(&name, names, ARRAY_SIZE(names), sizeof(*names), compare_strings) ||
	       (starts_with(name, "_ZSt") && strstr(name, "__throw_"));
}

const char *callee_name(struct compilation *cx, struct image *image, const struct instruction *call)
{
	const char *name = dictionary_get_number(&facts_of(cx, image)->stubs, call->target);
	const struct symbol *symbol = name ? NULL : function_symbol_at(cx, image, call->target);

	return symbol ? symbol->name : name ?: "";
}

void correct_branch(struct compilation *cx, struct image *image, struct instruction *instruction)
{
	const struct branch_facts *facts = facts_of(cx, image);
	const uint64_t *target = dictionary_get_number(&facts->labels, instruction->address);

	if (target) {
		instruction->kind = INSTRUCTION_ODD_JUMP;
		instruction->exit.condition = 0;
		instruction->target = *target;
	} else if (image->module_name && instruction->target == instruction->end) {
		target = dictionary_get_number(&facts->relocated,
					       instruction->end - cx->arch->relative_operand_size);
		instruction->target = target ? *target : UINT64_MAX;
	} else if (!image->is_kernel && instruction->kind == INSTRUCTION_CALL &&
		   instruction->target && never_returns(callee_name(cx, image, instruction))) {
		instruction->kind = INSTRUCTION_TRAP;
	}
}

static int compare_with_instruction(const void *key, const void *item)
{
	return COMPARE(*(const uint64_t *)key, ((const struct instruction *)item)->address);
}

/* Where the next table starts, if the function has one after @table. */
static uint64_t end_of_table(const struct flow_graph *graph, uint64_t table)
{
	uint64_t end = table + MOST_CASES * sizeof(uint64_t);

	FOR_EACH(each, graph->instructions) {
		uint64_t other = each.kind == INSTRUCTION_ADDRESS ?
					 each.target :
					 (uint64_t)each.exit.displacement;

		if (other > table && other < end)
			end = other;
	}
	return end;
}

/* Position-independent code has offsets from the table, and any other has addresses. */
static address_list read_cases(struct compilation *cx, struct image *image,
			       const struct flow_graph *graph, uint64_t table, size_t size)
{
	address_list cases = { 0 };

	for (uint64_t at = table, end = UINT64_MAX; at < end; at += size) {
		uint64_t target = image_read_pointer(image, at);
		int32_t offset;

		if (size == sizeof(offset))
			target = image_read(image, at, &offset, size) ? table + (uint64_t)offset :
									0;
		if (!bsearch(&target, graph->instructions.items, graph->instructions.count,
			     sizeof(struct instruction), compare_with_instruction))
			break;
		if (at == table)
			end = end_of_table(graph, table);
		PUSH(cx, cases, target);
	}
	return cases;
}

/* The last instruction before @jump that puts a table's address in the register @base. */
static address_list cases_through(struct compilation *cx, struct image *image,
				  const struct flow_graph *graph, const struct instruction *jump,
				  uint8_t base)
{
	size_t count = graph->instructions.count, here = (size_t)(jump - graph->instructions.items);
	address_list cases = { 0 };

	for (size_t back = 1; back < count && !cases.count; back++) {
		const struct instruction *load =
			&graph->instructions.items[(here + count - back) % count];

		if (load->kind == INSTRUCTION_ADDRESS &&
		    cx->arch->register_loaded(image_code(cx, image), load->address) == base)
			cases = read_cases(cx, image, graph, load->target, sizeof(int32_t));
	}
	return cases;
}

address_list find_cases(struct compilation *cx, struct image *image, const struct flow_graph *graph,
			const struct instruction *jump)
{
	struct table_operand table;

	for (const struct instruction *at = jump;
	     at >= graph->instructions.items && at > jump - cx->arch->longest_dispatch; at--) {
		if (!cx->arch->reads_table(image_code(cx, image), at->address, &table))
			continue;
		if (table.base == TL_NO_REGISTER)
			return read_cases(cx, image, graph, table.address, table.item_size);
		return cases_through(cx, image, graph, jump, table.base);
	}
	return (address_list){ 0 };
}
