// SPDX-License-Identifier: GPL-2.0-or-later
/* See optimiser.h. */
#include <linux/delay.h>
#include <linux/kallsyms.h>

#include "runtime/kernel/arch/x86/kprobes.h"
#include "runtime/kernel/kprobes/ftrace.h"
#include "runtime/kernel/kprobes/optimiser.h"

/* Longer than any instruction, and even. */
#define TAIL_BYTES 16

/* 0 if kallsyms does not know, when the optimiser too leaves the code alone. */
static unsigned long end_of_symbol(unsigned long address)
{
	char symbol[KSYM_SYMBOL_LEN], *numbers;
	unsigned long offset, size;

	sprint_symbol(symbol, address);
	numbers = strchr(symbol, '+');
	if (!numbers || sscanf(numbers, "+%lx/%lx", &offset, &size) != 2)
		return 0;
	return address - offset + size;
}

/* The decoder is not exported, but a kprobe anywhere else is refused before it is optimised. */
static bool starts_instruction(unsigned long address)
{
	struct kprobe sample = { .addr = (kprobe_opcode_t *)address,
				 .flags = KPROBE_FLAG_DISABLED };

	if (register_kprobe(&sample))
		return false;
	unregister_kprobe(&sample);
	return true;
}

bool tl_optimiser_would_overrun(unsigned long address)
{
	unsigned long end = end_of_symbol(address), entry = tl_arch_ftrace_site(address);
	u8 tail[TAIL_BYTES];

	if (!end || !copy_from_kernel_nofault(tail, (const void *)end, 1) ||
	    (entry && tl_ftrace_can_trace(entry)))
		return false;
	if (copy_from_kernel_nofault(tail, (const void *)end - TAIL_BYTES, TAIL_BYTES))
		return true;
	if (!memchr_inv(tail, X86_INT3_OPCODE, TAIL_BYTES))
		return false;
	/* Two zeros are an instruction. */
	return memchr_inv(tail, 0, TAIL_BYTES) || !starts_instruction(end - TAIL_BYTES);
}

void tl_optimiser_await_removal(const struct kprobe *kprobe, unsigned long deadline)
{
	while (kprobe->addr && !(kprobe->flags & KPROBE_FLAG_FTRACE) &&
	       READ_ONCE(*kprobe->addr) != kprobe->opcode && time_before(jiffies, deadline))
		msleep(1);
}
