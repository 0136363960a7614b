// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the views of gcc's location lists. libdw does not read them. */
#include "translator/debuginfo/values/views.h"

#include <dwarf.h>

#include "common/elf/code_file.h"
#include "runtime/shared/search.h"

struct view_list {
	const uint8_t *next, *end;
};

struct viewed_range {
	Dwarf_Addr start, end;
	uint64_t start_view, end_view;
};

/* It is a pair of numbers for each range, in the section of the location lists. */
static struct view_list views_of(Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Half version;
	GElf_Shdr header;
	Dwarf_Word offset;
	Elf_Data *data;

	if (dwarf_formudata(dwarf_attr(variable, DW_AT_GNU_locviews, &attribute), &offset) ||
	    dwarf_cu_info(variable->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL))
		return (struct view_list){ 0 };
	data = elf_getdata(section_named(dwarf_getelf(dwarf_cu_getdwarf(variable->cu)),
					 version < 5 ? ".debug_loc" : ".debug_loclists", &header),
			   NULL);
	if (!data || !data->d_buf || data->d_type == ELF_T_CHDR || offset >= data->d_size)
		return (struct view_list){ 0 };
	return (struct view_list){ (const uint8_t *)data->d_buf + offset,
				   (const uint8_t *)data->d_buf + data->d_size };
}

static uint64_t take_view(struct view_list *views)
{
	uint64_t view = 0;

	for (unsigned int shift = 0; views->next < views->end && shift < 64; shift += 7) {
		view |= (uint64_t)(*views->next & 0x7f) << shift;
		if (!(*views->next++ & 0x80))
			break;
	}
	return view;
}

static Dwarf_Addr address_of_row(Dwarf_Lines *rows, size_t number)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(rows, number), &address);
	return address;
}

/* Of the first statement of @line at @address. False if none starts there. */
static bool find_view(Dwarf_Die *variable, Dwarf_Addr address, uint32_t line, uint64_t *view)
{
	size_t low, count;
	Dwarf_Lines *rows;
	Dwarf_Die unit;

	if (dwarf_getsrclines(dwarf_diecu(variable, &unit, NULL, NULL), &rows, &count))
		return false;
	low = TL_PARTITION_POINT(i, count, address_of_row(rows, i) < address);
	for (*view = 0; low < count && address_of_row(rows, low) == address; low++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, low);
		bool is_statement = false, is_end = false;
		int number = 0;

		dwarf_lineno(row, &number);
		dwarf_linebeginstatement(row, &is_statement);
		dwarf_lineendsequence(row, &is_end);
		if (is_statement && !is_end && (uint32_t)number == line)
			return true;
		*view += !is_end;
	}
	return false;
}

static bool range_holds_at(struct viewed_range range, Dwarf_Addr address, uint64_t view)
{
	return (range.start < address || (range.start == address && range.start_view <= view)) &&
	       (address < range.end || (address == range.end && view < range.end_view));
}

/* The line table is read only if some range starts or ends among the views at the address. */
ptrdiff_t range_in_view(const struct code_point *point, Dwarf_Die *variable)
{
	struct view_list views = point->line ? views_of(variable) : (struct view_list){ 0 };
	Dwarf_Addr address, bias = 0, base;
	bool has_view = false;
	Dwarf_Attribute attribute;
	struct viewed_range range;
	uint64_t view = 0;
	Dwarf_Op *ops;
	ptrdiff_t at = 0;
	size_t count;

	if (!views.next || !dwarf_attr(variable, DW_AT_location, &attribute))
		return ADDRESS_DECIDES;
	image_dwarf(point->image, &bias);
	address = point->address - bias;
	for (ptrdiff_t number = 0; (at = dwarf_getlocations(&attribute, at, &base, &range.start,
							    &range.end, &ops, &count)) > 0;
	     number++) {
		range.start_view = take_view(&views);
		range.end_view = take_view(&views);
		if (!has_view && ((range.start == address && range.start_view) ||
				  (range.end == address && range.end_view))) {
			has_view = find_view(variable, address, point->line, &view);
			if (!has_view)
				break;
		}
		if (range_holds_at(range, address, view))
			return number;
	}
	return has_view && !at ? NO_RANGE_IN_VIEW : ADDRESS_DECIDES;
}
