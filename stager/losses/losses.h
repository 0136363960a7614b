/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a session has had to leave out, by cause, and the words for each. */
#ifndef TAPLINE_STAGER_LOSSES_LOSSES_H
#define TAPLINE_STAGER_LOSSES_LOSSES_H

#include <stdatomic.h>

#include "common/base.h"
#include "runtime/abi/abi.h"

/* These go on from enum tl_loss. */
enum {
	/* The stager counts these itself. */
	LOST_TO_PARSER = TL_LOSS_CAUSES,
	LOST_DEBUG_FILE,
	/* A module of version 1 counts several of today's causes as each of these. */
	FIRST_OLD_LOSS,
	LOST_OLD_OUTPUT = FIRST_OLD_LOSS,
	LOST_OLD_RETURN,
	LOST_OLD_TRAP,
	LOST_OLD_SITE,
	LOST_OLD_FRAMES,
	LOST_OLD_MAPPING,
	LOST_OLD_ROOM,
	LOST_OLD_SPECULATION,
	LOSS_CAUSES,
};

struct loss_cause {
	const char *name; /* for programs */
	const char *what; /* follows a count */
	const char *hint;
};

extern const struct loss_cause loss_causes[LOSS_CAUSES];

struct losses {
	u64 counts[LOSS_CAUSES];
};

/* Takes the totals from the last batch of a module of version 1. */
void losses_take_old(struct losses *losses, const struct tl_batch_v1 *last);

#define MOST_LOSS_NOTES 10
#define LOSS_NOTE_BYTES 1024

/*
 * This counts the stager's own losses, in memory that it shares with the symbol server, which must
 * never wait for stderr. One process at a time adds to it.
 */
struct loss_tally {
	_Atomic u64 counts[LOSS_CAUSES];
	atomic_uint note_count;
	char notes[MOST_LOSS_NOTES][LOSS_NOTE_BYTES]; /* on the first few */
};

struct loss_tally *loss_tally_create(void);
void loss_tally_destroy(struct loss_tally *tally);
PRINTF_LIKE(3)
void loss_tally_add(struct loss_tally *tally, unsigned int cause, const char *format, ...);

#endif
