// SPDX-License-Identifier: GPL-2.0-or-later
/* The x86-64 definitions for arch.h. */
#include "common/arch/x86_64/x86_64.h"
#include "stager/arch/arch.h"

const struct stager_arch stager_arch = {
	.code = &x86_64_arch,
	.dynamic_linker = "/lib64/ld-linux-x86-64.so.2",
	.uretprobe_call = 335,
};

extern const char loop_jump[], loop_push[], loop_call[], loop_stepped[], loop_stepped_call[];

__asm__(".pushsection .text\n"
	".globl arch_calibration_loop\n"
	"arch_calibration_loop:	endbr64\n"
	"			lea 2f(%rip), %rdx\n"
	"loop_stepped:	mov %rdi, %rsi\n"
	"loop_push:		push %rdx\n"
	"loop_call:		call loop_stepped_call\n"
	"			pop %rdx\n"
	"			dec %edi\n"
	"loop_jump:		jnz loop_stepped\n"
	"			ret\n"
	"loop_stepped_call:	call *%rdx\n"
	"			ret\n"
	"2:			endbr64\n"
	"			ret\n"
	".popsection");

struct tl_calibration_loop arch_calibration_addresses(void)
{
	return (struct tl_calibration_loop){ .addresses = {
						     [TL_USER_JUMP] = (uintptr_t)loop_jump,
						     [TL_USER_PUSH] = (uintptr_t)loop_push,
						     [TL_USER_CALL] = (uintptr_t)loop_call,
						     [TL_USER_STEPPED] = (uintptr_t)loop_stepped,
						     [TL_USER_STEPPED_CALL] =
							     (uintptr_t)loop_stepped_call,
					     } };
}
