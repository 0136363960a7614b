/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads tapline's command line, which is stap's. */
#ifndef TAPLINE_COMMAND_LINE_H
#define TAPLINE_COMMAND_LINE_H

#include "translator/base/options.h"

enum options_result {
	OPTIONS_READY,
	OPTIONS_ANSWERED, /* as by -h: there is nothing more to do */
	OPTIONS_WRONG,
};

enum options_result options_init(struct options *options, int argc, char **argv);
void options_deinit(struct options *options);

#endif
