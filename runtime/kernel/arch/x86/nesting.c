// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lets the kernel's breakpoints nest to any depth.
 *
 * While a kprobe is being handled, a CPU has room for one more, which it steps over with no
 * handler. An NMI, a machine check or a fault can come during that step and hit a third. Then the
 * kernel dies with "Unrecoverable kprobe", or goes on with a wrong state if it was half written.
 *
 * So each breakpoint that finds another under way has the CPU's whole state saved, is shown to the
 * kernel as the second, and has the state put back when it is over. That takes a call around the
 * kernel's two handlers, which ftrace provides. It serves all tracers' breakpoints, and several
 * sessions can do it at once.
 *
 * The kernel's side is in arch/x86/kernel/kprobes/core.c. Interrupts are off throughout, but an NMI
 * can come between any two instructions. It finds a kprobe under way, so whatever it hits restores
 * all that it changes.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/objtool.h>
#include <linux/smp.h>

#include "runtime/kernel/arch/kprobes.h"

/* A fault, a debug trap, an NMI and a machine check can each add one. */
#define DEEPEST_NESTING 8

struct kprobe_state {
	struct kprobe *kprobe;
	struct kprobe_ctlblk block;
};

struct saved_states {
	u32 count;
	struct kprobe_state states[DEEPEST_NESTING];
};

static struct {
	struct kprobe *__percpu *kprobe;
	struct kprobe_ctlblk __percpu *block;
	/* This is allocated, since all modules share 8 kB of static per-CPU variables. */
	struct saved_states __percpu *saved;
	bool has_stopped;
} nesting;

bool tl_arch_nesting_init(unsigned long running_kprobe, unsigned long control_block)
{
	nesting.kprobe = (struct kprobe * __percpu *)running_kprobe;
	nesting.block = (struct kprobe_ctlblk __percpu *)control_block;
	if (nesting.kprobe && nesting.block)
		nesting.saved = alloc_percpu(struct saved_states);
	return nesting.saved;
}

void tl_arch_nesting_deinit(void)
{
	free_percpu(nesting.saved);
	nesting.saved = NULL;
}

/* A CPU takes no interrupt from saving a state until it has restored it. */
void tl_arch_nesting_stop(void)
{
	WRITE_ONCE(nesting.has_stopped, true);
	kick_all_cpus_sync();
}

/* Calls @code, which follows a function's call of ftrace. Under IBT, only a return can go there. */
static noinline __attribute__((__naked__)) int call_past_ftrace(unsigned long first,
								unsigned long second,
								unsigned long code)
{
	asm("push %rdx\n" ASM_RET);
}
STACK_FRAME_NON_STANDARD(call_past_ftrace);

static noinline int pass_result(int result)
{
	return result;
}

/* Runs the kernel's handler now, and has ftrace skip it afterwards. */
static void run_handler(struct pt_regs *call)
{
	call->di = call_past_ftrace(call->di, call->si, call->ip);
	call->ip = (unsigned long)pass_result;
}

/* This also returns NULL if another session's callback has run the handler already. */
static const struct kprobe *kprobe_under_way(unsigned long ip, const struct pt_regs *call)
{
	return call->ip == ip + MCOUNT_INSN_SIZE ? *raw_cpu_ptr(nesting.kprobe) : NULL;
}

/* The slot is claimed before it is filled, and given up after it has been read. */
static void save_state(struct saved_states *saved)
{
	struct kprobe_state *state = &saved->states[saved->count];

	WRITE_ONCE(saved->count, saved->count + 1);
	barrier();
	state->kprobe = *raw_cpu_ptr(nesting.kprobe);
	state->block = *raw_cpu_ptr(nesting.block);
	barrier();
}

static void restore_state(struct saved_states *saved)
{
	const struct kprobe_state *state = &saved->states[saved->count - 1];

	WRITE_ONCE(*raw_cpu_ptr(nesting.kprobe), state->kprobe);
	*raw_cpu_ptr(nesting.block) = state->block;
	barrier();
	WRITE_ONCE(saved->count, saved->count - 1);
}

/* The kernel steps a copy of the instruction, which ends with a breakpoint too. */
static bool is_in_copy(const struct kprobe *kprobe, unsigned long address)
{
	return kprobe->ainsn.insn && address - (unsigned long)kprobe->ainsn.insn < MAX_INSN_SIZE;
}

static void end_step(struct saved_states *saved, struct pt_regs *call)
{
	if (!saved->count)
		return;
	run_handler(call);
	restore_state(saved);
}

void tl_arch_nesting_trap(unsigned long ip, struct pt_regs *call)
{
	const struct kprobe *kprobe = kprobe_under_way(ip, call);
	struct saved_states *saved = raw_cpu_ptr(nesting.saved);
	struct kprobe_ctlblk *block = raw_cpu_ptr(nesting.block);

	if (likely(!kprobe))
		return;
	if (is_in_copy(kprobe, ((struct pt_regs *)call->di)->ip))
		return end_step(saved, call);
	if (saved->count ? saved->count == DEEPEST_NESTING : READ_ONCE(nesting.has_stopped))
		return;
	save_state(saved);
	WRITE_ONCE(block->kprobe_status, KPROBE_HIT_ACTIVE);
	run_handler(call);
	/* It is over unless a step has begun. */
	if (READ_ONCE(block->kprobe_status) != KPROBE_REENTER)
		restore_state(saved);
}

void tl_arch_nesting_fault(unsigned long ip, struct pt_regs *call)
{
	const struct kprobe *kprobe = kprobe_under_way(ip, call);

	if (kprobe && ((struct pt_regs *)call->di)->ip == (unsigned long)kprobe->ainsn.insn)
		end_step(raw_cpu_ptr(nesting.saved), call);
}
