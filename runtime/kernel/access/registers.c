// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The registers of the code that a probe interrupted: by DWARF's numbers, by name, or as arguments.
 */
#include <linux/compat.h>
#include <linux/sched/task_stack.h>

#include "runtime/kernel/access/unwind.h"
#include "runtime/kernel/access/widths.h"
#include "runtime/kernel/arch/x86/registers.h"
#include "runtime/kernel/core/primitives.h"

#define PARAMETER_REGISTERS 6
#define REGISTER_NAME(name, field)                    \
	{                                             \
		name, offsetof(struct pt_regs, field) \
	}

/* With an r or an e before them, the first nine name 64 or 32 bits. */
static const struct {
	char name[10];
	u8 offset;
} register_names[] = {
	REGISTER_NAME("ax", ax),
	REGISTER_NAME("bx", bx),
	REGISTER_NAME("cx", cx),
	REGISTER_NAME("dx", dx),
	REGISTER_NAME("si", si),
	REGISTER_NAME("di", di),
	REGISTER_NAME("bp", bp),
	REGISTER_NAME("sp", sp),
	REGISTER_NAME("ip", ip),
	REGISTER_NAME("flags", flags),
	REGISTER_NAME("r8", r8),
	REGISTER_NAME("r9", r9),
	REGISTER_NAME("r10", r10),
	REGISTER_NAME("r11", r11),
	REGISTER_NAME("r12", r12),
	REGISTER_NAME("r13", r13),
	REGISTER_NAME("r14", r14),
	REGISTER_NAME("r15", r15),
	REGISTER_NAME("cs", cs),
	REGISTER_NAME("xcs", cs),
	REGISTER_NAME("ss", ss),
	REGISTER_NAME("xss", ss),
	REGISTER_NAME("orig_ax", orig_ax),
	REGISTER_NAME("orig_rax", orig_ax),
	REGISTER_NAME("orig_eax", orig_ax),
};

struct pt_regs *tl_registers(const struct tl_context *c, bool user)
{
	if (c->regs && user_mode(c->regs) == user)
		return c->regs;
	/* A task in the kernel left the user's registers at the top of its stack. */
	return user && current->mm && !(current->flags & PF_KTHREAD) ? task_pt_regs(current) : NULL;
}

s64 tl_probe_address(struct tl_context *c)
{
	if (c->site->flags & TL_SITE_IN_KERNEL && !tl_has_returned(c))
		return tl_site_address(c->site);
	return c->regs ? c->regs->ip : 0;
}

s64 tl_interrupted_address(struct tl_context *c)
{
	return tl_in_user_mode(c) && !(c->site->flags & TL_SITE_IN_PROGRAM) ? 0 :
									      tl_probe_address(c);
}

s64 tl_program_stack_pointer(struct tl_context *c)
{
	return tl_in_user_mode(c) ? user_stack_pointer(c->regs) : 0;
}

s64 tl_has_registers(struct tl_context *c)
{
	return c->regs != NULL;
}

s64 tl_in_user_mode(struct tl_context *c)
{
	return c->regs && user_mode(c->regs) && !(c->site->flags & TL_SITE_SYSCALL);
}

static s64 register_value(struct tl_context *c, const struct pt_regs *regs, const void *slot)
{
	return regs == c->regs && slot == &regs->ip ? tl_probe_address(c) : *(const s64 *)slot;
}

static s64 *find_register(struct tl_context *c, u64 number, bool user)
{
	struct pt_regs *regs = tl_registers(c, user);

	if (regs && number < TL_REGISTER_COUNT)
		return tl_register_slot(regs, number);
	tl_fail(c, TL_CAUSE_NO_REGISTERS, "this probe has no %s register %lld",
		user ? "user" : "kernel", number);
	return NULL;
}

s64 tl_read_register(struct tl_context *c, s64 number, s64 user)
{
	const s64 *slot = find_register(c, number, user);

	return slot ? register_value(c, tl_registers(c, user), slot) : 0;
}

s64 tl_write_register(struct tl_context *c, s64 number, s64 user, s64 value)
{
	s64 *slot = find_register(c, number, user);

	if (slot)
		*slot = value;
	return value;
}

static bool check_registers(struct tl_context *c)
{
	if (!c->regs)
		tl_fail(c, TL_CAUSE_NO_REGISTERS, "this probe has no registers");
	return c->regs;
}

s64 tl_named_register(struct tl_context *c, struct tl_string name, s64 is_signed)
{
	bool is_narrow = name.text[0] == 'e' && name.length == strlen("eax");
	const char *stem = name.text + (name.text[0] == 'e' || name.text[0] == 'r');

	for (u32 i = 0; check_registers(c) && i < ARRAY_SIZE(register_names); i++) {
		s64 value;

		if (strcmp(register_names[i].name, name.text) &&
		    strcmp(register_names[i].name, stem))
			continue;
		value = register_value(c, c->regs, (void *)c->regs + register_names[i].offset);
		return !is_narrow ? value : is_signed ? (s64)(s32)value : (s64)(u32)value;
	}
	tl_fail(c, TL_CAUSE_RANGE, "unknown register: %s", name.text);
	return 0;
}

static s64 *parameter_register(struct pt_regs *regs, s64 number)
{
	static const u8 parameters[PARAMETER_REGISTERS] = { 5, 4, 1, 2, 8, 9 };

	return tl_register_slot(regs, parameters[number - 1]);
}

/* At a function's entry, the stack holds the return address and then what registers do not. */
static u64 stacked_parameter(const struct pt_regs *regs, s64 number)
{
	return regs->sp + (number - PARAMETER_REGISTERS) * sizeof(long);
}

s64 tl_argument(struct tl_context *c, s64 number, s64 is_signed)
{
	bool is_syscall = c->site->flags & TL_SITE_SYSCALL;

	if (number < 1 || (is_syscall && number > TL_SYSCALL_RESULT)) {
		tl_fail(c, TL_CAUSE_RANGE, "there is no argument %lld", number);
		return 0;
	}
	if (is_syscall)
		return tl_widen(c->site, c->arguments[number - 1],
				is_signed ? TL_WIDTH_LONG : TL_WIDTH_WORD);
	if (!check_registers(c))
		return 0;
	if (number <= PARAMETER_REGISTERS)
		return *parameter_register(c->regs, number);
	return tl_read_unsigned(c, sizeof(long), stacked_parameter(c->regs, number),
				user_mode(c->regs));
}

s64 tl_set_argument(struct tl_context *c, s64 number, s64 value)
{
	tl_argument(c, number, false);
	if (c->fault)
		return 0;
	if (c->site->flags & TL_SITE_SYSCALL)
		return c->arguments[number - 1] = value;
	if (number <= PARAMETER_REGISTERS)
		return *parameter_register(c->regs, number) = value;
	return tl_write_integer(c, sizeof(long), stacked_parameter(c->regs, number),
				user_mode(c->regs), value);
}

s64 tl_result(struct tl_context *c)
{
	if (c->site->flags & TL_SITE_SYSCALL)
		return c->arguments[TL_SYSCALL_RESULT];
	return check_registers(c) ? c->regs->ax : 0;
}

s64 tl_is_32_bit(struct tl_context *c)
{
	struct pt_regs *regs = tl_registers(c, true);

	return in_ia32_syscall() || (regs && !user_64bit_mode(regs));
}
