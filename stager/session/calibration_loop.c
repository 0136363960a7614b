// SPDX-License-Identifier: GPL-2.0-or-later
/* See calibration_loop.h. */
#include "stager/session/calibration_loop.h"

#include <sys/ioctl.h>

#include "runtime/abi/abi.h"

void calibration_loop(unsigned int count);
extern const char loop_jump[], loop_push[], loop_call[], loop_stepped[], loop_stepped_call[];

__asm__(".pushsection .text\n"
	"calibration_loop:		endbr64\n"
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

void run_calibration_loop(int control)
{
	const struct tl_calibration_loop loop = { {
		[TL_USER_JUMP] = (uintptr_t)loop_jump,
		[TL_USER_PUSH] = (uintptr_t)loop_push,
		[TL_USER_CALL] = (uintptr_t)loop_call,
		[TL_USER_STEPPED] = (uintptr_t)loop_stepped,
		[TL_USER_STEPPED_CALL] = (uintptr_t)loop_stepped_call,
	} };

	if (!ioctl(control, TL_IOCTL_CALIBRATE, &loop))
		calibration_loop(TL_CALIBRATION_ITERATIONS);
	ioctl(control, TL_IOCTL_CALIBRATED);
}
