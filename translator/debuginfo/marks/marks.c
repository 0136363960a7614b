// SPDX-License-Identifier: GPL-2.0-or-later
/* See marks.h. */
#include "translator/debuginfo/marks/marks.h"

#include <ctype.h>
#include <limits.h>

#include "common/code/x86_64.h"
#include "runtime/kernel/arch/x86/registers.h"
#include "translator/debuginfo/values/linkage.h"

#define MARK_NOTE_TYPE 3
#define SYMBOL_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

struct operand_reader {
	struct compilation *cx;
	struct code_point point;
	const char *next;
	bool has_failed;
};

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
	     ((struct mark){ strings[0], strings[1], strings[2], addresses[0] + shift,
			     addresses[2] ? addresses[2] + shift : 0 }));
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

static bool take(struct operand_reader *reader, char byte)
{
	reader->next += strspn(reader->next, " ");
	if (*reader->next != byte)
		return false;
	reader->next++;
	return true;
}

static const char *take_word(struct operand_reader *reader)
{
	const char *word = arena_copy(reader->cx, reader->next, strspn(reader->next, SYMBOL_BYTES));

	reader->next += strlen(word);
	return word;
}

/* After its %. The value that goes with rip is a symbol's, which is whole already. */
static const struct formula *read_register(struct operand_reader *reader)
{
	struct compilation *cx = reader->cx;
	const char *name = take_word(reader);
	unsigned int shift;
	uint8_t number;
	int64_t index;

	if (register_named(name, &number, &shift))
		return formula_with(cx, TL_STEP_SHIFT_RIGHT_UNSIGNED,
				    formula_leaf(cx, TL_STEP_REGISTER, number), shift);
	if (*name && strchr("xyz", *name) && starts_with(name + 1, "mm") &&
	    parse_integer(name + strlen("xmm"), 0, 2 * TL_VECTORS_IN_BANK - 1, &index))
		return formula_leaf(cx, TL_STEP_VECTOR,
				    index < TL_VECTORS_IN_BANK ?
					    TL_XMM0 + index :
					    TL_XMM16 + index - TL_VECTORS_IN_BANK);
	reader->has_failed |= !streq(name, "rip");
	return formula_number(cx, 0);
}

/* gcc writes 8+name@tpoff, and clang name+8@TPOFF. */
static const struct formula *read_thread_offset(struct operand_reader *reader, const char *name)
{
	bool is_in_block = strcasestr(reader->next, "@dtpoff");
	int64_t offset = 0;

	reader->has_failed |= !find_thread_symbol(reader->point.image, name, !is_in_block, &offset);
	return formula_number(reader->cx, offset);
}

static const struct formula *read_plain_term(struct operand_reader *reader)
{
	const char *word = take_word(reader);
	const struct symbol *symbol;

	if (!*word || isdigit((unsigned char)*word))
		return formula_number(reader->cx, (int64_t)strtoull(word, NULL, 0));
	if (strcasestr(reader->next, "@tpoff") || strcasestr(reader->next, "@dtpoff"))
		return read_thread_offset(reader, word);
	symbol = find_symbol(reader->cx, reader->point.image, word);
	reader->has_failed |= !symbol;
	return static_address(reader->cx, &reader->point, symbol ? symbol->address : 0);
}

static const struct formula *read_term(struct operand_reader *reader)
{
	const struct formula *term = read_plain_term(reader);

	if (take(reader, '@'))
		reader->has_failed |= !strcasestr(take_word(reader), "tpoff");
	return term;
}

static const struct formula *read_sum(struct operand_reader *reader)
{
	const struct formula *sum = read_term(reader);

	for (bool adds;
	     sum->weight < HEAVIEST_FORMULA && ((adds = take(reader, '+')) || take(reader, '-'));)
		sum = formula_combine(reader->cx, adds ? TL_STEP_ADD : TL_STEP_SUBTRACT, sum,
				      read_term(reader));
	return sum;
}

/* DISPLACEMENT(%BASE,%INDEX,SCALE), of which any part may be missing. */
static const struct formula *read_address(struct operand_reader *reader)
{
	struct compilation *cx = reader->cx;
	const struct formula *address = read_sum(reader), *index;

	if (!take(reader, '('))
		return address;
	if (take(reader, '%'))
		address = formula_combine(cx, TL_STEP_ADD, read_register(reader), address);
	if (take(reader, ',') && take(reader, '%')) {
		index = read_register(reader);
		if (take(reader, ','))
			index = formula_combine(cx, TL_STEP_MULTIPLY, index, read_term(reader));
		address = formula_combine(cx, TL_STEP_ADD, address, index);
	}
	reader->has_failed |= !take(reader, ')');
	return address;
}

static struct location read_operand(struct operand_reader *reader)
{
	static const struct problem unknown = {
		"is wider than 64 bits, or is given in a form that Tapline cannot read",
		"readelf -n shows the mark's arguments; probe its line, and read the variables "
		"there"
	};
	enum piece_kind kind = PIECE_MEMORY;
	const struct formula *formula;

	if (take(reader, '$')) {
		kind = PIECE_VALUE;
		formula = read_sum(reader);
	} else if (starts_with(reader->next, "%fs:")) {
		reader->next += strlen("%fs:");
		formula = in_thread(reader->cx, read_address(reader));
	} else if (take(reader, '%')) {
		formula = read_register(reader);
		kind = formula->step == TL_STEP_REGISTER ? PIECE_SLOT : PIECE_VALUE;
	} else {
		formula = read_address(reader);
	}
	return reader->has_failed || *reader->next ? location_behind(&unknown) :
						     location_of_whole(reader->cx, kind, formula);
}

/* A negative size is that of a signed number, and an f follows that of a float. */
void add_mark_arguments(struct compilation *cx, struct scope *scope, const struct mark *mark)
{
	char *rest = arena_printf(cx, "%s", mark->arguments);
	unsigned int count = 0;

	for (const char *argument; (argument = strtok_r(rest, " ", &rest));) {
		const char *at = strchr(argument, '@');
		long size = at ? MAX(strtol(argument, NULL, 10), -LONG_MAX) :
				 -(long)sizeof(int64_t);
		struct operand_reader reader = {
			cx,
			{ scope->image, .address = mark->address, .site = mark->address },
			at ? at + 1 : argument,
			!size || labs(size) > (long)sizeof(int64_t),
		};

		PUSH(cx, scope->variables,
		     ((struct scope_variable){
			     arena_printf(cx, "$arg%u", ++count), ROLE_PARAMETER,
			     ctype_integer(cx, "long", (uint64_t)labs(size), size < 0),
			     read_operand(&reader) }));
	}
}
