// SPDX-License-Identifier: GPL-2.0-or-later
/* See assembly.h. */
#include "translator/debuginfo/assembly.h"

#include "translator/debuginfo/ctype.h"

#define CALL_OPCODE 0xe8
#define CALL_BYTES 5
#define ENDBR_BYTES 4

/* A running kernel has made the call a no-op. */
static bool is_ftrace_call(const struct image *image, uint64_t address, uint64_t fentry)
{
	uint8_t code[CALL_BYTES];
	int32_t distance;

	if (!image_read(image, address, code, sizeof(code)))
		return false;
	memcpy(&distance, code + 1, sizeof(distance));
	return !memcmp(code, "\x0f\x1f\x44\x00\x00", sizeof(code)) ||
	       (code[0] == CALL_OPCODE && address + CALL_BYTES + (uint64_t)distance == fentry);
}

place_list known_functions(struct compilation *cx, struct image *image, place_list entries)
{
	uint64_t fentry = image_address_of(cx, image, "__fentry__");
	place_list kept = { 0 };

	RESERVE(cx, kept, entries.count);
	FOR_EACH(entry, entries) {
		if (is_ftrace_call(image, entry.address, fentry) ||
		    is_ftrace_call(image, entry.address + ENDBR_BYTES, fentry) ||
		    btf_find_function(cx, image, entry.function))
			PUSH(cx, kept, entry);
	}
	return kept;
}

bool is_fragile_assembly(const char *name)
{
	static const char *const patterns[] = {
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
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (wildcard_matches(patterns[i], name))
			return true;
	}
	return false;
}
