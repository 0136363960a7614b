/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --remote: one script on many hosts at once. A host that fails leaves the others be. */
#ifndef TAPLINE_REMOTE_FLEET_H
#define TAPLINE_REMOTE_FLEET_H

#include "translator/base/options.h"

/* Whether all went well on every host. */
bool run_on_fleet(const struct options *options);

#endif
