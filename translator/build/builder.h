/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The first module for a kernel is built by kbuild, together with the runtime. The objects and the
 * commands that kbuild used are cached as a kit, and later modules replay those commands.
 * Embedded C can import anything, so it always goes through kbuild, with the kit's runtime.
 */
#ifndef TAPLINE_BUILD_BUILDER_H
#define TAPLINE_BUILD_BUILDER_H

#include "translator/sema/embedded.h"

/* As in runtime/kernel/Kbuild. */
#define TEMPLATE_NAME "tapline_module_whose_name_is_patched_in_after_linking__"

struct builder {
	struct compilation *cx;
	embedded_list embedded;
	const struct program *program; /* NULL if its code includes no files */
	const char *compiler;
	const char *compiler_path;
	const char *kit; /* its folder in the cache */
	bool has_kit; /* unpacked in the folder below */
	struct scratch *scratch;
	const char *folder; /* its path: holds script.c, and receives TEMPLATE_NAME.ko */
};

/* The first reports failure, and the second must follow even then. Signals wait for the second. */
bool begin_folder(struct builder *builder);
void end_folder(const struct builder *builder, bool is_kept);
const char *in_folder(const struct builder *builder, const char *name);

/* toolchain.c: sets the compiler and the kit's name, or reports what is missing. */
bool find_toolchain(struct builder *builder);
/* The same, with nothing reported. */
bool has_toolchain(struct builder *builder);
/* With its links resolved, as kbuild sees it. */
const char *headers_folder(struct compilation *cx);

/* kbuild.c. Uses the kit's runtime if it can, and makes the kit if not. Reports failure. */
bool build_with_kbuild(struct builder *builder);

/* With the messages in the file "log" of the builder's folder. */
bool run_in_kernel_folder(const struct builder *builder, char *const *words);
/* Makes @goal in the builder's folder, in that way. */
bool run_make(const struct builder *builder, const char *goal);
/* Like the first, for only the embedded C. */
bool compile_with_kbuild(struct builder *builder);

/* messages.c: reports what the log says of embedded C. */
void report_embedded_messages(const struct builder *builder);

/*
 * After a failure: unmatched braces and pasted characters, for which the compiler's messages lead
 * astray. Under #if they can be harmless, so they are not looked for sooner.
 */
void report_embedded_slips(const struct builder *builder);

/* kit.c. What is saved from a build with embedded C has no recipe. */
bool kit_save(const struct builder *builder);
/* Its name in the cache. */
const char *kit_entry(const struct builder *builder);
bool kit_unpack(const struct builder *builder);
bool kit_has_recipe(const struct builder *builder);

/* After kit_unpack(). False, with nothing reported, on any doubt. */
bool kit_replay(const struct builder *builder);

#endif
