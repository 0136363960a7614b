/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Symbol versions, by which a library exports several functions of one name. */
#ifndef TAPLINE_DEBUGINFO_ELF_VERSIONS_H
#define TAPLINE_DEBUGINFO_ELF_VERSIONS_H

#include "translator/debuginfo/elf/image.h"

/* Those that a file defines with @version. If that starts with an @, only the default ones. */
symbol_list symbols_of_version(struct compilation *cx, const struct image *image,
			       const char *version);

#endif
