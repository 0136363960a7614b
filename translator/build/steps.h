/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The first module for a kernel is built by kbuild, together with the runtime. The objects and the
 * commands that kbuild used are cached as the prebuilt runtime, and later modules replay those
 * commands. Embedded C can import anything, so it always goes through kbuild, with the prebuilt
 * runtime.
 */
#ifndef TAPLINE_BUILD_STEPS_H
#define TAPLINE_BUILD_STEPS_H

#include "translator/sema/resolve/embedded.h"
#include "translator/toolchain/builder.h"

/* As in runtime/kernel/Kbuild. */
#define TEMPLATE_NAME "tapline_module_whose_name_is_patched_in_after_linking__"

/*
 * kbuild.c. Uses the prebuilt runtime if it can, and makes the prebuilt runtime if not. Reports
 * failure.
 */
bool build_with_kbuild(struct builder *builder);
/* Like build_with_kbuild(), for only the embedded C. */
bool compile_with_kbuild(struct builder *builder);

/* messages.c: reports what the log says of embedded C. */
void report_embedded_messages(const struct builder *builder);

/*
 * After a failure: unmatched braces and pasted characters, for which the compiler's messages lead
 * astray. Under #if they can be harmless, so they are not looked for sooner.
 */
void report_embedded_slips(const struct builder *builder);

/* prebuilt.c. What is saved from a build with embedded C has no commands. */
bool prebuilt_save(const struct builder *builder);
/* Its name in the cache. */
const char *prebuilt_entry(const struct builder *builder);
bool prebuilt_unpack(const struct builder *builder);
bool prebuilt_has_commands(const struct builder *builder);

/* After prebuilt_unpack(). False, with nothing reported, on any doubt. */
bool prebuilt_replay(const struct builder *builder);

#endif
