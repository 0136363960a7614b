// SPDX-License-Identifier: GPL-2.0-or-later
/* See named.h. */
#include "common/identity.h"
#include "translator/debuginfo/elf/pattern.h"
#include "translator/hazards/named.h"

/* Patterns, with a space after each. */
static const char *const patterns[HAZARD_COUNT] = {
	/* Assembly that starts a CPU, wakes it, or leaves for another kernel. */
	[HAZARD_STARTUP] = "*startup_64* early_setup_idt identity_mapped pvh_start_xen "
			   "relocate_kernel soft_restart_cpu start_cpu0 swap_pages vc_boot_ghcb "
			   "virtual_mapped wakeup_long64 xen_cpu_bringup_again "
			   /* These take the table of traps away. */
			   "machine_kexec idt_invalidate native_machine_emergency_restart "
			   /* A script's clocks read this while the machine wakes. */
			   "dummy_clock_read ",

	/* What steps over a breakpoint. A handler there could hit another, without end. */
	[HAZARD_TRAP_PATH] =
		"do_int3 get_kprobe kgdb_ll_trap kprobe_emulate_* kprobe_fault_handler "
		"kprobe_int3_handler kprobe_post_process resume_singlestep "
		/* The checks that a kernel for debugging adds to those. */
		"*asan_* *kcsan_* *msan_* __tsan_* __sanitizer_cov_* rcu_is_watching* "
		"rcu_*_cpu_online* rcu_read_lock_*held* "
		/* The end of an optimised kprobe, when it is preempted. */
		"preempt_schedule* dynamic_preempt_schedule* "
		/* What calls the callbacks of ftrace. */
		"*ftrace_ops_list_func ftrace_ops_test ftrace_ops_assist_func "
		/* Xen's ways into and out of the kernel. */
		"xen_asm_* xen_entry_* xen_iret xenpv_restore_regs_* ",

	/* Trampolines, and what returns and indirect calls go through. */
	[HAZARD_PATCHED] = "__fentry__ arch_rethook_trampoline ftrace_call ftrace_caller* "
			   "ftrace_epilogue ftrace_regs_call* ftrace_stub* return_to_handler "
			   "*_return_thunk *_safe_ret *_untrain_ret __SCT__* __static_call_return "
			   "__x86_indirect_* x86_verw_sel ",

	/* A CPU that has been reported dead can be reset at any moment. */
	[HAZARD_SHUTDOWN] =
		"*play_dead* cpu_report_death cpuhp_ap_report_dead "
		"cpuidle_get_cpu_driver tboot_shutdown "
		/* The machine loses power while it polls ACPI's registers. */
		"*acpi_enter_sleep_state acpi_hw_*_sleep acpi_hw_*read* acpi_hw_*write* "
		"acpi_hw_get_access_bit_width acpi_hw_get_bit_register_info "
		"acpi_hw_validate_* acpi_os_*_port acpi_read_bit_register ",

	[HAZARD_CLOCK_LOCK] = "read_hpet ",

	/* The kernel's own ban misses it if it starts with endbr64. */
	[HAZARD_TASK_SWITCH] = "__switch_to ",
};

const char *named_hazards_digest(struct compilation *cx)
{
	const char *all = "";

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		all = arena_printf(cx, "%s%s\n", all, patterns[i] ?: "");
	return arena_adopt(cx, digest_bytes(all, strlen(all)));
}

/* Matching every name against every pattern would take most of a second. */
static void mark_matches(struct compilation *cx, function_list functions, const char *pattern,
			 enum hazard hazard)
{
	const char *start = pattern + strspn(pattern, "*");
	const char *plain = arena_copy(cx, start, strcspn(start, "*"));

	for (size_t i = 0; i < functions.count; i++) {
		struct judged_function *function = &functions.items[i];

		if ((start == pattern ? name_starts_with(function->name, plain, strlen(plain)) :
					strstr(function->name, plain) != NULL) &&
		    wildcard_matches(pattern, function_of_symbol(cx, function->name)))
			function->verdict.hazard = hazard;
	}
}

void mark_named_hazards(struct compilation *cx, function_list functions)
{
	for (enum hazard hazard = HAZARD_NONE; hazard < HAZARD_COUNT; hazard++) {
		for (const char *next = patterns[hazard]; next && *next;
		     next = strchr(next, ' ') + 1)
			mark_matches(cx, functions, arena_copy(cx, next, strcspn(next, " ")),
				     hazard);
	}
}
