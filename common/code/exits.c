// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a function's exits by following its jumps into its pieces, stubs and tail calls. */
#include "common/code/exits.h"

#include "common/arch/arch.h"
#include "common/code/listing.h"
#include "common/code/stubs.h"
#include "common/elf/go_functions.h"

#define WORD 8
/* Further tail calls are followed only if they are made. */
#define MOST_CALLEES 8
#define LONGEST_STUB 8
#define MOST_PADDING 64

struct exit_search {
	const struct code_file *file;
	struct exit_list *exits;
	uint64_t *seen; /* the starts of ranges */
	size_t seen_count, callee_count;
	bool is_in_blocks;
	const uint64_t *pieces; /* of the function that the search began with */
	size_t piece_count;
};

static const char *search_from(struct exit_search *search, uint64_t address);

static void add_exit(struct exit_search *search, uint64_t address, struct tl_exit exit)
{
	if (offset_of_address(search->file->elf, address, PF_X, &exit.offset))
		APPEND(search->exits->items, search->exits->count, exit);
}

/* One that cannot take a uprobe is left out, which only matters after an abandoned call. */
static void add_entry(struct exit_search *search, uint64_t address)
{
	uint64_t place = uprobe_address(search->file, address);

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

	if (row.kind != TL_FRAME_PLAIN)
		return true;
	return row.base == file->arch->stack_pointer ? row.offset == file->arch->frame_at_entry :
						       row.base != file->arch->frame_pointer;
}

