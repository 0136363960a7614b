// SPDX-License-Identifier: GPL-2.0-or-later
/* See course.h. */
#include "runtime/stager/course.h"

#include <sys/ioctl.h>

#include "runtime/abi.h"

void course_laps(unsigned int count);
extern const char course_jump[], course_push[], course_call[], course_stepped[],
	course_stepped_call[];

__asm__(".pushsection .text\n"
	"course_laps:		endbr64\n"
	"			lea 2f(%rip), %rdx\n"
	"course_stepped:	mov %rdi, %rsi\n"
	"course_push:		push %rdx\n"
	"course_call:		call course_stepped_call\n"
	"			pop %rdx\n"
	"			dec %edi\n"
	"course_jump:		jnz course_stepped\n"
	"			ret\n"
	"course_stepped_call:	call *%rdx\n"
	"			ret\n"
	"2:			endbr64\n"
	"			ret\n"
	".popsection");

void run_course(int control)
{
	const struct tl_course course = { {
		[TL_USER_JUMP] = (uintptr_t)course_jump,
		[TL_USER_PUSH] = (uintptr_t)course_push,
		[TL_USER_CALL] = (uintptr_t)course_call,
		[TL_USER_STEPPED] = (uintptr_t)course_stepped,
		[TL_USER_STEPPED_CALL] = (uintptr_t)course_stepped_call,
	} };

	if (!ioctl(control, TL_IOCTL_COURSE, &course))
		course_laps(TL_COURSE_LAPS);
	ioctl(control, TL_IOCTL_COURSE_RUN);
}
