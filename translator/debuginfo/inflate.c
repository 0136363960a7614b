// SPDX-License-Identifier: GPL-2.0-or-later
/* See inflate.h. */
#include "translator/debuginfo/inflate.h"

#include <libdeflate.h>
#include <pthread.h>
#include <sys/mman.h>

#define FEWEST_BYTES_WORTH_A_THREAD (256 << 10)

struct inflation {
	Elf_Scn *section;
	GElf_Chdr header;
	const char *packed;
	size_t packed_size;
	void *contents;
	pthread_t thread;
	bool is_whole;
};

static void *inflate_section(void *argument)
{
	struct inflation *job = argument;
	struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();

	job->is_whole = decompressor &&
			libdeflate_zlib_decompress(decompressor, job->packed, job->packed_size,
						   job->contents, job->header.ch_size,
						   NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(decompressor);
	return NULL;
}

static void release_contents(void *argument)
{
	const struct inflation *job = argument;

	munmap(job->contents, job->header.ch_size);
}

/* NULL if the section is not for us. */
static struct inflation *start_inflation(struct compilation *cx, Elf_Scn *section)
{
	struct inflation *job = NEW(cx, struct inflation);
	const Elf_Data *data;

	if (!gelf_getchdr(section, &job->header) || job->header.ch_type != ELFCOMPRESS_ZLIB ||
	    job->header.ch_size < FEWEST_BYTES_WORTH_A_THREAD)
		return NULL;
	data = elf_getdata(section, NULL);
	job->section = section;
	job->packed = (const char *)data->d_buf + sizeof(Elf64_Chdr);
	job->packed_size = data->d_size - sizeof(Elf64_Chdr);
	job->contents = mmap(NULL, job->header.ch_size, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (job->contents == MAP_FAILED)
		return NULL;
	compilation_defer(cx, release_contents, job);
	madvise(job->contents, job->header.ch_size, MADV_HUGEPAGE);
	return pthread_create(&job->thread, NULL, inflate_section, job) ? NULL : job;
}

/*
 * libelf lets its user point a section's data elsewhere. libdw's releases read either view of it.
 */
static void replace_contents(const struct inflation *job)
{
	Elf_Data *views[] = { elf_getdata(job->section, NULL), elf_rawdata(job->section, NULL) };
	GElf_Shdr header;

	if (!views[1] || !gelf_getshdr(job->section, &header))
		return;
	header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	if (!gelf_update_shdr(job->section, &header))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		views[i]->d_buf = job->contents;
		views[i]->d_size = job->header.ch_size;
		views[i]->d_type = ELF_T_BYTE;
	}
}

void inflate_debug_sections(struct compilation *cx, Elf *elf)
{
	VECTOR(struct inflation *) jobs = { 0 };

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		struct inflation *job = start_inflation(cx, section);

		if (job)
			PUSH(cx, jobs, job);
	}
	FOR_EACH(job, jobs) {
		pthread_join(job->thread, NULL);
		if (job->is_whole)
			replace_contents(job);
	}
}