/* A piece has no entry: a switch may lead there unseen, and that is no new call. */
static bool may_be_entry(const struct exit_search *search, uint64_t address)
{
	for (size_t i = 0; i < search->piece_count; i++) {
		if (search->pieces[i] == address)
			return false;
	}
	return may_be_tail_call(search->file, address);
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

/* Whether a range starts at @address with a frame, and so is a piece of some function. */
static bool starts_piece(const struct code_file *file, uint64_t address, struct code_range *range)
{
	return code_range_at(file, address, range) && range->start == address &&
	       !may_be_tail_call(file, address);
}

/* The first address from @address on that is in a range, or is not padding. */
static uint64_t past_padding(const struct code_file *file, uint64_t address)
{
	struct instruction filler;
	struct code_range range;

	for (uint64_t end = address + MOST_PADDING;
	     address < end && !listed_range_at(file, address, &range) &&
	     decode_instruction(file, address, &filler) &&
	     (filler.kind == INSTRUCTION_PADDING || filler.kind == INSTRUCTION_TRAP);)
		address = filler.end;
	return address;
}

/*
 * With basic block sections, only a switch's table or an exception leads to some blocks. They lie
 * among the others, and a ret that turns out to be another function's ends no call.
 */
static void search_blocks_from(struct exit_search *search, uint64_t address)
{
	struct code_range range;

	if (search->is_in_blocks)
		return;
	search->is_in_blocks = true;
	while (listed_range_at(search->file, address, &range) &&
	       (has_seen(search, range.start) || starts_piece(search->file, address, &range))) {
		try_search_from(search, address);
		address = past_padding(search->file, range.end);
	}
	search->is_in_blocks = false;
}

/* The frame is still there, so it is no tail call. */
static const char *go_to_piece(struct exit_search *search, uint64_t target, struct code_range from)
{
	struct code_range range;
	const char *failure;

	if (is_in_stubs(search->file, target))
		return NULL;
	/* A block that cannot be reached is empty, and its label is where some code ends. */
	if (!code_range_at(search->file, target, &range) &&
	    listed_range_at(search->file, target - 1, &range))
		return NULL;
	failure = search_from(search, target);
	if (!failure && target == past_padding(search->file, from.end) &&
	    starts_piece(search->file, target, &range))
		search_blocks_from(search, target);
	return failure;
}

/* A jump to the start of a range counts as a tail call, though the range may be a cold piece. */
static const char *leave_range(struct exit_search *search, const struct instruction *jump,
			       struct code_range function)
{
	bool is_stub = is_in_stubs(search->file, jump->target), is_near;
	struct code_range range = { 0 };

	if (!is_stub)
		code_range_at(search->file, jump->target, &range);
	if (!is_stub && range.start != jump->target)
		return try_search_from(search, jump->target) ?
			       NULL :
			       add_leaving(search, jump, TL_EXIT_FAR_JUMP, function);
	is_near = (is_stub || has_seen(search, range.start) ||
		   search->callee_count++ < MOST_CALLEES) &&
		  try_search_from(search, jump->target);
	/* Other calls go through the stub too, and must not revive one that was abandoned. */
	if (is_near && is_stub)
		add_entry(search, jump->target);
	return add_leaving(search, jump, is_near ? TL_EXIT_JUMP : TL_EXIT_FAR_JUMP, function);
}

static bool is_jump(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_JUMP || instruction->kind == INSTRUCTION_ODD_JUMP;
}

/* gcc's rows go on counting the word that a thunk in line has pushed. */
static bool may_leave_by(const struct code_file *file, const struct instruction *jump,
			 bool follows_thunk)
{
	uint64_t end;

	return jump->exit.depth || may_be_tail_call(file, jump->address) ||
	       (follows_thunk && frame_row_at(file, jump->address, &end).offset ==
					 file->arch->frame_at_entry + WORD);
}

static const char *search_instruction(struct exit_search *search,
				      const struct instruction *instruction,
				      struct code_range function, bool follows_thunk)
{
	uint64_t target = instruction->target;
	bool is_tail;

	if (instruction->kind == INSTRUCTION_RETURN)
		return add_leaving(search, instruction, TL_EXIT_RETURN, function);
	if (!is_jump(instruction) || (target > function.start && target < function.end))
		return NULL;
	is_tail = may_leave_by(search->file, instruction, follows_thunk);
	if (target && target != function.start)
		return is_tail ? leave_range(search, instruction, function) :
				 go_to_piece(search, target, function);
	return is_tail ? add_leaving(search, instruction, target ? TL_EXIT_LOOP : TL_EXIT_FAR_JUMP,
				     function) :
			 NULL;
}

/* Its last instruction before any padding, if that could lead on to what follows. Else NULL. */
static const struct instruction *falls_off(const struct listing *listing)
{
	const struct instruction *last = &listing->instructions[listing->count - 1];

	while (last > listing->instructions && last->kind == INSTRUCTION_PADDING)
		last--;
	if (last->kind == INSTRUCTION_RETURN || last->kind == INSTRUCTION_CALL ||
	    last->kind == INSTRUCTION_TRAP || last->kind == INSTRUCTION_SWITCH ||
	    (is_jump(last) && last->exit.condition == TL_ALWAYS))
		return NULL;
	return last;
}

/* Compilers end a function anywhere after __builtin_unreachable(), but then with a frame. */
static bool runs_on(const struct code_file *file, const struct listing *listing)
{
	const struct instruction *last = falls_off(listing);

	return last && may_be_tail_call(file, last->address);
}

/* The last that runs on every way to the end, and that is no exit itself. NULL if there is none. */
static const struct instruction *last_step(const struct listing *listing)
{
	const struct instruction *step = falls_off(listing);

	while (step > listing->instructions && is_jump(step) && step->exit.condition != TL_ALWAYS)
		step--;
	for_each_instruction(instruction, listing) {
		if (instruction->target > step->address &&
		    instruction->target <= listing->range.end)
			return NULL;
	}
	return step->kind == INSTRUCTION_OTHER || step->kind == INSTRUCTION_ADDRESS ? step : NULL;
}

/*
 * Assembly such as strcasecmp() runs on through padding into another function. That is a tail call,
 * and is noted a little before it is made.
 */
static const char *run_on(struct exit_search *search, const struct listing *listing)
{
	const struct instruction *step = last_step(listing);
	struct instruction jump;
	struct code_range next;

	jump = step ? *step : (struct instruction){ 0 };
	jump.target = past_padding(search->file, listing->range.end);
	if (!step || !code_range_at(search->file, jump.target, &next) ||
	    next.start != jump.target || !may_be_tail_call(search->file, step->address) ||
	    !may_be_tail_call(search->file, next.start))
		return "it runs on past its end";
	jump.exit = (struct tl_exit){ .displacement = (int64_t)(jump.target - jump.address),
				      .condition = TL_ALWAYS,
				      .base = TL_INSTRUCTION_POINTER,
				      .index = TL_NO_REGISTER };
	return search_from(search, jump.target) ?:
		       add_leaving(search, &jump, TL_EXIT_JUMP, listing->range);
}

/* A stub jumps through its slot. Until that is bound, it leads on to two pushes and the linker. */
static const char *search_stub(struct exit_search *search, uint64_t address)
{
	struct instruction instruction;
	uint8_t depth = 0;

	for (size_t i = 0;
	     i < LONGEST_STUB && decode_instruction(search->file, address, &instruction); i++) {
		search->file->arch->see_through_thunk(search->file, &instruction, NULL);
		depth += instruction.kind == INSTRUCTION_PUSH ? WORD : 0;
		instruction.exit.depth = depth;
		if (is_jump(&instruction) && !instruction.target)
			return add_leaving(search, &instruction, TL_EXIT_FAR_JUMP,
					   (struct code_range){ address, instruction.end });
		address = is_jump(&instruction) ? instruction.target : instruction.end;
	}
	return "it is left through a stub of an unknown kind";
}

/* Returns @instruction, or what it stands for if it leads to a thunk. */
static struct instruction meaning_of(const struct code_file *file, const struct listing *listing,
				     const struct instruction *instruction)
{
	const struct instruction *previous = instruction > listing->instructions ? instruction - 1 :
										   NULL;
	struct instruction meaning = *instruction;

	if (!is_jump(instruction) || !range_holds(listing->range, instruction->target))
		file->arch->see_through_thunk(file, &meaning, previous);
	return meaning;
}

static const char *search_listing(struct exit_search *search, const struct listing *listing)
{
	const char *failure = NULL;
	bool follows_thunk = false;
	uint64_t done = 0;

	if (has_seen(search, listing->range.start))
		return NULL;
	APPEND(search->seen, search->seen_count, listing->range.start);
	if (runs_on(search->file, listing))
		failure = run_on(search, listing);
	for_each_instruction(instruction, listing) {
		struct instruction meaning;

		if (failure || instruction->address < done)
			continue;
		meaning = meaning_of(search->file, listing, instruction);
		failure = search_instruction(search, &meaning, listing->range, follows_thunk);
		follows_thunk |= meaning.end != instruction->end;
		done = meaning.end;
	}
	/* A linker may have deleted the jump from one block to the next. */
	if (!failure && falls_off(listing) && !runs_on(search->file, listing))
		search_blocks_from(search, past_padding(search->file, listing->range.end));
	return failure;
}

static const char *search_from(struct exit_search *search, uint64_t address)
{
	struct listing listing;
	const char *failure;

	if (is_in_stubs(search->file, address))
		return search_stub(search, address);
	/* Pieces are jumped to again and again, and one listing is enough. */
	if (code_range_at(search->file, address, &listing.range) &&
	    has_seen(search, listing.range.start) &&
	    (address != listing.range.start || !may_be_entry(search, address)))
		return NULL;
	failure = listing_init(&listing, search->file, address);
	if (!failure && address == listing.range.start && may_be_entry(search, address))
		add_entry(search, address);
	if (!failure)
		failure = search_listing(search, &listing);
	listing_deinit(&listing);
	return failure;
}

const char *find_exits_with_pieces(const struct code_file *file, uint64_t address,
				   const uint64_t *pieces, size_t count, struct exit_list *exits)
{
	struct exit_search search = {
		.file = file, .exits = exits, .pieces = pieces, .piece_count = count
	};
	/* Calls are told apart by where their stack is. */
	const char *failure = is_go_program(file->elf) ? "Go moves the stacks of calls under way" :
							 search_from(&search, address);

	for (size_t i = 0; !failure && i < count; i++) {
		if (!has_seen(&search, pieces[i]))
			failure = search_from(&search, pieces[i]);
	}
	free(search.seen);
	return failure;
}

const char *find_exits(const struct code_file *file, uint64_t address, struct exit_list *exits)
{
	return find_exits_with_pieces(file, address, NULL, 0, exits);
}

void find_loops(const struct code_file *file, uint64_t address, struct exit_list *exits)
{
	struct exit_search search = { .file = file, .exits = exits };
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
