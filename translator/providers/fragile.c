// SPDX-License-Identifier: GPL-2.0-or-later
/* See fragile.h. */
#include "translator/providers/fragile.h"

#include "translator/base/kernel.h"

/* It is copied, patched, or run before traps can be taken. */
static const char *const assembly[] = {
	/* Tracing's own trampolines, of which ftrace copies some. */
	"__fentry__",
	"arch_rethook_trampoline",
	"ftrace_call",
	"ftrace_caller*",
	"ftrace_epilogue",
	"ftrace_regs_call*",
	"ftrace_stub*",
	"return_to_handler",
	/* What returns and indirect calls go through, a breakpoint's handler among them. */
	"*_return_thunk",
	"*_safe_ret",
	"*_untrain_ret",
	"__SCT__*",
	"__static_call_return",
	"__x86_indirect_*",
	"x86_verw_sel",
	/* A CPU's start, waking from sleep, and kexec. */
	"*startup_64*",
	"identity_mapped",
	"pvh_start_xen",
	"relocate_kernel",
	"soft_restart_cpu",
	"start_cpu0",
	"swap_pages",
	"vc_boot_ghcb",
	"virtual_mapped",
	"wakeup_long64",
	/* Xen's ways into and out of the kernel. */
	"xen_asm_*",
	"xen_cpu_bringup_again",
	"xen_entry_*",
	"xen_iret",
	"xenpv_restore_regs_and_return_to_usermode",
	NULL,
};

/*
 * These run while the kernel steps over a breakpoint. If that was hit in a kprobe's handler, the
 * kernel has no room for one more, and any function that our handler calls may have one.
 */
static const char *const steppers[] = {
	"do_int3",
	"get_kprobe",
	"kgdb_ll_trap",
	"kprobe_emulate_*",
	"kprobe_fault_handler",
	"kprobe_int3_handler",
	"kprobe_post_process",
	"resume_singlestep",
	NULL,
};

/* What handles a breakpoint or a return calls these too, so a probe in one would recurse. */
static const char *const checkers[] = {
	"*asan_*",
	"*kcsan_*",
	"*msan_*",
	"__tsan_*",
	"__sanitizer_cov_*",
	"rcu_is_watching*",
	"rcu_*_cpu_online*",
	"rcu_read_lock_*held*",
	NULL,
};

/* All the clocks, and of the rest those that the kernel cannot probe with a jump. */
static const char *const nmi_helpers[] = {
	"__get_user_[48]",
	"__get_user_nocheck_[48]",
	"copy_user_generic_unrolled",
	"cyc2ns_read_*",
	"ftrace_ops_trampoline",
	"is_ftrace_trampoline",
	"ktime_get_mono_fast_ns",
	"kvm_clock_get_cycles",
	"llist_add_batch",
	"local_clock",
	"native_read_msr",
	"native_read_pmc",
	"native_sched_clock_from_tsc",
	"native_write_msr",
	"paravirt_read_msr",
	"pvclock_clocksource_read",
	"rcu_is_watching",
	"read_hv_clock_*",
	"read_tsc",
	"sched_clock",
	"sched_clock_cpu",
	"sched_clock_local",
	NULL,
};

static bool is_among(const char *const *patterns, const char *name)
{
	while (*patterns && !wildcard_matches(*patterns, name))
		patterns++;
	return *patterns;
}

static bool is_in_checker(struct compilation *cx, struct image *image, uint64_t address)
{
	const struct symbol *symbol = function_symbol_at(cx, image, address);

	return symbol && is_among(checkers, symbol->name);
}

bool is_fragile(struct compilation *cx, struct image *image, const struct code_place *place)
{
	bool is_c = place->file && (ends_with(place->file, ".c") || ends_with(place->file, ".h"));

	if (image->module_name)
		return false;
	return is_among(steppers, place->function) ||
	       (!is_c && is_among(assembly, place->function)) ||
	       (kernel_has_checkers(cx, cx->kernel) && is_in_checker(cx, image, place->address));
}

/*
 * The real return address is kept with the calling task, and the kernel panics if another task
 * returns. Its own ban misses a function that starts with endbr64, as they do under IBT.
 */
bool has_fragile_return(const struct image *image, const struct code_place *place)
{
	return !image->module_name && streq(place->function, "__switch_to");
}

bool is_run_by_nmis(const struct image *image, const struct code_place *place)
{
	return !image->module_name && is_among(nmi_helpers, place->function);
}
