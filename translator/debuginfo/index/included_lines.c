// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/debuginfo/index/included_lines.h"

bool is_same_file(const char *a, const char *b)
{
	return a == b ||
	       (a && (ends_with(a, b) || ends_with(b, a)) && streq(lbasename(a), lbasename(b)));
}

bool can_include_lines(Dwarf_Die *unit)
{
	return die_language(unit) != DW_LANG_Rust;
}

bool is_generator_input(const char *file, const char *host)
{
	const char *suffix = strrchr(lbasename(file), '.');

	return suffix && !ends_with(host, suffix) && !strchr("hHcC", suffix[1]) &&
	       !streq(suffix, ".tcc");
}
