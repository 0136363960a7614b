// SPDX-License-Identifier: GPL-2.0-or-later
/* The primitives that describe the machine: its clocks, load, tasks, CPUs and stacks. */
#include <linux/jiffies.h>
#include <linux/pid_namespace.h>
#include <linux/sched/clock.h>
#include <linux/sched/loadavg.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/base/rcu_usable.h"
#include "runtime/kernel/builtins/timing.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/primitives.h"

s64 tl_jiffies(struct tl_context *c)
{
	return jiffies;
}

s64 tl_ticks_per_second(struct tl_context *c)
{
	return HZ;
}

s64 tl_page_size(struct tl_context *c)
{
	return PAGE_SIZE;
}

s64 tl_cycle_count(struct tl_context *c)
{
	return tl_cycles();
}

s64 tl_cpu_clock_ns(struct tl_context *c, s64 cpu)
{
	if ((u64)cpu < nr_cpu_ids && cpu_possible(cpu))
		return cpu_clock(cpu);
	tl_fail(c, TL_CAUSE_RANGE, "there is no CPU %lld", cpu);
	return 0;
}

s64 tl_load_average(struct tl_context *c, s64 index)
{
	BUILD_BUG_ON(FSHIFT != 11);
	return (u64)index < 3 ? READ_ONCE(avenrun[index]) : 0;
}

/* The kernel's own generator takes a lock, which the probed code may hold. */
s64 tl_random(struct tl_context *c)
{
	return prandom_u32_state(&tl_cpu_state_of(c)->random);
}

s64 tl_find_task(struct tl_context *c, s64 tid)
{
	struct task_struct *task;

	if (tid <= 0 || tid >= PID_MAX_LIMIT || !tl_rcu_is_usable())
		return 0;
	rcu_read_lock();
	task = pid_task(find_pid_ns(tid, &init_pid_ns), PIDTYPE_PID);
	rcu_read_unlock();
	return (long)task;
}

s64 tl_sum_over_cpus(struct tl_context *c, s64 address)
{
	s64 sum = 0;
	int cpu;

	for_each_online_cpu(cpu) {
		if (!c->fault)
			sum += tl_read_integer(c, address + per_cpu_offset(cpu), sizeof(s32), 0);
	}
	return sum;
}

s64 tl_stack_bytes(struct tl_context *c)
{
	return THREAD_SIZE;
}

/* No module is told where an interrupt's stack is, but the page below it is not mapped. */
s64 tl_stack_left(struct tl_context *c)
{
	unsigned long here = current_stack_pointer, left = here - (unsigned long)current->stack;
	u64 word;

	if (left < THREAD_SIZE)
		return left;
	for (left = offset_in_page(here); left + PAGE_SIZE < THREAD_SIZE; left += PAGE_SIZE) {
		if (!tl_read_word_nofault(&word, here - left - PAGE_SIZE, sizeof(word), false))
			break;
	}
	return left;
}

s64 tl_own_module(struct tl_context *c)
{
	return (long)THIS_MODULE;
}
