// SPDX-License-Identifier: GPL-2.0-or-later
/* The registers of the code that a probe interrupted, by their DWARF numbers. */
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#include "primitives.h"

#define REGISTER(name) offsetof(struct pt_regs, name)

static const u8 register_offsets[] = {
	REGISTER(ax),  REGISTER(dx),  REGISTER(cx),  REGISTER(bx),  REGISTER(si),  REGISTER(di),
	REGISTER(bp),  REGISTER(sp),  REGISTER(r8),  REGISTER(r9),  REGISTER(r10), REGISTER(r11),
	REGISTER(r12), REGISTER(r13), REGISTER(r14), REGISTER(r15), REGISTER(ip),
};

struct pt_regs *tl_registers(const struct tl_context *c, bool user)
{
	if (c->regs && user_mode(c->regs) == user)
		return c->regs;
	/* A task in the kernel left the user's registers at the top of its stack. */
	return user && current->mm && !(current->flags & PF_KTHREAD) ? task_pt_regs(current) : NULL;
}

static unsigned long *find_register(struct tl_context *c, u64 number, bool user)
{
	struct pt_regs *regs = tl_registers(c, user);

	if (regs && number < ARRAY_SIZE(register_offsets))
		return (void *)regs + register_offsets[number];
	tl_fail(c, TL_CAUSE_NO_REGISTERS, "this probe has no %s register %lld",
		user ? "user" : "kernel", number);
	return NULL;
}

s64 tl_read_register(struct tl_context *c, s64 number, s64 user)
{
	const unsigned long *slot = find_register(c, number, user);

	return slot ? *slot : 0;
}

s64 tl_write_register(struct tl_context *c, s64 number, s64 user, s64 value)
{
	unsigned long *slot = find_register(c, number, user);

	if (slot)
		*slot = value;
	return value;
}
