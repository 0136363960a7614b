// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads the versions of symbols. Only the dynamic symbols are sure to have theirs, in a table
 * beside them.
 */
#include "translator/debuginfo/elf/versions.h"

#include <limits.h>

#define NOT_DEFAULT_BIT 0x8000

/* 0 if the file defines no such version. */
static unsigned int number_of_version(const struct image *image, const char *wanted)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(image_section(image, ".gnu.version_d", &header), NULL);
	GElf_Verdef definition;
	GElf_Verdaux name;

	for (uint64_t at = 0; at <= INT_MAX && gelf_getverdef(data, (int)at, &definition);
	     at += definition.vd_next) {
		const char *text = gelf_getverdaux(data, (int)(at + definition.vd_aux), &name) ?
					   elf_strptr(image->elf, header.sh_link, name.vda_name) :
					   NULL;

		if (text && streq(text, wanted) && !(definition.vd_flags & VER_FLG_BASE))
			return definition.vd_ndx;
		if (!definition.vd_next)
			break;
	}
	return 0;
}

symbol_list symbols_of_version(struct compilation *cx, const struct image *image,
			       const char *version)
{
	bool wants_default = version[0] == '@';
	unsigned int wanted = number_of_version(image, version + wants_default);
	GElf_Shdr header;
	Elf_Data *numbers = elf_getdata(image_section(image, ".gnu.version", &header), NULL);
	Elf_Data *entries = elf_getdata(image_section(image, ".dynsym", &header), NULL);
	symbol_list symbols = { 0 };
	GElf_Versym number;
	GElf_Sym entry;

	for (int i = 1;
	     wanted && gelf_getsym(entries, i, &entry) && gelf_getversym(numbers, i, &number);
	     i++) {
		const char *name = elf_strptr(image->elf, header.sh_link, entry.st_name);

		if (name && entry.st_shndx != SHN_UNDEF &&
		    (number == wanted || (!wants_default && number == (wanted | NOT_DEFAULT_BIT))))
			PUSH(cx, symbols, symbol_of_entry(&entry, name, entry.st_value));
	}
	return symbols;
}
