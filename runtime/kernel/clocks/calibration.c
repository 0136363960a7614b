// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See calibration.h. A trial reads the time, passes a probe, and reads it again. With the two times
 * that the hit reads, and the same trial unprobed, that gives the cost of entering and of leaving.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/timekeeping.h>
#include <linux/tracepoint.h>

#include "../compat/hrtimer.h"
#include "../providers/optimiser.h"
#include "../session.h"
#include "../x86.h"
#include "calibration.h"
#include "course.h"
#include "samples.h"

#define INTERRUPT_DELAY_NS 20000
#define INTERRUPT_PATIENCE_NS 1000000
#define CALIBRATION_REMOVAL_PATIENCE (2 * HZ)

enum optimised_state {
	OPTIMISED_UNSEEN,
	OPTIMISED_WANTED,
	OPTIMISED_MEASURED,
};

struct trial_hit {
	u64 stopped_at, resumed_at;
};

/* A function of the kernel's that is cheap, harmless, and seldom called by others. */
struct ftrace_subject {
	struct ftrace_ops ops;
	bool is_armed;
};

static struct {
	unsigned long wanted; /* a bit for each mechanism */
	struct task_struct *runner; /* others may call the subjects too */
	struct trial_hit hits[2]; /* at an entry, and at a return */
	u64 inside; /* the time between those two */
	struct tl_samples samples;
	struct ftrace_subject tracers[2];
	struct kprobe kprobes[3]; /* from TL_BY_KPROBE_STEPPED on */
	struct kretprobe retprobe;
	struct hrtimer timer;
	atomic_t optimised; /* enum optimised_state */
} calibration;

static __always_inline void note_trial_hit(enum tl_mechanism mechanism, struct trial_hit *hit)
{
	u64 stopped_at = tl_clocks_stop(mechanism);
	struct trial_hit ignored, *kept = current == calibration.runner ? hit : &ignored;

	kept->stopped_at = stopped_at;
	WRITE_ONCE(kept->resumed_at, tl_clocks_resume());
}

static void tracepoint_tried(void *unused, int argument)
{
	note_trial_hit(TL_BY_TRACEPOINT, calibration.hits);
}

static enum hrtimer_restart interrupt_tried(struct hrtimer *timer)
{
	note_trial_hit(TL_BY_INTERRUPT, calibration.hits);
	return HRTIMER_NORESTART;
}

static void ftrace_tried(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	note_trial_hit(TL_BY_FTRACE, calibration.hits);
}

static int kprobe_tried(struct kprobe *kprobe, struct pt_regs *regs)
{
	note_trial_hit(tl_mechanism_of_kprobe(kprobe), calibration.hits);
	return 0;
}

static int entry_tried(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	note_trial_hit(TL_BY_RETPROBE_ENTRY, &calibration.hits[0]);
	return 0;
}

static int return_tried(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	note_trial_hit(TL_BY_RETPROBE_RETURN, &calibration.hits[1]);
	return 0;
}

DECLARE_TRACE(tapline_calibration, TP_PROTO(int argument), TP_ARGS(argument));
DEFINE_TRACE(tapline_calibration, TP_PROTO(int argument), TP_ARGS(argument));
TL_DEFINE_KPROBE_SUBJECTS();

static noinline void pass_tracepoint(void)
{
	trace_tapline_calibration(0);
}

static noinline void pass_ftrace(void)
{
	clock_t_to_jiffies(0);
}

static noinline void pass_ftrace_with_registers(void)
{
	nsecs_to_jiffies64(0);
}

static void read_inside(struct work_struct *unused)
{
	calibration.inside = ktime_get_mono_fast_ns();
}

static noinline void pass_retprobe(void)
{
	execute_in_process_context(read_inside, NULL);
}

/* Of one trial: from its start to its end, or to and from the time that is read inside it. */
enum trial_span {
	SPAN_WHOLE,
	SPAN_BEFORE,
	SPAN_AFTER,
};

struct trial {
	u64 start, end;
};

static noinline struct trial run_trial(void (*pass)(void), enum trial_span span)
{
	struct trial trial;

	memset(calibration.hits, 0, sizeof(calibration.hits));
	trial.start = ktime_get_mono_fast_ns();
	pass();
	trial.end = ktime_get_mono_fast_ns();
	if (span != SPAN_WHOLE)
		*(span == SPAN_BEFORE ? &trial.end : &trial.start) = calibration.inside;
	return trial;
}

static s32 unprobed_time(void (*pass)(void), enum trial_span span)
{
	s32 *times = calibration.samples.sums;

	for (u32 i = 0; i < TL_SAMPLES; i++) {
		struct trial trial = run_trial(pass, span);

		times[i] = min_t(u64, trial.end - trial.start, S32_MAX);
	}
	return tl_median(times, TL_SAMPLES);
}

