// SPDX-License-Identifier: GPL-2.0-or-later
/* The table of causes of loss, and the tally that the stager shares with its symbol server. */
#include "stager/losses/losses.h"

#include <assert.h>
#include <sys/mman.h>

const struct loss_cause loss_causes[LOSS_CAUSES] = {
#define LOSS(cause, name, what, hint) [cause] = { name, what, hint },
#include "stager/losses/loss_causes.def"
#undef LOSS
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOSS(cause, name, what, hint) +((__int128)1 << (cause))
static_assert(1
#include "stager/losses/loss_causes.def"
		      == (__int128)1 << LOSS_CAUSES,
	      "each cause of loss needs one entry in loss_causes.def");
#undef LOSS

void losses_take_old(struct losses *losses, const struct tl_batch_v1 *last)
{
	static const unsigned int wider[TL_VERSION_1_LOSS_CAUSES] = {
		[TL_LOST_OUTPUT] = LOST_OLD_OUTPUT,    [TL_LOST_RETURN] = LOST_OLD_RETURN,
		[TL_LOST_NESTED_TRAP] = LOST_OLD_TRAP, [TL_LOST_SITE] = LOST_OLD_SITE,
		[TL_LOST_FRAMES] = LOST_OLD_FRAMES,    [TL_LOST_MAPPING] = LOST_OLD_MAPPING,
		[TL_LOST_ROOM] = LOST_OLD_ROOM,	       [TL_LOST_SPECULATION] = LOST_OLD_SPECULATION,
	};

	for (unsigned int cause = 0; cause < ARRAY_SIZE(wider); cause++)
		losses->counts[wider[cause] ? wider[cause] : cause] = last->lost[cause];
}

struct loss_tally *loss_tally_create(void)
{
	struct loss_tally *tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE,
					MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (tally == MAP_FAILED)
		xmalloc_failed(sizeof(*tally));
	return tally;
}

void loss_tally_destroy(struct loss_tally *tally)
{
	munmap(tally, sizeof(*tally));
}

void loss_tally_add(struct loss_tally *tally, unsigned int cause, const char *format, ...)
{
	va_list args;

	if (tally->note_count < MOST_LOSS_NOTES) {
		va_start(args, format);
		vsnprintf(tally->notes[tally->note_count], LOSS_NOTE_BYTES, format, args);
		va_end(args);
		tally->note_count++;
	}
	tally->counts[cause]++;
}
