// SPDX-License-Identifier: GPL-2.0-or-later
/* See vmlinux.h. */
#include "translator/debuginfo/vmlinux.h"

#include "common/file.h"
#include "common/identity.h"
#include "translator/kernel.h"

#define LONGEST_BANNER 1024

static const char *install_hint(struct compilation *cx, const struct kernel *kernel)
{
	if (kernel->is_build_tree)
		return "build the kernel with CONFIG_DEBUG_INFO";
	return arena_printf(cx,
			    "install the package linux-image-%s-dbg (-dbgsym on Ubuntu; "
			    "kernel-debuginfo on Fedora)",
			    kernel->release);
}

/* "Linux version RELEASE (...) (...) VERSION\n" */
static const char *read_banner(struct compilation *cx, struct image *image)
{
	size_t size;
	const char *contents = elf_rawfile(image->elf, &size);
	uint64_t offset;

	if (!image_file_offset(image, image_address_of(cx, image, "linux_banner"), false,
			       &offset) ||
	    offset + LONGEST_BANNER > size)
		return "";
	return arena_copy(cx, contents + offset, strnlen(contents + offset, LONGEST_BANNER));
}

/* NULL if @image is of this very build, as far as the headers and the running kernel can tell. */
static const char *describe_mismatch(struct compilation *cx, struct image *image)
{
	const struct kernel *kernel = cx->kernel;
	const char *banner = read_banner(cx, image);
	const char *version = kernel_build_version(cx, kernel);
	AUTO_FREE char *running = kernel->must_be_running ? running_kernel_build_id() : NULL;

	if (!starts_with(banner, arena_printf(cx, "Linux version %s ", kernel->release)) ||
	    (version && !strstr(banner, version)))
		return *banner ? arena_printf(cx, "it is of \"%.*s\"", (int)strcspn(banner, "\n"),
					      banner) :
				 "it is not a kernel's";
	if (running && !streq(running, image->identity))
		return arena_printf(cx, "its build id is %s, and the running kernel's is %s",
				    image->identity, running);
	return NULL;
}

/* Sets @problem only if there is something to say about the file. */
static struct image *try_file(struct compilation *cx, const char *path, struct problem *problem)
{
	struct image *image = file_exists(path) ? image_open(cx, path, problem) : NULL;
	const char *mismatch;
	Dwarf_Addr bias;

	if (!image || !image_dwarf(image, &bias))
		return NULL;
	image->is_kernel = true;
	mismatch = describe_mismatch(cx, image);
	if (!mismatch)
		return image;
	problem->message = arena_printf(cx,
					"the debuginfo in %s is from another build of the kernel "
					"than %s: %s",
					path, cx->kernel->release, mismatch);
	problem->hint = arena_printf(cx,
				     "%s in the same version as the kernel and its headers; "
				     "after an upgrade, reboot",
				     install_hint(cx, cx->kernel));
	return NULL;
}

struct image *vmlinux_open(struct compilation *cx, struct problem *problem)
{
	struct kernel *kernel = cx->kernel;
	string_list paths = kernel_debuginfo_paths(cx, kernel);
	struct problem first = { 0 }, later;

	FOR_EACH(path, paths) {
		if (!kernel->debuginfo)
			kernel->debuginfo = try_file(cx, path, first.message ? &later : &first);
	}
	if (kernel->debuginfo)
		return kernel->debuginfo;
	if (!first.message) {
		first.message = arena_printf(cx, "the debuginfo of kernel %s is missing from %s",
					     kernel->release, paths.items[0]);
		first.hint = install_hint(cx, kernel);
	}
	*problem = first;
	return NULL;
}
