// SPDX-License-Identifier: GPL-2.0-or-later
/* See exits.h. */
#include "common/code/exits.h"

#include "common/code/listing.h"
#include "common/code/stubs.h"

#define WORD 8
/* Further tail calls are followed only if they are made. */
#define MOST_CALLEES 8
#define LONGEST_STUB 8

struct exit_search {
	const struct code_file *file;
	struct exit_list *exits;
	uint64_t *seen; /* the starts of ranges */
	size_t seen_count, callee_count;
};

static const char *search_from(struct exit_search *search, uint64_t address);

/* Go moves its stacks, and calls are told apart by where theirs is. */
static bool has_moving_stacks(const struct code_file *file)
{
	GElf_Shdr header;

	return section_named(file->elf, ".go.buildinfo", &header) ||
	       section_named(file->elf, ".gopclntab", &header);
}

static void add_exit(struct exit_search *search, uint64_t address, struct tl_exit exit)
{
	if (offset_of_address(search->file->elf, address, PF_X, &exit.offset))
		APPEND(search->exits->items, search->exits->count, exit);
}

/* One that cannot take a uprobe is left out, which only matters after an abandoned call. */
static void add_entry(struct exit_search *search, uint64_t address)
{
	uint64_t place = place_for_uprobe(search->file, address);

	if (place)
		add_exit(search, place,
			 (struct tl_exit){ .kind = TL_EXIT_ENTRY,
					   .displacement = (int64_t)(address - place) });
}

static const char *add_leaving(struct exit_search *search, const struct instruction *instruction,
			       enum tl_exit_kind kind, struct code_range function)
{
	struct tl_exit exit = instruction->exit;

	if (!instruction->takes_uprobe || instruction->kind == INSTRUCTION_ODD_JUMP)
		return "it is left by an instruction that cannot be probed";
	exit.kind = kind;
	exit.before = (uint32_t)(instruction->address - function.start);
	exit.after = (uint32_t)(function.end - instruction->address);
	add_exit(search, instruction->address, exit);
	return NULL;
}

/* A tail call is made with the stack as it was at the entry. */
static bool may_be_tail_call(const struct code_file *file, uint64_t address)
{
	uint64_t end;
	struct tl_frame_row row = frame_row_at(file, address, &end);

	return row.kind != TL_FRAME_PLAIN ||
	       (row.base == X86_RSP ? row.offset == WORD : row.base != X86_RBP);
}

static bool has_seen(const struct exit_search *search, uint64_t start)
{
	for (size_t i = 0; i < search->seen_count; i++) {
		if (search->seen[i] == start)
			return true;
	}
	return false;
}

/* Leaves nothing behind if it fails. */
static bool try_search_from(struct exit_search *search, uint64_t address)
{
	size_t exit_count = search->exits->count, seen_count = search->seen_count;

	if (!search_from(search, address))
		return true;
	search->exits->count = exit_count;
	search->seen_count = seen_count;
	return false;
}

/* A jump to the start of a range counts as a tail call, though the range may be a cold piece. */
static const char *leave_range(struct exit_search *search, const struct instruction *jump,
			       struct code_range function)
{
	bool is_tail = may_be_tail_call(search->file, jump->address);
	bool is_stub = is_in_stubs(search->file, jump->target), is_near;
	struct code_range range = { 0 };

	if (!is_stub)
		code_range_at(search->file, jump->target, &range);
	if (!is_tail)
		return is_stub ? NULL : search_from(search, jump->target);
	if (!is_stub && range.start != jump->target)
		return try_search_from(search, jump->target) ?
			       NULL :
			       add_leaving(search, jump, TL_EXIT_FAR_JUMP, function);
	is_near = (is_stub || has_seen(search, range.start) ||
		   search->callee_count++ < MOST_CALLEES) &&
		  try_search_from(search, jump->target);
	return add_leaving(search, jump, is_near ? TL_EXIT_JUMP : TL_EXIT_FAR_JUMP, function);
}

static bool is_jump(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_JUMP || instruction->kind == INSTRUCTION_ODD_JUMP;
}

