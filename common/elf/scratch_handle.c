// SPDX-License-Identifier: GPL-2.0-or-later
/* Renews a second handle on the DWARF, to bound what libdw keeps. */
#include "common/elf/scratch_handle.h"

#include <stddef.h>

/* Of .debug_info. A new Dwarf reads the header of each earlier unit, so it must serve many. */
#define BYTES_PER_SCRATCH_HANDLE (8 << 20)

Dwarf_Die borrow_unit(struct unit_lender *lender, Dwarf_Die unit)
{
	Dwarf_Off offset = dwarf_dieoffset(&unit);
	Dwarf_Die borrowed;

	if (dwarf_cu_getdwarf(unit.cu) != lender->owner)
		return unit;
	if (!lender->loaned || offset - lender->first > BYTES_PER_SCRATCH_HANDLE) {
		dwarf_end(lender->loaned);
		lender->loaned = dwarf_begin_elf(dwarf_getelf(lender->owner), DWARF_C_READ, NULL);
		lender->first = offset;
		if (lender->loaned && dwarf_getalt(lender->owner))
			dwarf_setalt(lender->loaned, dwarf_getalt(lender->owner));
	}
	/* DWARF 4 has its type units in a section of their own. */
	return dwarf_offdie(lender->loaned, offset, &borrowed) && borrowed.addr == unit.addr ?
		       borrowed :
		       unit;
}

void unit_lender_deinit(struct unit_lender *lender)
{
	dwarf_end(lender->loaned);
}
