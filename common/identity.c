// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads build ids, and digests what has none. */
#include "common/identity.h"

#include <errno.h>
#include <gelf.h>
#include <xxhash.h>

#include "common/file.h"

static char *spell_digest(XXH128_hash_t hash)
{
	XXH128_canonical_t digest;

	XXH128_canonicalFromHash(&digest, hash);
	return to_hex(&digest, sizeof(digest));
}

char *digest_bytes(const void *data, size_t size)
{
	return spell_digest(XXH3_128bits(data, size));
}

char *digest_file(int fd)
{
	XXH3_state_t *state = XXH3_createState();
	char block[1 << 16], *digest;
	ssize_t got;

	if (XXH3_128bits_reset(state) != XXH_OK)
		return NULL;
	for (off_t at = 0; (got = TEMP_FAILURE_RETRY(pread(fd, block, sizeof(block), at))) > 0;
	     at += got)
		XXH3_128bits_update(state, block, (size_t)got);
	digest = got ? NULL : spell_digest(XXH3_128bits_digest(state));
	XXH3_freeState(state);
	return digest;
}

static size_t note_padded(size_t size)
{
	return (size + 3) & ~(size_t)3;
}

static char *build_id_in_notes(const char *notes, size_t size)
{
	Elf64_Nhdr note;

	for (size_t at = 0; at + sizeof(note) <= size;) {
		size_t name = at + sizeof(note), value;

		memcpy(&note, notes + at, sizeof(note));
		value = name + note_padded(note.n_namesz);
		at = value + note_padded(note.n_descsz);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return to_hex(notes + value, note.n_descsz);
	}
	return NULL;
}

char *elf_identity(Elf *elf)
{
	size_t size, count;
	const char *image = elf_rawfile(elf, &size);
	GElf_Phdr segment;

	if (!image || elf_getphdrnum(elf, &count))
		return NULL;
	for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &segment); i++) {
		char *id;

		if (segment.p_type != PT_NOTE || segment.p_offset > size ||
		    segment.p_filesz > size - segment.p_offset)
			continue;
		id = build_id_in_notes(image + segment.p_offset, segment.p_filesz);
		if (id)
			return id;
	}
	return digest_bytes(image, size);
}

char *running_kernel_build_id(void)
{
	size_t size;
	AUTO_FREE char *notes = read_file("/sys/kernel/notes", &size);

	return notes ? build_id_in_notes(notes, size) : NULL;
}