static const char *search_instruction(struct exit_search *search,
				      const struct instruction *instruction,
				      struct code_range function)
{
	if (instruction->kind == INSTRUCTION_RETURN)
		return add_leaving(search, instruction, TL_EXIT_RETURN, function);
	if (!is_jump(instruction))
		return NULL;
	if (!instruction->target)
		return may_be_tail_call(search->file, instruction->address) ?
			       add_leaving(search, instruction, TL_EXIT_FAR_JUMP, function) :
			       NULL;
	if (instruction->target == function.start)
		return may_be_tail_call(search->file, instruction->address) ?
			       add_leaving(search, instruction, TL_EXIT_LOOP, function) :
			       NULL;
	return range_holds(function, instruction->target) ?
		       NULL :
		       leave_range(search, instruction, function);
}

/* Compilers end a function anywhere after __builtin_unreachable(), but then with a frame. */
static bool runs_on(const struct code_file *file, const struct listing *listing)
{
	const struct instruction *last = &listing->instructions[listing->count - 1];

	while (last > listing->instructions && last->kind == INSTRUCTION_PADDING)
		last--;
	if (last->kind == INSTRUCTION_RETURN || last->kind == INSTRUCTION_CALL ||
	    last->kind == INSTRUCTION_TRAP || last->kind == INSTRUCTION_SWITCH ||
	    (is_jump(last) && last->exit.condition == TL_ALWAYS))
		return false;
	return may_be_tail_call(file, last->address);
}

/* A stub jumps through its slot. Until that is bound, it leads on to two pushes and the linker. */
static const char *search_stub(struct exit_search *search, uint64_t address)
{
	struct instruction instruction;
	uint8_t depth = 0;

	for (size_t i = 0;
	     i < LONGEST_STUB && decode_instruction(search->file, address, &instruction); i++) {
		depth += instruction.kind == INSTRUCTION_PUSH ? WORD : 0;
		instruction.exit.depth = depth;
		if (is_jump(&instruction) && !instruction.target)
			return add_leaving(search, &instruction, TL_EXIT_FAR_JUMP,
					   (struct code_range){ address, instruction.end });
		address = is_jump(&instruction) ? instruction.target : instruction.end;
	}
	return "it is left through a stub of an unknown kind";
}

static const char *search_listing(struct exit_search *search, const struct listing *listing)
{
	const char *failure = NULL;

	if (has_seen(search, listing->range.start))
		return NULL;
	if (runs_on(search->file, listing))
		return "it runs on into the next function";
	APPEND(search->seen, search->seen_count, listing->range.start);
	for_each_instruction(instruction, listing) {
		if (!failure)
			failure = search_instruction(search, instruction, listing->range);
	}
	return failure;
}

static const char *search_from(struct exit_search *search, uint64_t address)
{
	struct listing listing;
	const char *failure;

	if (is_in_stubs(search->file, address))
		return search_stub(search, address);
	/* Cold pieces jump back again and again, and one listing is enough. */
	if (code_range_at(search->file, address, &listing.range) &&
	    address != listing.range.start && has_seen(search, listing.range.start))
		return NULL;
	failure = listing_init(&listing, search->file, address);
	if (!failure && address == listing.range.start && may_be_tail_call(search->file, address))
		add_entry(search, address);
	if (!failure)
		failure = search_listing(search, &listing);
	listing_deinit(&listing);
	return failure;
}

const char *find_exits(const struct code_file *file, uint64_t address, struct exit_list *exits)
{
	struct exit_search search = { file, exits };
	const char *failure = has_moving_stacks(file) ? "Go moves the stacks of calls under way" :
							search_from(&search, address);

	free(search.seen);
	return failure;
}

void find_loops(const struct code_file *file, uint64_t address, struct exit_list *exits)
{
	struct exit_search search = { file, exits };
	size_t earlier = exits->count;
	struct listing listing;
	bool is_listed = !listing_init(&listing, file, address);

	for_each_instruction(instruction, &listing) {
		if (is_listed && is_jump(instruction) && instruction->target == address &&
		    listing.range.start == address)
			add_leaving(&search, instruction, TL_EXIT_LOOP, listing.range);
	}
	if (exits->count > earlier)
		add_entry(&search, address);
	listing_deinit(&listing);
}
