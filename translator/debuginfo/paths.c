// SPDX-License-Identifier: GPL-2.0-or-later
/* See paths.h. */
#include "translator/debuginfo/paths.h"

#include "common/code/x86_64.h"

#define MOST_BRANCHES 256
#define MOST_INSTRUCTIONS 4096

struct path_search {
	uint64_t starts[MOST_BRANCHES]; /* of straight runs: each is queued once */
	size_t count;
};

static void queue_start(struct path_search *search, uint64_t address)
{
	for (size_t i = 1; i < search->count; i++) {
		if (search->starts[i] == address)
			return;
	}
	if (search->count < MOST_BRANCHES)
		search->starts[search->count++] = address;
}

static bool falls_through(const struct instruction *instruction)
{
	if (instruction->kind == INSTRUCTION_JUMP)
		return instruction->exit.condition != TL_ALWAYS;
	return instruction->kind != INSTRUCTION_RETURN && instruction->kind != INSTRUCTION_TRAP &&
	       instruction->kind != INSTRUCTION_SWITCH && instruction->kind != INSTRUCTION_ODD_JUMP;
}

bool code_leads_to(struct image *image, uint64_t from, uint64_t to,
		   bool (*is_barred)(void *data, uint64_t address), void *data)
{
	GElf_Addr bias;
	/* Not image_code(), which would read all the kernel's frames. */
	struct code_file file = { image->module, dwfl_module_getelf(image->module, &bias) };
	struct path_search search = { { from }, 1 };
	struct instruction next;
	size_t steps = 0;

	for (size_t i = 0; i < search.count; i++) {
		for (uint64_t at = search.starts[i]; steps < MOST_INSTRUCTIONS; at = next.end) {
			if (steps && at == to)
				return true;
			if ((steps++ && is_barred(data, at)) ||
			    !decode_instruction(&file, at, &next))
				break;
			if (next.kind == INSTRUCTION_JUMP && next.target)
				queue_start(&search, next.target);
			if (!falls_through(&next))
				break;
		}
	}
	return false;
}
