// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Keeps the tokens of paths.h in a set-associative table with no lock. A call that is abandoned
 * leaves its token behind, so a full set gives up its oldest.
 */
#include <linux/hash.h>
#include <linux/jiffies.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "runtime/abi/site_data.h"
#include "runtime/kernel/arch/registers.h"
#include "runtime/kernel/base/memory_limit.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/filters/call_filters.h"
#include "runtime/kernel/filters/paths.h"

#define TOKEN_WAYS 16
#define USUAL_TOKENS 16384
#define TOKEN_BUDGET_BYTES SZ_8M

/* A key is odd. Whoever has made it TOKEN_BUSY owns the rest of the slot. */
#define TOKEN_FREE 0
#define TOKEN_BUSY 2

struct token_set {
	u64 keys[TOKEN_WAYS];
	u32 made_at[TOKEN_WAYS]; /* in jiffies */
};

static struct {
	struct token_set *sets;
	char *blocks; /* of @entry values, one for each slot */
	u32 set_count, block_bytes;
} tokens;

static const struct tl_path *path_of(const struct tl_site *site)
{
	return &TL_SITE_DATA(code, site)->path;
}

/* A frame's address is unique within a process, and within the kernel. */
static u64 key_of_token(const struct tl_context *c, const struct tl_path *path, u32 number)
{
	u64 frame = *tl_register_slot(c->regs, path->frame_base) + path->frame_offset;
	u64 process = c->site->flags & TL_SITE_IN_PROGRAM ? current->tgid : 0;

	return (frame + (process << 32 | number) * GOLDEN_RATIO_64) << 1 | 1;
}

static struct token_set *set_of_token(u64 key)
{
	return &tokens.sets[reciprocal_scale(hash_64(key, 32), tokens.set_count)];
}

static char *block_of_token(const struct token_set *set, int way)
{
	return tokens.blocks +
	       ((set - tokens.sets) * TOKEN_WAYS + way) * (size_t)tokens.block_bytes;
}

/* Returns the way, or -1 if no slot has @key. */
static int claim_token(struct token_set *set, u64 key)
{
	for (int way = 0; way < TOKEN_WAYS; way++) {
		if (READ_ONCE(set->keys[way]) == key &&
		    cmpxchg(&set->keys[way], key, TOKEN_BUSY) == key)
			return way;
	}
	return -1;
}

static int evict_token(struct tl_context *c, struct token_set *set)
{
	u64 oldest = TOKEN_FREE;
	u32 greatest_age = 0;

	for (int way = 0; way < TOKEN_WAYS; way++) {
		u32 age = jiffies - READ_ONCE(set->made_at[way]);
		u64 key = READ_ONCE(set->keys[way]);

		if (key != TOKEN_BUSY && age >= greatest_age) {
			oldest = key;
			greatest_age = age;
		}
	}
	tl_count_loss(c, TL_LOST_TOKEN, 1);
	return claim_token(set, oldest);
}

static void leave_token(struct tl_context *c, u64 key, bool saves)
{
	const struct tl_probe *probe = tl_probe_of(c->site);
	struct token_set *set = set_of_token(key);
	int way = claim_token(set, key);

	if (way < 0)
		way = claim_token(set, TOKEN_FREE);
	if (way < 0)
		way = evict_token(c, set);
	if (way < 0)
		return;
	if (saves && probe->at_entry) {
		c->saved = block_of_token(set, way);
		*(s64 *)c->saved = false;
		probe->at_entry(c);
	}
	WRITE_ONCE(set->made_at[way], jiffies);
	/* Pairs with the cmpxchg() of claim_token(). */
	smp_store_release(&set->keys[way], key);
}

static void arrive(struct tl_context *c, const struct tl_path *path)
{
	if (path->leaves)
		leave_token(c, key_of_token(c, path, path->leaves), path->saves);
	else if (c->site->flags & TL_SITE_FILTERED)
		tl_run_filtered(c);
	else
		tl_probe_of(c->site)->handler(c);
}

static void take_token(struct tl_context *c, const struct tl_path *path)
{
	u64 key = key_of_token(c, path, path->takes);
	struct token_set *set = set_of_token(key);
	int way = claim_token(set, key);

	if (way < 0)
		return;
	c->saved = block_of_token(set, way);
	if (path->leaves || !tl_probe_of(c->site)->at_entry || *(s64 *)c->saved)
		arrive(c, path);
	/* Pairs with the cmpxchg() of claim_token(). */
	smp_store_release(&set->keys[way], TOKEN_FREE);
}

void tl_run_on_path(struct tl_context *c)
{
	const struct tl_path *path = path_of(c->site);

	if (path->is_conditional && !tl_arch_condition_holds(path->condition, c->regs))
		return;
	if (path->takes)
		take_token(c, path);
	else
		arrive(c, path);
}

int tl_paths_init(void)
{
	bool has_tokens = false;
	size_t count;

	tl_for_each_group(group) {
		tl_for_each_site(site, group) {
			if (!(site->flags & TL_SITE_ON_PATH) || !path_of(site)->leaves)
				continue;
			has_tokens = true;
			tokens.block_bytes =
				max(tokens.block_bytes, tl_probe_of(site)->saved_bytes);
		}
	}
	if (!has_tokens)
		return 0;
	count = min_t(size_t, USUAL_TOKENS, TOKEN_BUDGET_BYTES / (tokens.block_bytes + 1));
	/* Some sets fill when the table is half empty. */
	count = max_t(size_t, count, 4UL * tl_program.pending_returns);
	if (!tl_can_spare(count * (tokens.block_bytes + sizeof(struct token_set) / TOKEN_WAYS)))
		return -ENOMEM;
	tokens.set_count = count / TOKEN_WAYS;
	tokens.sets = kvcalloc(tokens.set_count, sizeof(*tokens.sets), GFP_KERNEL | __GFP_NOWARN);
	tokens.blocks = kvcalloc(count, tokens.block_bytes, GFP_KERNEL | __GFP_NOWARN);
	return tokens.sets && tokens.blocks ? 0 : -ENOMEM;
}

void tl_paths_deinit(void)
{
	kvfree(tokens.sets);
	kvfree(tokens.blocks);
	memset(&tokens, 0, sizeof(tokens));
}
