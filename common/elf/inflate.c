// SPDX-License-Identifier: GPL-2.0-or-later
/* Decompresses debug sections before libdw sees them. */
#include "common/elf/inflate.h"

#include <libdeflate.h>
#include <pthread.h>
#include <sys/mman.h>
#include <zstd.h>

#include "common/file.h"

#define FEWEST_BYTES_WORTH_A_THREAD (256 << 10)
/* ELFCOMPRESS_ZSTD, which older headers lack. */
#define COMPRESSED_BY_ZSTD 2

/* Of one section. */
struct inflation {
	struct inflation *next;
	Elf_Scn *section;
	GElf_Chdr header;
	const char *packed;
	size_t packed_size;
	void *contents;
	pthread_t thread;
	bool has_thread, is_whole;
};

static void *inflate_section(void *argument)
{
	struct inflation *job = argument;
	struct libdeflate_decompressor *decompressor;

	if (job->header.ch_type == COMPRESSED_BY_ZSTD) {
		job->is_whole = ZSTD_decompress(job->contents, job->header.ch_size, job->packed,
						job->packed_size) == job->header.ch_size;
		return NULL;
	}
	decompressor = libdeflate_alloc_decompressor();
	job->is_whole = decompressor &&
			libdeflate_zlib_decompress(decompressor, job->packed, job->packed_size,
						   job->contents, job->header.ch_size,
						   NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(decompressor);
	return NULL;
}

/* NULL if the section is not for us. */
static struct inflation *start_inflation(Elf_Scn *section, bool uses_threads)
{
	struct inflation job = { .section = section }, *started;
	const Elf_Data *data;

	if (!gelf_getchdr(section, &job.header) ||
	    (job.header.ch_type != ELFCOMPRESS_ZLIB && job.header.ch_type != COMPRESSED_BY_ZSTD))
		return NULL;
	data = elf_getdata(section, NULL);
	job.packed = (const char *)data->d_buf + sizeof(Elf64_Chdr);
	job.packed_size = data->d_size - sizeof(Elf64_Chdr);
	job.contents = mmap(NULL, job.header.ch_size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (job.contents == MAP_FAILED)
		return NULL;
	started = xmemdup(&job, sizeof(job), sizeof(job));
	if (uses_threads && job.header.ch_size >= FEWEST_BYTES_WORTH_A_THREAD) {
		madvise(job.contents, job.header.ch_size, MADV_HUGEPAGE);
		started->has_thread =
			!pthread_create(&started->thread, NULL, inflate_section, started);
	}
	return started;
}

static struct inflation *inflate_sections(Elf *elf, bool uses_threads)
{
	struct inflation *jobs = NULL, *job;

	for (Elf_Scn *section = NULL;
	     gelf_getclass(elf) == ELFCLASS64 && (section = elf_nextscn(elf, section));) {
		job = start_inflation(section, uses_threads);
		if (job) {
			job->next = jobs;
			jobs = job;
		}
	}
	for (job = jobs; job; job = job->next) {
		if (job->has_thread)
			pthread_join(job->thread, NULL);
		else
			inflate_section(job);
	}
	return jobs;
}

/*
 * libelf lets its user point a section's data elsewhere. libdw's releases read either view of it.
 */
void redirect_section(Elf_Scn *section, void *contents, size_t size)
{
	Elf_Data *views[] = { elf_getdata(section, NULL), elf_rawdata(section, NULL) };

	for (size_t i = 0; views[0] && views[1] && i < ARRAY_SIZE(views); i++) {
		views[i]->d_buf = contents;
		views[i]->d_size = size;
		views[i]->d_type = ELF_T_BYTE;
	}
}

static void replace_contents(const struct inflation *job)
{
	GElf_Shdr header;

	if (!elf_rawdata(job->section, NULL) || !gelf_getshdr(job->section, &header))
		return;
	header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	if (gelf_update_shdr(job->section, &header))
		redirect_section(job->section, job->contents, job->header.ch_size);
}

static struct inflation *inflate_in_place(Elf *elf, bool uses_threads)
{
	struct inflation *jobs = inflate_sections(elf, uses_threads);

	for (const struct inflation *job = jobs; job; job = job->next) {
		if (job->is_whole)
			replace_contents(job);
	}
	return jobs;
}

Elf *inflated_elf(int fd, struct inflation **inflation)
{
	Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL) : NULL;

	*inflation = inflate_in_place(elf, false);
	return elf;
}

/* libdwfl shows a debug file only as the home of the symbols. */
struct inflation *inflate_module(Dwfl_Module *module, bool uses_threads)
{
	GElf_Addr address;
	Elf *home = dwfl_module_getelf(module, &address);
	GElf_Sym symbol;

	dwfl_module_getsym_info(module, 1, &symbol, &address, NULL, &home, NULL);
	return inflate_in_place(home, uses_threads);
}

void inflation_destroy(struct inflation *inflation)
{
	for (struct inflation *next; inflation; inflation = next) {
		next = inflation->next;
		munmap(inflation->contents, inflation->header.ch_size);
		free(inflation);
	}
}

bool has_zstd_sections(Elf *elf)
{
	GElf_Chdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getchdr(section, &header) && header.ch_type == COMPRESSED_BY_ZSTD)
			return true;
	}
	return false;
}

/* The contents go at the end of the copy, and the section's header is pointed there. */
static bool append_contents(int copy, const GElf_Ehdr *file, const struct inflation *job)
{
	off_t end = lseek(copy, 0, SEEK_END);
	GElf_Shdr header;

	if (!job->is_whole || !gelf_getshdr(job->section, &header))
		return true;
	header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	header.sh_offset = (GElf_Off)lseek(copy, roundup(end, (off_t)sizeof(uint64_t)), SEEK_SET);
	header.sh_size = job->header.ch_size;
	header.sh_addralign = 1;
	return write_all(copy, job->contents, header.sh_size) &&
	       pwrite(copy, &header, sizeof(header),
		      (off_t)(file->e_shoff + elf_ndxscn(job->section) * sizeof(header))) > 0;
}

int inflated_copy(int fd)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	struct inflation *jobs = inflate_sections(elf, true);
	int copy = memfd_create("debuginfo", MFD_CLOEXEC);
	GElf_Ehdr header;
	size_t size;
	const char *contents = elf_rawfile(elf, &size);
	bool is_whole = copy >= 0 && contents && gelf_getehdr(elf, &header) &&
			write_all(copy, contents, size);

	for (const struct inflation *job = jobs; is_whole && job; job = job->next)
		is_whole = append_contents(copy, &header, job);
	inflation_destroy(jobs);
	elf_end(elf);
	if (!is_whole)
		cleanup_close(&copy);
	return is_whole ? copy : -1;
}

int without_zstd(int fd)
{
	Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	int copy = has_zstd_sections(elf) ? inflated_copy(fd) : -1;

	elf_end(elf);
	if (copy < 0)
		return fd;
	close(fd);
	return copy;
}
