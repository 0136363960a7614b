/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Merges what the hosts print, a whole line at a time, and labels it in the way of its format. */
#ifndef TAPLINE_REMOTE_LINES_H
#define TAPLINE_REMOTE_LINES_H

#include "common/spool.h"
#include "translator/remote/host.h"

/* These take what is ready from the host. Messages always get its name. */
void pass_on_output(struct host *host, struct spool *output);
void pass_on_messages(struct host *host);

#endif
