// SPDX-License-Identifier: GPL-2.0-or-later
/* The primitives that raise signals, delay, write memory, log and panic. */
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/sched/signal.h>

#include "runtime/kernel/builtins/environment.h"
#include "runtime/kernel/builtins/guru.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/primitives.h"

/* Sending a signal takes locks that the probed code may hold, so it waits for an interrupt. */
struct raised {
	struct irq_work work;
	struct pid *thread; /* NULL while nothing is waiting */
	unsigned long signals; /* bit 0 is signal 1 */
};

static void send_raised(struct irq_work *work)
{
	struct raised *raised = container_of(work, struct raised, work);
	struct tl_inhibition inhibition;
	unsigned long signals;
	struct pid *thread;
	unsigned int bit;

	tl_inhibit_probes(&inhibition);
	thread = xchg(&raised->thread, NULL);
	signals = xchg(&raised->signals, 0);
	tl_allow_probes(&inhibition);
	rcu_read_lock();
	for_each_set_bit(bit, &signals, _NSIG) {
		struct task_struct *task = pid_task(thread, PIDTYPE_PID);

		if (task)
			send_sig(bit + 1, task, 1);
	}
	rcu_read_unlock();
	put_pid(thread);
}

static DEFINE_PER_CPU(struct raised, raised_signals);

static void queue_signal(struct tl_context *c, struct pid *thread, int signal)
{
	struct raised *raised = this_cpu_ptr(&raised_signals);

	if (raised->thread && raised->thread != thread) {
		tl_fail(c, TL_CAUSE_RANGE,
			"cannot raise a signal: another thread's is not yet sent");
		return;
	}
	if (!raised->thread)
		raised->thread = get_pid(thread);
	raised->signals |= BIT(signal - 1);
	irq_work_queue(&raised->work);
}

void tl_raise(struct tl_context *c, s64 signal)
{
	struct task_struct *task = c->task;
	unsigned long flags;

	if (signal < 0 || signal > _NSIG) {
		tl_fail(c, TL_CAUSE_RANGE, "there is no signal %lld", signal);
		return;
	}
	local_irq_save(flags);
	/* The session's thread runs begin and end on the stager's behalf. */
	if (tl_session_is_thread(task))
		task = (struct task_struct *)tl_find_task(c, tl_stager_pid(c));
	if (signal && task && !(task->flags & (PF_KTHREAD | PF_EXITING)))
		queue_signal(c, task_pid(task), signal);
	local_irq_restore(flags);
}

/* The module loader does not relocate a pointer in a per-CPU variable's initialiser. */
int tl_raise_init(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		init_irq_work(&per_cpu(raised_signals, cpu).work, send_raised);
	return 0;
}

void tl_raise_deinit(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu(raised_signals, cpu).work);
}

void tl_delay_us(struct tl_context *c, s64 microseconds)
{
	for (; microseconds > 0; microseconds -= USEC_PER_MSEC)
		udelay(min_t(s64, microseconds, USEC_PER_MSEC));
}

void tl_write_string(struct tl_context *c, s64 address, s64 user, s64 most, struct tl_string text)
{
	size_t length = clamp_t(s64, most, 0, text.length);

	for (size_t i = 0; i <= length && !c->fault; i++)
		tl_write_integer(c, 1, address + i, user, i < length ? text.text[i] : 0);
}

void tl_log_in_kernel(struct tl_context *c, s64 level, struct tl_string message)
{
	if (level < LOGLEVEL_EMERG || level > LOGLEVEL_DEBUG)
		tl_fail(c, TL_CAUSE_RANGE, "there is no log level %lld", level);
	else
		printk(KERN_SOH "%c%s\n", (int)('0' + level), message.text);
}

void tl_log_stack(struct tl_context *c)
{
	dump_stack();
}

void tl_panic(struct tl_context *c, struct tl_string message)
{
	panic("%s", message.text);
}