static void add_trial(struct trial trial, const struct trial_hit *hit, s32 unprobed)
{
	if (hit->stopped_at && hit->resumed_at)
		tl_samples_add(&calibration.samples, hit->stopped_at - trial.start - unprobed / 2,
			       trial.end - hit->resumed_at - (unprobed - unprobed / 2));
}

static void measure_toll(enum tl_mechanism mechanism, void (*pass)(void), enum trial_span span,
			 s32 unprobed)
{
	for (u32 i = 0; i < TL_SAMPLES; i++)
		add_trial(run_trial(pass, span), &calibration.hits[span == SPAN_AFTER], unprobed);
	tl_samples_settle(&calibration.samples, mechanism);
}

static noinline void pass_nothing(void)
{
	barrier();
}

static void calibrate_tracepoint(void)
{
	s32 unprobed = unprobed_time(pass_tracepoint, SPAN_WHOLE);
	struct tracepoint *own = &__tracepoint_tapline_calibration;

	if (tracepoint_probe_register(own, tracepoint_tried, NULL))
		return;
	measure_toll(TL_BY_TRACEPOINT, pass_tracepoint, SPAN_WHOLE, unprobed);
	tracepoint_probe_unregister(own, tracepoint_tried, NULL);
}

/* The hit falls between two readings of the time, which are otherwise back to back. */
static void calibrate_interrupt(void)
{
	s32 unprobed = unprobed_time(pass_nothing, SPAN_WHOLE);
	struct trial_hit *hit = calibration.hits;

	tl_hrtimer_setup(&calibration.timer, interrupt_tried, HRTIMER_MODE_REL_PINNED_HARD);
	for (u32 i = 0; i < TL_SAMPLES; i++) {
		u64 deadline = ktime_get_mono_fast_ns() + INTERRUPT_PATIENCE_NS;
		struct trial trial = {};

		*hit = (struct trial_hit){};
		preempt_disable();
		hrtimer_start(&calibration.timer, INTERRUPT_DELAY_NS, HRTIMER_MODE_REL_PINNED_HARD);
		do {
			trial = (struct trial){ trial.end, ktime_get_mono_fast_ns() };
		} while (trial.end < (READ_ONCE(hit->resumed_at) ?: deadline));
		preempt_enable();
		hrtimer_cancel(&calibration.timer);
		if (trial.start)
			add_trial(trial, hit, unprobed);
	}
	tl_samples_settle(&calibration.samples, TL_BY_INTERRUPT);
}

/* Taking a probe away waits for every task, so each stays until the session ends. */
static void calibrate_ftrace(enum tl_mechanism mechanism, void *function, void (*pass)(void))
{
	struct ftrace_subject *subject = &calibration.tracers[mechanism - TL_BY_FTRACE];
	s32 unprobed = unprobed_time(pass, SPAN_WHOLE);

	subject->ops.func = ftrace_tried;
	subject->ops.flags = mechanism == TL_BY_FTRACE ? 0 : FTRACE_OPS_FL_SAVE_REGS;
	subject->is_armed = !ftrace_set_filter_ip(&subject->ops,
						  tl_arch_ftrace_site((unsigned long)function),
						  false, false) &&
			    !register_ftrace_function(&subject->ops);
	measure_toll(mechanism, pass, SPAN_WHOLE, unprobed);
}

static void calibrate_retprobe(void)
{
	s32 before = unprobed_time(pass_retprobe, SPAN_BEFORE);
	s32 after = unprobed_time(pass_retprobe, SPAN_AFTER);

	calibration.retprobe = (struct kretprobe){ .kp.addr = (void *)execute_in_process_context,
						   .entry_handler = entry_tried,
						   .handler = return_tried };
	if (register_kretprobe(&calibration.retprobe))
		calibration.retprobe.kp.addr = NULL;
	measure_toll(TL_BY_RETPROBE_ENTRY, pass_retprobe, SPAN_BEFORE, before);
	measure_toll(TL_BY_RETPROBE_RETURN, pass_retprobe, SPAN_AFTER, after);
}

static struct kprobe *kprobe_for(enum tl_mechanism mechanism)
{
	return &calibration.kprobes[mechanism - TL_BY_KPROBE_STEPPED];
}

static void arm_subject(enum tl_mechanism mechanism, const void *address)
{
	struct kprobe *kprobe = kprobe_for(mechanism);

	*kprobe = (struct kprobe){ .addr = (void *)address, .pre_handler = kprobe_tried };
	if (register_kprobe(kprobe))
		kprobe->addr = NULL;
}

static void measure_kprobe(enum tl_mechanism mechanism, void (*pass)(void))
{
	measure_toll(mechanism, pass, SPAN_WHOLE, unprobed_time(pass_nothing, SPAN_WHOLE));
}

