// SPDX-License-Identifier: GPL-2.0-or-later
/* Demangles symbols with libiberty. */
#include "common/demangle.h"

#include <ctype.h>
#include <libiberty/demangle.h>

bool is_mangled(const char *symbol)
{
	return starts_with(symbol, "_Z") ||
	       (starts_with(symbol, "_R") && isupper((unsigned char)symbol[2]));
}

char *demangled(const char *symbol)
{
	return is_mangled(symbol) ?
		       cplus_demangle(symbol, DMGL_AUTO | DMGL_ANSI | DMGL_PARAMS | DMGL_RET_DROP) :
		       NULL;
}
