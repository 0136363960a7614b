// SPDX-License-Identifier: GPL-2.0-or-later
/* Quotes fields for CSV. */
#include "common/csv.h"

void csv_write_field(FILE *out, const char *separator, const char *text)
{
	bool is_formula = *text && strchr("=+-@\t\r", *text);
	const char *quote = is_formula || strpbrk(text, ",\"\r\n") ? "\"" : "";

	fprintf(out, "%s%s%s", separator, quote, is_formula ? "'" : "");
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputs(quote, out);
}
