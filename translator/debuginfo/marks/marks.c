// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a file's marks from its notes, and makes variables of their operands. */
#include "translator/debuginfo/marks/marks.h"

#include <limits.h>

#include "translator/debuginfo/values/value_rules.h"

#define MARK_NOTE_TYPE 3

/* A note has three addresses, of the mark, .stapsdt.base and the semaphore, and three strings. */
static void add_mark(struct compilation *cx, mark_list *marks, const char *note, size_t size,
		     uint64_t base)
{
	const char *strings[3], *text, *end = note + size;
	uint64_t addresses[3], shift;

	if (size <= sizeof(addresses) || end[-1])
		return;
	memcpy(addresses, note, sizeof(addresses));
	text = note + sizeof(addresses);
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++) {
		strings[i] = text < end ? text : "";
		text += strlen(strings[i]) + 1;
	}
	/* Tools that move a file's sections leave its notes as they were. */
	shift = base ? base - addresses[1] : 0;
	PUSH(cx, *marks,
	     ((struct mark){ .provider = strings[0],
			     .name = strings[1],
			     .arguments = strings[2],
			     .address = addresses[0] + shift,
			     .semaphore = addresses[2] ? addresses[2] + shift : 0 }));
}

mark_list image_marks(struct compilation *cx, struct image *image)
{
	GElf_Shdr header;
	uint64_t base = image_section(image, ".stapsdt.base", &header) ? header.sh_addr : 0;
	Elf_Data *data = elf_getdata(image_section(image, ".note.stapsdt", &header), NULL);
	mark_list marks = { 0 };
	size_t name, contents;
	GElf_Nhdr note;

	for (size_t at = 0; data && (at = gelf_getnote(data, at, &note, &name, &contents));) {
		if (note.n_type == MARK_NOTE_TYPE)
			add_mark(cx, &marks, (const char *)data->d_buf + contents, note.n_descsz,
				 base);
	}
	return marks;
}

static struct location locate_operand(struct compilation *cx, const struct code_point *point,
				      const char *operand, long size)
{
	static const struct problem unknown = {
		"is wider than 64 bits, or is given in a form that Tapline cannot read",
		"readelf -n shows the mark's arguments; probe its line, and read the variables "
		"there"
	};
	struct location location = cx->backend->values->mark_operand(cx, point, operand);

	return location.pieces.count && size && size <= (long)sizeof(int64_t) ?
		       location :
		       location_behind(&unknown);
}

/* A negative size is that of a signed number, and an f follows that of a float. */
void add_mark_arguments(struct compilation *cx, struct scope *scope, const struct mark *mark)
{
	char *rest = arena_printf(cx, "%s", mark->arguments);
	const struct code_point point = { .image = scope->image,
					  .address = mark->address,
					  .site = mark->address };
	unsigned int count = 0;

	for (const char *argument; (argument = strtok_r(rest, " ", &rest));) {
		const char *at = strchr(argument, '@');
		long size = at ? MAX(strtol(argument, NULL, 10), -LONG_MAX) :
				 -(long)sizeof(int64_t);

		PUSH(cx, scope->variables,
		     ((struct scope_variable){
			     .name = arena_printf(cx, "$arg%u", ++count),
			     .role = ROLE_PARAMETER,
			     .type = ctype_integer(cx, "long", (uint64_t)labs(size), size < 0),
			     .location = locate_operand(cx, &point, at ? at + 1 : argument,
							labs(size)) }));
	}
}
