/* SPDX-License-Identifier: GPL-2.0-or-later */
/* References in x86-64 code, found without knowing where its instructions start. */
#ifndef TAPLINE_HAZARDS_X86_64_H
#define TAPLINE_HAZARDS_X86_64_H

#include "common/base.h"

/* What branch_target_at() may read. */
#define LONGEST_REFERENCE 6

#define JUMP_BYTES 5

static inline uint64_t signed_word_at(const uint8_t *code)
{
	int32_t word;

	memcpy(&word, code, sizeof(word));
	return (uint64_t)(int64_t)word;
}

/* Where the call or jump at @address goes, if one may start there; else 0. */
static inline uint64_t branch_target_at(const uint8_t *code, uint64_t address)
{
	if (code[0] == 0xe8 || code[0] == 0xe9)
		return address + 5 + signed_word_at(code + 1);
	if (code[0] == 0x0f && (code[1] & 0xf0) == 0x80)
		return address + 6 + signed_word_at(code + 2);
	if (code[0] == 0xeb || (code[0] & 0xf0) == 0x70)
		return address + 2 + (uint64_t)(int64_t)(int8_t)code[1];
	return 0;
}

#endif
