/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols that a kernel carries for its own use. Both give an empty list on failure. */
#ifndef TAPLINE_DEBUGINFO_ELF_KALLSYMS_H
#define TAPLINE_DEBUGINFO_ELF_KALLSYMS_H

#include "translator/debuginfo/elf/image.h"

/* From the compressed tables in a kernel that has been stripped. */
symbol_list kallsyms_in_image(struct compilation *cx, struct image *image);
/* From /proc, which shows addresses only to root. */
symbol_list kallsyms_of_running_kernel(struct compilation *cx);

#endif
