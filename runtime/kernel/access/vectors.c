// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The vector registers of the current program. They stay in the processor until the kernel wants
 * it for something else, and are then in the task's save area, with TIF_NEED_FPU_LOAD set. A
 * handler runs with interrupts off, so neither can change while it reads.
 */
#include "runtime/kernel/access/variables.h"
#include "runtime/kernel/compat/fpu.h"
#include "runtime/kernel/core/cpu_state.h"

#define XSAVE_ALIGNMENT 64

static_assert(TL_LINE_BYTES >=
	      XSAVE_ALIGNMENT + sizeof(struct xregs_state) + sizeof(struct avx_512_hi16_state));

/* XSAVE keeps the registers in several components. */
struct vector_place {
	enum xfeature component;
	u32 word;
};

static struct vector_place place_of_word(u32 number, u32 word)
{
	if (number >= TL_XMM16)
		return (struct vector_place){ XFEATURE_Hi16_ZMM, 8 * (number - TL_XMM16) + word };
	number -= TL_XMM0;
	if (word >= 4)
		return (struct vector_place){ XFEATURE_ZMM_Hi256, 4 * number + word - 4 };
	return (struct vector_place){ word >= 2 ? XFEATURE_YMM : XFEATURE_SSE,
				      2 * number + word % 2 };
}

/* Into the cpu_state's line. It changes nothing in the processor. NULL if it would not fit. */
static const struct xregs_state *save_component(struct tl_context *c, enum xfeature component)
{
	struct xregs_state *state =
		(void *)PTR_ALIGN(&tl_cpu_state_of(c)->line[0], XSAVE_ALIGNMENT);
	u32 mask = BIT(component);

	state->header.xfeatures = state->header.xcomp_bv = 0;
	if (!boot_cpu_has(X86_FEATURE_XSAVE))
		asm volatile("fxsaveq %0" : "=m"(state->i387));
	else if (boot_cpu_has(X86_FEATURE_XSAVEC))
		asm volatile("xsavec64 (%0)" ::"r"(state), "a"(mask), "d"(0) : "memory");
	else if (component <= XFEATURE_YMM)
		asm volatile("xsave64 (%0)" ::"r"(state), "a"(mask), "d"(0) : "memory");
	else
		return NULL;
	return state;
}

/* NULL for one of AVX-512 in the standard format, whose place only the slow CPUID tells. */
static const u64 *find_component(const struct xregs_state *state, enum xfeature component)
{
	static const u16 sizes[XFEATURE_Hi16_ZMM] = {
		[XFEATURE_YMM] = sizeof(struct ymmh_struct),
		[XFEATURE_BNDREGS] = sizeof(struct mpx_bndreg_state),
		[XFEATURE_BNDCSR] = sizeof(struct mpx_bndcsr_state),
		[XFEATURE_OPMASK] = sizeof(struct avx_512_opmask_state),
		[XFEATURE_ZMM_Hi256] = sizeof(struct avx_512_zmm_uppers_state),
	};
	const u8 *start = state->extended_state_area;

	if (component == XFEATURE_SSE)
		return (const u64 *)state->i387.xmm_space;
	if (!boot_cpu_has(X86_FEATURE_XSAVE) ||
	    (component > XFEATURE_YMM && !(state->header.xcomp_bv & XCOMP_BV_COMPACTED_FORMAT)))
		return NULL;
	for (u32 earlier = XFEATURE_YMM; earlier < component; earlier++)
		start += state->header.xcomp_bv & BIT(earlier) ? sizes[earlier] : 0;
	return (const u64 *)start;
}

s64 tl_vector_word(struct tl_context *c, s64 key)
{
	struct vector_place place = place_of_word((u8)key, key >> 8);
	const struct xregs_state *state = test_thread_flag(TIF_NEED_FPU_LOAD) ?
						  &tl_saved_vectors(current)->regs.xsave :
						  save_component(c, place.component);
	const u64 *words = state ? find_component(state, place.component) : NULL;

	if (!words) {
		tl_fail(c, TL_CAUSE_NO_REGISTERS,
			"this variable is in a vector register, which cannot be read without "
			"XSAVEC");
		return 0;
	}
	/* A component that is all zeros may not have been written. */
	if (boot_cpu_has(X86_FEATURE_XSAVE) && !(state->header.xfeatures & BIT(place.component)))
		return 0;
	return words[place.word];
}
