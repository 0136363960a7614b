// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading an image's sections, code and data. See image.h. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <sys/mman.h>

#include "common/elf/code_file.h"
#include "common/file.h"
#include "translator/debuginfo/elf/modules.h"
#include "translator/debuginfo/elf/vmlinux.h"

#define LONGEST_STRING 1024

Elf_Scn *image_section(const struct image *image, const char *name, GElf_Shdr *header)
{
	return section_named(image->elf, name, header);
}

bool image_file_offset(const struct image *image, uint64_t address, bool is_code, uint64_t *offset)
{
	return offset_of_address(image->elf, address, is_code ? PF_X : 0, offset);
}

static bool lies_within(uint64_t offset, size_t size, size_t room)
{
	return offset <= room && size <= room - offset;
}

/* libdw has applied the relocations to its copy of each section. */
static bool read_from_module(const struct image *image, uint64_t address, void *to, size_t size)
{
	GElf_Shdr header;
	const char *name;
	const Elf_Data *data = module_section_at(image, address, &header, &name) ?
				       elf_rawdata(image_section(image, name, &header), NULL) :
				       NULL;

	if (!data || !data->d_buf || !lies_within(address - header.sh_addr, size, data->d_size))
		return false;
	memcpy(to, (const char *)data->d_buf + (address - header.sh_addr), size);
	return true;
}

bool image_read(const struct image *image, uint64_t address, void *to, size_t size)
{
	const char *contents;
	uint64_t offset;
	size_t file_size;

	if (image->module_name)
		return read_from_module(image, address, to, size);
	if (!image_file_offset(image, address, false, &offset))
		return false;
	if (!image->module)
		return pread(image->fd, to, size, (off_t)offset) == (ssize_t)size;
	contents = elf_rawfile(image->elf, &file_size);
	if (!contents || !lies_within(offset, size, file_size))
		return false;
	memcpy(to, contents + offset, size);
	return true;
}

uint64_t image_read_pointer(const struct image *image, uint64_t address)
{
	uint64_t pointer;

	return image_read(image, address, &pointer, sizeof(pointer)) ? pointer : 0;
}

const char *image_read_string(struct compilation *cx, const struct image *image, uint64_t address)
{
	char text[LONGEST_STRING];

	for (size_t length = 0; address && length < sizeof(text); length++) {
		if (!image_read(image, address + length, &text[length], 1))
			break;
		if (!text[length])
			return arena_copy(cx, text, length);
	}
	return NULL;
}

static void free_btf(void *btf)
{
	btf__free(btf);
}

void image_adopt_btf(struct compilation *cx, struct image *image, struct btf *btf)
{
	image->btf = btf;
	image->has_sought_btf = true;
	compilation_defer(cx, free_btf, btf);
}

/*
 * A module's BTF goes on from the kernel's, and libbpf takes such BTF only from a file. One with a
 * .BTF.base goes on from that, which this libbpf may not know.
 */
static struct btf *module_btf(struct compilation *cx, struct image *image, const Elf_Data *data)
{
	struct problem problem;
	struct image *kernel = vmlinux_open(cx, &problem);
	AUTO_CLOSE int fd = memfd_create("btf", MFD_CLOEXEC);
	GElf_Shdr header;

	if (!kernel || !image_btf(cx, kernel) || image_section(image, ".BTF.base", &header) ||
	    !write_all(fd, data->d_buf, data->d_size))
		return NULL;
	return btf__parse_raw_split(arena_printf(cx, "/proc/self/fd/%d", fd), kernel->btf);
}

struct btf *image_btf(struct compilation *cx, struct image *image)
{
	const Elf_Data *data;
	GElf_Shdr header;

	if (!image->is_kernel || image->has_sought_btf)
		return image->btf;
	image->has_sought_btf = true;
	data = elf_rawdata(image_section(image, ".BTF", &header), NULL);
	if (!data || !data->d_buf)
		return NULL;
	libbpf_set_print(NULL);
	image_adopt_btf(cx, image,
			image->module_name ? module_btf(cx, image, data) :
					     btf__new(data->d_buf, (uint32_t)data->d_size));
	return image->btf;
}

struct entry_hook image_entry_hook(struct compilation *cx, const struct image *image,
				   uint64_t function)
{
	uint8_t code[ENTRY_HOOK_BYTES];

	if (!image_read(image, function, code, sizeof(code)))
		return (struct entry_hook){ .start = function, .end = function };
	return cx->arch->entry_hook(code, function);
}
