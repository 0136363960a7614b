// SPDX-License-Identifier: GPL-2.0-or-later
/* See outline.h. A bzImage is laid out as the kernel's Documentation/arch/x86/boot.rst says. */
#include "translator/debuginfo/outline.h"

#include <archive.h>
#include <asm/bootparam.h>
#include <bpf/btf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/identity.h"
#include "translator/cache.h"
#include "translator/debuginfo/kallsyms.h"
#include "translator/debuginfo/remedies.h"
#include "translator/kernel.h"

#define SECTOR_BYTES 512
#define SETUP_MAGIC "HdrS"
#define GZIP_MAGIC "\x1f\x8b"

static const char *find_payload(const char *file, size_t file_size, size_t *size)
{
	struct setup_header header;
	uint64_t start;

	if (file_size < sizeof(struct boot_params))
		return NULL;
	memcpy(&header, file + offsetof(struct boot_params, hdr), sizeof(header));
	start = (header.setup_sects + UINT64_C(1)) * SECTOR_BYTES + header.payload_offset;
	*size = header.payload_length;
	return !memcmp(&header.header, SETUP_MAGIC, sizeof(header.header)) &&
			       *size > sizeof(uint32_t) && start + *size <= file_size ?
		       file + start :
		       NULL;
}

/* Its last word is its size when unpacked. Only for gzip is that word part of the stream. */
static char *unpack_payload(const char *payload, size_t packed_size, size_t *size)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	uint32_t wanted;
	char *contents;
	ssize_t part = 1;

	memcpy(&wanted, payload + packed_size - sizeof(wanted), sizeof(wanted));
	if (memcmp(payload, GZIP_MAGIC, strlen(GZIP_MAGIC)) != 0)
		packed_size -= sizeof(wanted);
	contents = xmalloc(wanted);
	archive_read_support_filter_all(archive);
	archive_read_support_format_raw(archive);
	if (archive_read_open_memory(archive, payload, packed_size) ||
	    archive_read_next_header(archive, &entry))
		part = 0;
	for (*size = 0; part > 0 && *size<wanted; *size += part> 0 ? (size_t)part : 0)
		part = archive_read_data(archive, contents + *size, wanted - *size);
	archive_read_free(archive);
	return contents;
}

/* Returns a file that holds the kernel's ELF image, or -1. */
static int unpack_boot_image(struct compilation *cx, const char *entry)
{
	size_t file_size, packed_size, size;
	AUTO_FREE char *file = read_file(cx->kernel->boot_image, &file_size), *contents = NULL;
	const char *payload = file ? find_payload(file, file_size, &packed_size) : NULL;
	int fd;

	if (file)
		errno = ENOEXEC;
	if (!payload)
		return -1;
	contents = unpack_payload(payload, packed_size, &size);
	/* Without a cache, the next run only has to do this again. */
	cache_store(cx, entry, contents, size);
	fd = memfd_create("vmlinux", MFD_CLOEXEC);
	if (fd >= 0)
		write_all(fd, contents, size);
	return fd;
}

static void end_elf(void *elf)
{
	elf_end(elf);
}

static void close_file(void *fd)
{
	close(*(int *)fd);
}

/* Takes over @fd, which may be -1. */
static struct image *image_of_file(struct compilation *cx, const char *path, int fd, Elf_Cmd mode)
{
	struct image *image = NEW(cx, struct image);

	*image = (struct image){ path, .is_kernel = true, .fd = fd };
	if (fd < 0)
		return image;
	compilation_defer(cx, close_file, &image->fd);
	elf_version(EV_CURRENT);
	image->elf = elf_begin(fd, mode, NULL);
	compilation_defer(cx, end_elf, image->elf);
	return image;
}

static struct image *stripped_image(struct compilation *cx, int fd)
{
	struct image *image = image_of_file(cx, cx->kernel->boot_image, fd, ELF_C_READ_MMAP);

	if (image->elf)
		image->symbols = kallsyms_in_image(cx, image);
	if (!image->symbols.count)
		return NULL;
	image->identity = arena_adopt(cx, elf_identity(image->elf));
	return image;
}

static struct image *from_boot_image(struct compilation *cx, const char **obstacle)
{
	const char *path = cx->kernel->boot_image, *key, *entry;
	struct image *image = NULL;
	struct stat status;
	int fd = -1;

	if (!stat(path, &status)) {
		key = arena_printf(cx, "%s %jd %jd %jd", path, (intmax_t)status.st_size,
				   (intmax_t)status.st_mtim.tv_sec,
				   (intmax_t)status.st_mtim.tv_nsec);
		entry = arena_printf(cx, "indexes/%s.vmlinux",
				     (char *)arena_adopt(cx, digest_bytes(key, strlen(key))));
		if (cache_is_readable(cx))
			image = stripped_image(cx,
					       open(cache_path(cx, entry), O_RDONLY | O_CLOEXEC));
		if (image)
			return image;
		fd = unpack_boot_image(cx, entry);
	}
	*obstacle = fd < 0 ? strerror(errno) : "it has no kallsyms tables";
	return stripped_image(cx, fd);
}

/* Its addresses are those of this boot, which is harmless: a module holds only distances. */
static struct image *from_running_kernel(struct compilation *cx)
{
	static const char btf_path[] = "/sys/kernel/btf/vmlinux", core_path[] = "/proc/kcore";
	struct image *image =
		image_of_file(cx, core_path, open(core_path, O_RDONLY | O_CLOEXEC), ELF_C_READ);

	image->identity = arena_adopt(cx, running_kernel_build_id());
	image->symbols = kallsyms_of_running_kernel(cx);
	image_adopt_btf(cx, image, file_exists(btf_path) ? btf__parse_raw(btf_path) : NULL);
	return image->identity && image->symbols.count ? image : NULL;
}

struct image *outline_open(struct compilation *cx, struct problem *problem)
{
	const struct kernel *kernel = cx->kernel;
	const char *obstacle = NULL;
	struct image *image = from_boot_image(cx, &obstacle);
	AUTO_FREE char *running = kernel->must_be_running ? running_kernel_build_id() : NULL;

	if (image && running && !streq(running, image->identity)) {
		obstacle = "it has been replaced since the kernel booted";
		image = NULL;
	}
	if (!image && kernel_is_running(kernel))
		image = from_running_kernel(cx);
	if (image)
		return image;
	problem->message = arena_printf(cx, "cannot read the symbols of kernel %s from %s: %s",
					kernel->release, kernel->boot_image, obstacle);
	problem->hint = arena_printf(cx, "%s, or %s",
				     kernel_is_running(kernel) ? "run as root" :
								 "install that kernel's image",
				     kernel_debuginfo_remedy(cx));
	return NULL;
}