/* The first hit of an optimised kprobe asks for this. Ours may be a moment behind it. */
void tl_calibration_serve(void)
{
	const struct kprobe *subject = kprobe_for(TL_BY_KPROBE_OPTIMISED);

	if (atomic_read(&calibration.optimised) != OPTIMISED_WANTED || !subject->addr)
		return;
	if (!tl_arch_is_optimised(subject)) {
		atomic_set(&calibration.optimised, OPTIMISED_UNSEEN);
		return;
	}
	calibration.runner = current;
	measure_kprobe(TL_BY_KPROBE_OPTIMISED, tl_pass_optimisable);
	calibration.runner = NULL;
	atomic_set(&calibration.optimised, OPTIMISED_MEASURED);
}

enum tl_mechanism tl_mechanism_of_kprobe(const struct kprobe *kprobe)
{
	if (kprobe->flags & KPROBE_FLAG_FTRACE)
		return TL_BY_RETPROBE_ENTRY;
	if (!tl_arch_is_optimised(kprobe))
		return tl_arch_is_emulated(kprobe) ? TL_BY_KPROBE_EMULATED : TL_BY_KPROBE_STEPPED;
	if (unlikely(atomic_read(&calibration.optimised) == OPTIMISED_UNSEEN) &&
	    atomic_cmpxchg(&calibration.optimised, OPTIMISED_UNSEEN, OPTIMISED_WANTED) ==
		    OPTIMISED_UNSEEN)
		tl_session_wake_soon();
	return TL_BY_KPROBE_OPTIMISED;
}

void tl_calibration_want(enum tl_mechanism mechanism)
{
	set_bit(mechanism, &calibration.wanted);
}

/* The kernel optimises kprobes in batches, some time later. This one is in the first batch. */
void tl_calibration_want_kprobes(void)
{
	if (tl_has_clocks() && !test_and_set_bit(TL_BY_KPROBE_STEPPED, &calibration.wanted))
		arm_subject(TL_BY_KPROBE_OPTIMISED, TL_KPROBE_SUBJECT(optimisable));
}

static void calibrate_kprobes(void)
{
	const struct tl_toll *emulated = &tl_tolls[TL_BY_KPROBE_EMULATED];

	arm_subject(TL_BY_KPROBE_STEPPED, TL_KPROBE_SUBJECT(stepped));
	arm_subject(TL_BY_KPROBE_EMULATED, TL_KPROBE_SUBJECT(emulated));
	measure_kprobe(TL_BY_KPROBE_STEPPED, tl_pass_stepped);
	measure_kprobe(TL_BY_KPROBE_EMULATED, tl_pass_emulated);
	/* A guess for the few hits before its own is known. */
	tl_tolls[TL_BY_KPROBE_OPTIMISED] =
		(struct tl_toll){ emulated->entering / 2, emulated->leaving / 2,
				  emulated->scatter / 2, emulated->entering / 2 };
}

void tl_calibrate(void)
{
	if (!tl_has_clocks())
		return;
	calibration.runner = current;
	calibrate_tracepoint();
	calibrate_interrupt();
	if (test_bit(TL_BY_FTRACE, &calibration.wanted))
		calibrate_ftrace(TL_BY_FTRACE, clock_t_to_jiffies, pass_ftrace);
	if (test_bit(TL_BY_FTRACE_WITH_REGISTERS, &calibration.wanted))
		calibrate_ftrace(TL_BY_FTRACE_WITH_REGISTERS, nsecs_to_jiffies64,
				 pass_ftrace_with_registers);
	if (test_bit(TL_BY_RETPROBE_ENTRY, &calibration.wanted))
		calibrate_retprobe();
	if (test_bit(TL_BY_KPROBE_STEPPED, &calibration.wanted))
		calibrate_kprobes();
	calibration.runner = NULL;
	tl_course_await();
}

void tl_calibration_deinit(void)
{
	struct kprobe *armed[ARRAY_SIZE(calibration.kprobes)];
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(calibration.tracers); i++) {
		if (calibration.tracers[i].is_armed)
			unregister_ftrace_function(&calibration.tracers[i].ops);
		if (calibration.tracers[i].ops.func)
			ftrace_free_filter(&calibration.tracers[i].ops);
	}
	if (calibration.retprobe.kp.addr)
		unregister_kretprobe(&calibration.retprobe);
	for (size_t i = 0; i < ARRAY_SIZE(calibration.kprobes); i++) {
		if (calibration.kprobes[i].addr)
			armed[count++] = &calibration.kprobes[i];
	}
	unregister_kprobes(armed, count);
	while (count--)
		tl_optimiser_await_removal(armed[count], jiffies + CALIBRATION_REMOVAL_PATIENCE);
}
