// SPDX-License-Identifier: GPL-2.0-or-later
/* Has the module probe the architecture's loop, and runs it. */
#include "stager/session/calibration_loop.h"

#include <sys/ioctl.h>

#include "runtime/abi/abi.h"
#include "stager/arch/arch.h"

void run_calibration_loop(int control)
{
	const struct tl_calibration_loop loop = arch_calibration_addresses();

	if (!ioctl(control, TL_IOCTL_CALIBRATE, &loop))
		arch_calibration_loop(TL_CALIBRATION_ITERATIONS);
	ioctl(control, TL_IOCTL_CALIBRATED);
}
