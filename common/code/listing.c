// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes a function from end to end, and answers questions about its instructions. */
#include "common/code/listing.h"

#define MOST_BYTES_PASSED 64

static int compare_with_instruction(const void *key, const void *item)
{
	return COMPARE(*(const uint64_t *)key, ((const struct instruction *)item)->address);
}

/* NULL if none starts there. */
static const struct instruction *instruction_at(const struct listing *listing, uint64_t address)
{
	return listing->count ? bsearch(&address, listing->instructions, listing->count,
					sizeof(struct instruction), compare_with_instruction) :
				NULL;
}

/* C libraries jump over a lock prefix while a process has one thread. */
static bool is_landing(const struct listing *listing, uint64_t address)
{
	const struct instruction *prefixed = instruction_at(listing, address - 1);

	return instruction_at(listing, address) || (prefixed && !prefixed->takes_uprobe);
}

/* Assembly may pad a function with zeroes, and count them in its size. */
static bool ends_in_zeroes(const struct code_file *file, const struct listing *listing, uint64_t at)
{
	const struct instruction *last =
		listing->count ? &listing->instructions[listing->count - 1] : NULL;
	size_t size, rest = listing->range.end - at;
	const uint8_t *bytes;

	if (!last || (last->kind != INSTRUCTION_RETURN && last->kind != INSTRUCTION_JUMP))
		return false;
	bytes = code_at(file, at, &size);
	return bytes && size >= rest && !bytes[0] && !memcmp(bytes, bytes + 1, rest - 1);
}

const char *listing_init(struct listing *listing, const struct code_file *file, uint64_t address)
{
	static const char mixed[] = "its code is mixed with data";
	struct instruction next;

	*listing = (struct listing){ 0 };
	if (!code_range_at(file, address, &listing->range))
		return "its end is not known";
	for (uint64_t at = listing->range.start; at < listing->range.end; at = next.end) {
		if (ends_in_zeroes(file, listing, at))
			break;
		if (!decode_instruction(file, at, &next) || next.end > listing->range.end)
			return mixed;
		APPEND(listing->instructions, listing->count, next);
	}
	for_each_instruction(instruction, listing) {
		if (instruction->kind == INSTRUCTION_JUMP &&
		    range_holds(listing->range, instruction->target) &&
		    !is_landing(listing, instruction->target))
			return mixed;
		/* Only a table is both pointed at and in the middle of an instruction. */
		if (instruction->kind == INSTRUCTION_ADDRESS &&
		    range_holds(listing->range, instruction->target) &&
		    !instruction_at(listing, instruction->target))
			return mixed;
	}
	return instruction_at(listing, address) ? NULL : "it starts inside an instruction";
}

void listing_deinit(struct listing *listing)
{
	free(listing->instructions);
}

static bool is_jumped_into(const struct code_file *file, struct code_range passed)
{
	struct listing listing;
	bool is_joined = listing_init(&listing, file, passed.start) ||
			 passed.end >= listing.range.end;

	for_each_instruction(instruction, &listing)
		is_joined |= instruction->target > passed.start &&
			     instruction->target <= passed.end;
	listing_deinit(&listing);
	return is_joined;
}

uint64_t uprobe_address(const struct code_file *file, uint64_t address)
{
	struct instruction instruction;

	for (uint64_t at = address;
	     at < address + MOST_BYTES_PASSED && decode_instruction(file, at, &instruction);
	     at = instruction.end) {
		if (instruction.takes_uprobe)
			return at > address && is_jumped_into(file,
							      (struct code_range){ address, at }) ?
				       0 :
				       at;
		if (!file->arch->changes_only_vectors(file, at))
			break;
	}
	return 0;
}

bool is_read_at_once(const struct code_file *file, uint64_t entry, uint8_t number)
{
	struct instruction each;

	for (uint64_t at = entry; decode_instruction(file, at, &each); at = each.end) {
		struct register_use use = use_of_register(file, at, number);

		if (use.reads || use.changes)
			return use.reads && each.kind != INSTRUCTION_PUSH;
		if (each.kind >= INSTRUCTION_CALL && each.kind != INSTRUCTION_ADDRESS)
			break;
	}
	return false;
}

static bool is_branch_of_size(const struct code_file *file, uint64_t end, size_t size,
			      struct instruction *branch)
{
	return decode_instruction(file, end - size, branch) && branch->end == end &&
	       branch->target &&
	       (branch->kind == INSTRUCTION_CALL || branch->kind == INSTRUCTION_JUMP);
}

bool branch_ending_at(const struct code_file *file, uint64_t end, struct instruction *branch)
{
	for (const uint8_t *size = file->arch->branch_sizes; *size; size++) {
		if (is_branch_of_size(file, end, *size, branch))
			return true;
	}
	return false;
}

bool short_jump_ending_at(const struct code_file *file, uint64_t end, struct instruction *jump)
{
	return is_branch_of_size(file, end, file->arch->short_jump_size, jump);
}
