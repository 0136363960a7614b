// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A speculation holds records back until the script commits or discards them. It is a chain of
 * blocks, each of which holds whole records.
 */
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "runtime/kernel/base/memory_limit.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/primitives.h"
#include "runtime/kernel/reports/cells.h"

#define SPECULATION_BITS 11
#define SPECULATION_BLOCKS 4096
#define SPECULATION_BLOCK_BYTES (SZ_4K + 256)
/* The limit lets a commit fit in a CPU's buffer, and not keep interrupts off for long. */
#define MOST_BLOCKS_IN_SPECULATION 256

struct held_record {
	u32 type, size;
};

struct speculation_block {
	struct speculation_block *next;
	size_t used;
	char records[SPECULATION_BLOCK_BYTES];
};

static_assert(SPECULATION_BLOCK_BYTES >= 2 * TL_LONGEST_CELL_TEXT + 128);

struct speculation {
	s64 number; /* 0 if it is free; its low bits are its slot */
	struct speculation_block *first, *last;
	struct speculation_block *row_block; /* where the latest row or text starts */
	u32 row_offset;
	u32 block_count;
	u32 lost; /* records that did not fit */
};

static struct {
	struct speculation *slots;
	struct speculation_block *blocks, *free;
	s64 last_number;
} speculations;

/* This is taken only with probes inhibited. */
static arch_spinlock_t speculations_lock = __ARCH_SPIN_LOCK_UNLOCKED;

static void lock_speculations(struct tl_inhibition *inhibition)
{
	tl_inhibit_probes(inhibition);
	arch_spin_lock(&speculations_lock);
}

static void unlock_speculations(const struct tl_inhibition *inhibition)
{
	arch_spin_unlock(&speculations_lock);
	tl_allow_probes(inhibition);
}

static struct speculation *slot_for(s64 number)
{
	return &speculations.slots[number & (BIT(SPECULATION_BITS) - 1)];
}

s64 tl_speculation(struct tl_context *c)
{
	struct tl_inhibition inhibition;
	s64 number = 0;

	lock_speculations(&inhibition);
	for (u32 tries = 0; !number && tries < BIT(SPECULATION_BITS); tries++) {
		if (!slot_for(++speculations.last_number)->number)
			number = speculations.last_number;
	}
	if (number)
		*slot_for(number) = (struct speculation){ .number = number };
	unlock_speculations(&inhibition);
	tl_count_loss(c, TL_LOST_SPECULATION, !number);
	return number;
}

/* Returns NULL if there is no room. After one record is lost, so are the rest. */
static struct held_record *reserve_held(struct speculation *speculation, size_t size)
{
	struct speculation_block *block = speculation->last;

	if (speculation->lost || size > SPECULATION_BLOCK_BYTES)
		return NULL;
	if (!block || block->used + size > SPECULATION_BLOCK_BYTES) {
		block = speculations.free;
		if (!block || speculation->block_count++ >= MOST_BLOCKS_IN_SPECULATION)
			return NULL;
		speculations.free = block->next;
		block->next = NULL;
		block->used = 0;
		*(speculation->last ? &speculation->last->next : &speculation->first) = block;
		speculation->last = block;
	}
	block->used += size;
	return (struct held_record *)(block->records + block->used - size);
}

static void drop_last_row(struct speculation *speculation)
{
	struct speculation_block *block = speculation->row_block;

	for (size_t used = speculation->row_offset; block; block = block->next, used = 0)
		block->used = used;
}

void tl_speculate_record(struct tl_context *c, s64 number, u32 type, bool extends_row, size_t size,
			 void (*fill)(char *to, const void *source), const void *source)
{
	struct speculation *speculation;
	struct held_record *record;
	struct tl_inhibition inhibition;

	if (!speculations.slots || number <= 0)
		return;
	speculation = slot_for(number);
	lock_speculations(&inhibition);
	/* As in SystemTap, a number can be used again once it has been committed or discarded. */
	if (!speculation->number)
		speculation->number = number;
	tl_count_loss(c, TL_LOST_SPECULATION, speculation->number != number);
	if (speculation->number == number) {
		record = reserve_held(speculation, sizeof(*record) + size);
		if (!record && !speculation->lost++ && extends_row)
			drop_last_row(speculation);
		if (record && !extends_row) {
			speculation->row_block = speculation->last;
			speculation->row_offset = (char *)record - speculation->last->records;
		}
		if (record) {
			*record = (struct held_record){ .type = type, .size = size };
			fill((char *)(record + 1), source);
		}
	}
	unlock_speculations(&inhibition);
}

static void fill_text(char *to, const void *source)
{
	tl_put_unpadded(to, *(const struct tl_string *)source);
}

void tl_speculate(struct tl_context *c, s64 speculation, struct tl_string text)
{
	for (size_t done = 0; done < text.length; done += TL_LONGEST_CELL_TEXT) {
		struct tl_string piece = { text.text + done, min_t(size_t, text.length - done,
								   TL_LONGEST_CELL_TEXT) };

		tl_speculate_record(c, speculation, TL_RECORD_TEXT, false,
				    tl_string_record_size(piece), fill_text, &piece);
	}
}

static void send_block(struct tl_context *c, const struct speculation_block *block)
{
	for (size_t at = 0; at < block->used;) {
		const struct held_record *record = (const void *)(block->records + at);
		char *to = tl_record_open(c, record->type, record->size);

		if (to)
			tl_record_close(c, memcpy(to, record + 1, record->size) + record->size);
		at += sizeof(*record) + record->size;
	}
}

void tl_end_speculation(struct tl_context *c, s64 number, s64 commits)
{
	struct speculation ended = {};
	struct tl_inhibition inhibition;

	lock_speculations(&inhibition);
	if (slot_for(number)->number == number)
		swap(ended, *slot_for(number));
	unlock_speculations(&inhibition);
	for (struct speculation_block *block = ended.first; commits && block; block = block->next)
		send_block(c, block);
	tl_count_loss(c, TL_LOST_SPECULATION_ROOM, commits && ended.lost);
	if (!ended.first)
		return;
	lock_speculations(&inhibition);
	ended.last->next = speculations.free;
	speculations.free = ended.first;
	unlock_speculations(&inhibition);
}

int tl_speculations_init(void)
{
	if (!(tl_program.needs & TL_NEED_SPECULATIONS))
		return 0;
	if (!tl_can_spare(SPECULATION_BLOCKS * sizeof(*speculations.blocks)))
		return -ENOMEM;
	speculations.slots = vzalloc(sizeof(*speculations.slots) << SPECULATION_BITS);
	speculations.blocks = vmalloc(SPECULATION_BLOCKS * sizeof(*speculations.blocks));
	if (!speculations.slots || !speculations.blocks)
		return -ENOMEM;
	for (u32 i = 0; i < SPECULATION_BLOCKS; i++) {
		speculations.blocks[i].next = speculations.free;
		speculations.free = &speculations.blocks[i];
	}
	return 0;
}

void tl_speculations_deinit(void)
{
	vfree(speculations.blocks);
	vfree(speculations.slots);
}
