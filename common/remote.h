/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What tapline and `tapline-run --serve` say to each other through ssh. The two can be of different
 * releases, so a change that an older one would not survive needs a new REMOTE_VERSION.
 *
 * The stager prints one line, with tabs between: REMOTE_GREETING, REMOTE_VERSION, and its kernel's
 * machine, release and version. From then on its stdout and stderr are the script's, and its stdin
 * carries frames.
 */
#ifndef TAPLINE_COMMON_REMOTE_H
#define TAPLINE_COMMON_REMOTE_H

#include <stdint.h>

#define REMOTE_GREETING "tapline-run serves"
#define REMOTE_VERSION "1"

enum remote_frame_kind {
	REMOTE_WORD = 1, /* the value is the size of a word of the command line, which follows */
	REMOTE_MODULE, /* likewise for the module, which is the last frame with contents */
	REMOTE_HEARTBEAT, /* the milliseconds of silence after which the connection counts as lost
			   */
	REMOTE_SIGNAL, /* its number */
	/*
	 * 1 to write no more output until a 0 comes, since unread output would block stderr in ssh.
	 * An older stager ignores it.
	 */
	REMOTE_HOLD,
};

/* Little-endian. */
struct remote_frame {
	uint32_t kind;
	uint32_t value;
};

#endif
