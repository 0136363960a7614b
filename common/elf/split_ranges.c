// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the address ranges of a split unit. Compilers split only the 32-bit format. */
#include "common/elf/split_ranges.h"

#include <dwarf.h>

#define LISTS_HEADER_BYTES 12
/* A position that no list has, for after a DIE's only range. */
#define AFTER_ONLY_RANGE PTRDIFF_MAX

/* Past the end it reads zeros, which end a list. */
struct cursor {
	struct section_bytes bytes;
	uint64_t at;
};

static uint64_t take_fixed(struct cursor *cursor, size_t size)
{
	uint64_t value = 0;

	if (cursor->at < cursor->bytes.size && size <= cursor->bytes.size - cursor->at)
		memcpy(&value, cursor->bytes.start + cursor->at, size);
	cursor->at += size;
	return value;
}

static uint64_t take_leb128(struct cursor *cursor)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = take_fixed(cursor, 1);
		value |= (byte & 0x7f) << shift;
	}
	return value;
}

static Dwarf_Addr address_at(const struct split_unit *unit, uint64_t index)
{
	return take_fixed(&(struct cursor){ unit->addresses, index * sizeof(Dwarf_Addr) },
			  sizeof(Dwarf_Addr));
}

/* libdw would check an offset against a section that the .dwo lacks. 0 if there is none. */
static uint64_t plain_value(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	if (!dwarf_attr(die, name, &attribute))
		return 0;
	if (attribute.form == DW_FORM_sec_offset)
		memcpy(&value, attribute.valp, sizeof(uint32_t));
	else
		dwarf_formudata(&attribute, &value);
	return value;
}

static struct section_bytes bytes_from(Dwarf *dwarf, const char *name, uint64_t offset)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_getdata(section_named(dwarf_getelf(dwarf), name, &header), NULL);

	if (!data || !data->d_buf || offset > data->d_size)
		return (struct section_bytes){ 0 };
	return (struct section_bytes){ (const uint8_t *)data->d_buf + offset,
				       data->d_size - offset };
}

bool find_split_unit(Dwarf_Die *skeleton, Dwarf *split, struct split_unit *unit)
{
	Dwarf *program = dwarf_cu_getdwarf(skeleton->cu);
	uint64_t wanted, id;
	Dwarf_CU *next = NULL;
	uint8_t type;

	*unit = (struct split_unit){ 0 };
	if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &wanted, NULL, NULL))
		return false;
	do {
		if (dwarf_get_units(split, next, &next, &unit->version, &type, &unit->die, NULL))
			return false;
	} while (type != DW_UT_split_compile ||
		 dwarf_cu_info(next, NULL, NULL, NULL, NULL, &id, NULL, NULL) || id != wanted);
	dwarf_lowpc(skeleton, &unit->base);
	unit->addresses = bytes_from(program, ".debug_addr",
				     plain_value(skeleton, DW_AT_addr_base) ?:
					     plain_value(skeleton, DW_AT_GNU_addr_base));
	unit->lists = unit->version < 5 ? bytes_from(program, ".debug_ranges",
						     plain_value(skeleton, DW_AT_GNU_ranges_base)) :
					  bytes_from(split, ".debug_rnglists.dwo", 0);
	return true;
}

static bool take_dwarf4_range(struct cursor *list, Dwarf_Addr *base, Dwarf_Addr *start,
			      Dwarf_Addr *end)
{
	for (;;) {
		uint64_t first = take_fixed(list, sizeof(first));
		uint64_t second = take_fixed(list, sizeof(second));

		if (first != UINT64_MAX) {
			*start = *base + first;
			*end = *base + second;
			return first || second;
		}
		*base = second;
	}
}

/* A .dwo has no relocations, and so none of the entries that hold an address. */
static bool take_dwarf5_range(const struct split_unit *unit, struct cursor *list, Dwarf_Addr *base,
			      Dwarf_Addr *start, Dwarf_Addr *end)
{
	uint64_t kind, first, second;

	while ((kind = take_fixed(list, 1)) == DW_RLE_base_addressx)
		*base = address_at(unit, take_leb128(list));
	first = take_leb128(list);
	second = take_leb128(list);
	*start = kind == DW_RLE_offset_pair ? *base + first : address_at(unit, first);
	if (kind == DW_RLE_startx_endx)
		*end = address_at(unit, second);
	else
		*end = (kind == DW_RLE_offset_pair ? *base : *start) + second;
	return kind == DW_RLE_offset_pair || kind == DW_RLE_startx_endx ||
	       kind == DW_RLE_startx_length;
}

static uint64_t start_of_list(const struct split_unit *unit, Dwarf_Die *die)
{
	uint64_t value = plain_value(die, DW_AT_ranges);
	struct cursor offsets = { unit->lists, LISTS_HEADER_BYTES + value * sizeof(uint32_t) };
	Dwarf_Attribute attribute;

	return dwarf_hasform(dwarf_attr(die, DW_AT_ranges, &attribute), DW_FORM_rnglistx) ?
		       LISTS_HEADER_BYTES + take_fixed(&offsets, sizeof(uint32_t)) :
		       value;
}

ptrdiff_t split_ranges(const struct split_unit *unit, Dwarf_Die *die, ptrdiff_t at,
		       Dwarf_Addr *base, Dwarf_Addr *start, Dwarf_Addr *end)
{
	struct cursor list = { unit->lists, (uint64_t)at };

	if (!at && dwarf_hasattr(die, DW_AT_high_pc)) {
		*start = address_at(unit, plain_value(die, DW_AT_low_pc));
		*end = *start + plain_value(die, DW_AT_high_pc);
		return AFTER_ONLY_RANGE;
	}
	if (!dwarf_hasattr(die, DW_AT_ranges))
		return 0;
	if (!at) {
		*base = unit->base;
		list.at = start_of_list(unit, die);
	}
	return (unit->version < 5 ? take_dwarf4_range(&list, base, start, end) :
				    take_dwarf5_range(unit, &list, base, start, end)) ?
		       (ptrdiff_t)list.at :
		       0;
}
