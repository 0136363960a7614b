// SPDX-License-Identifier: GPL-2.0-or-later
/* Quotes memory, and has the primitives that escape strings and name errors. */
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/mm.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/access/quoting.h"
#include "runtime/kernel/core/primitives.h"

#define CUT_MARK "\"..."
#define LONGEST_ERROR_NAME 32
#define QUOTING_CHUNK_BYTES 64

/* A program's symbol can be of any length. */
void tl_sink_text(struct tl_sink *sink, const char *text)
{
	tl_sink_write(sink, text, strnlen(text, sink->end - sink->next));
}

void tl_sink_number(struct tl_sink *sink, const char *format, s64 number)
{
	tl_format(sink, format, &(struct tl_value){ .number = number });
}

/* Adds nothing and returns false, unless @spare bytes of room would be left. */
static bool add_escaped(struct tl_sink *sink, u8 byte, char quote, size_t spare)
{
	char escape[TL_LONGEST_ESCAPE];
	size_t length = tl_escape_byte(escape, byte, quote);

	if (length + spare > sink->end - sink->next)
		return false;
	for (size_t i = 0; i < length; i++)
		*sink->next++ = escape[i];
	return true;
}

void tl_sink_escaped(struct tl_sink *sink, u8 byte, char quote)
{
	add_escaped(sink, byte, quote, 0);
}

bool tl_quote_memory(struct tl_context *c, struct tl_sink *sink, u64 address, bool user,
		     size_t length, size_t shown)
{
	char *start = sink->next;
	u8 chunk[QUOTING_CHUNK_BYTES];
	size_t i;

	tl_sink_text(sink, "\"");
	for (i = 0; i < length; i++) {
		/* An aligned chunk lies within one page. */
		size_t offset = (address + i) % sizeof(chunk);

		if ((!i || !offset) &&
		    !tl_read_for(c, chunk + offset, address + i, sizeof(chunk) - offset, user)) {
			sink->next = start;
			return false;
		}
		if (length == TL_UNTIL_NUL && !chunk[offset])
			length = i;
		if (i == length || i == shown ||
		    !add_escaped(sink, chunk[offset], '"', strlen(CUT_MARK)))
			break;
	}
	tl_sink_text(sink, i < length ? CUT_MARK : "\"");
	return true;
}

void tl_sink_string_at(struct tl_context *c, struct tl_sink *sink, u64 address, bool user,
		       size_t length)
{
	if (!tl_quote_memory(c, sink, address, user, length, SIZE_MAX))
		tl_sink_number(sink, "0x%x", address);
}

struct tl_string tl_quote_at(struct tl_context *c, char *buffer, s64 address, s64 user)
{
	struct tl_sink sink = tl_string_sink(buffer);

	tl_sink_string_at(c, &sink, address, user, TL_UNTIL_NUL);
	return tl_sink_string(buffer, &sink);
}

static bool add_all_escaped(struct tl_sink *sink, struct tl_string text, size_t spare)
{
	for (size_t i = 0; i < text.length; i++) {
		/* A buffer's NULs are short, as in SystemTap, where that is not ambiguous. */
		if (!text.text[i] && !isdigit(text.text[i + 1]) &&
		    sink->end - sink->next >= 2 + spare)
			tl_sink_text(sink, "\\0");
		else if (!add_escaped(sink, text.text[i], '"', spare))
			return false;
	}
	return true;
}

struct tl_string tl_escape(struct tl_context *c, char *buffer, struct tl_string text, s64 most,
			   s64 is_quoted)
{
	struct tl_sink sink = tl_string_sink(buffer);

	if (most > 0 && most < tl_program.max_string)
		sink.end = buffer + most;
	tl_sink_text(&sink, is_quoted ? "\"" : "");
	if (add_all_escaped(&sink, text, !!is_quoted)) {
		tl_sink_text(&sink, is_quoted ? "\"" : "");
	} else if (is_quoted) {
		sink.next = min(buffer + 1, sink.end);
		add_all_escaped(&sink, text, strlen(CUT_MARK));
		tl_sink_text(&sink, CUT_MARK);
	}
	return tl_sink_string(buffer, &sink);
}

/* The kernel's printf gives "-ENOENT", or a number if it has no name for the error. */
static const char *error_name(char name[LONGEST_ERROR_NAME], s64 error)
{
	if (!IS_ERR_VALUE(error))
		return "";
	snprintf(name, LONGEST_ERROR_NAME, "%pe", ERR_PTR(error));
	return isalpha(name[1]) ? name + 1 : "";
}

struct tl_string tl_error_name(struct tl_context *c, char *buffer, s64 error)
{
	struct tl_sink sink = tl_string_sink(buffer);
	char name[LONGEST_ERROR_NAME];

	tl_sink_text(&sink, error_name(name, error < 0 ? error : -error));
	return tl_sink_string(buffer, &sink);
}

struct tl_string tl_failure_text(struct tl_context *c, char *buffer, s64 result)
{
	struct tl_sink sink = tl_string_sink(buffer);
	char room[LONGEST_ERROR_NAME];
	const char *name = error_name(room, result);

	tl_format(&sink, *name ? "%d (%s)" : "%d",
		  (struct tl_value[]){ { .number = result },
				       { .length = strlen(name), .text = name } });
	return tl_sink_string(buffer, &sink);
}
