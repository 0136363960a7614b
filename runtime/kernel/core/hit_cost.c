// SPDX-License-Identifier: GPL-2.0-or-later
/* Times a call and a trap on this machine, and prices hits from those two. */
#include "runtime/kernel/core/hit_cost.h"
#include "runtime/kernel/arch/cpu.h"
#include "runtime/kernel/base/state.h"

/* The quickest round counts, since nothing has interrupted it. */
#define PRICING_ROUNDS 5
#define CALLS_IN_ROUND 32
#define TRAPS_IN_ROUND 2

static struct {
	u64 round_of_calls;
	u64 trap; /* beyond its instructions */
} prices;

static noinline void pass_call(void)
{
	tl_arch_save_registers();
}

static noinline void pass_trap(void)
{
	tl_arch_take_trap();
}

/* The call goes through a pointer, so that its price includes the defences against speculation. */
static u64 quickest_round(void (*pass)(void), u32 passes)
{
	u64 quickest = U64_MAX;

	OPTIMIZER_HIDE_VAR(pass);
	for (u32 round = 0; round < PRICING_ROUNDS; round++) {
		u64 start = tl_arch_cycles();

		for (u32 i = 0; i < passes; i++)
			pass();
		quickest = min(quickest, tl_arch_cycles() - start);
	}
	return quickest;
}

u64 tl_cycles_for(u32 instructions, u32 traps)
{
	return instructions * prices.round_of_calls /
		       (CALLS_IN_ROUND * TL_ARCH_SAVING_INSTRUCTIONS) +
	       traps * prices.trap;
}

int tl_hit_cost_init(void)
{
	u64 trap;

	prices.round_of_calls = quickest_round(pass_call, CALLS_IN_ROUND);
	trap = quickest_round(pass_trap, TRAPS_IN_ROUND) / TRAPS_IN_ROUND;
	prices.trap = trap - min(trap, tl_cycles_for(TL_ARCH_TRAP_INSTRUCTIONS, 0));
	return 0;
}

u64 tl_interrupt_cycles(const struct tl_context *c)
{
	return tl_cycles_for(TL_ARCH_INTERRUPT_INSTRUCTIONS, 1);
}

u64 tl_hit_cost(const struct tl_context *c)
{
	u64 own = tl_cycles_for(TL_ARCH_CALLBACK_INSTRUCTIONS, 0);

	tl_for_each_group(group) {
		if (c->site >= group->sites && c->site < group->sites + group->count &&
		    group->provider->hit_cycles)
			return own + group->provider->hit_cycles(c);
	}
	return own + tl_cycles_for(TL_ARCH_TRACEPOINT_INSTRUCTIONS, 0);
}
