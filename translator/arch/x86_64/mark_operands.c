// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the operands of a program's marks, which are in the AT&T syntax of x86-64 assembly. */
#include <ctype.h>

#include "runtime/kernel/arch/x86/registers.h"
#include "translator/arch/x86_64/x86_64.h"
#include "translator/debuginfo/values/linkage.h"

#define SYMBOL_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

struct operand_reader {
	struct compilation *cx;
	struct code_point point;
	const char *next;
	bool has_failed;
};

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

	if (x86_register_named(name, &number, &shift))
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

	reader->has_failed |=
		!find_thread_symbol(reader->cx, reader->point.image, name, !is_in_block, &offset);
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

struct location x86_mark_operand(struct compilation *cx, const struct code_point *point,
				 const char *operand)
{
	struct operand_reader reader = { .cx = cx, .point = *point, .next = operand };
	enum piece_kind kind = PIECE_MEMORY;
	const struct formula *formula;

	if (take(&reader, '$')) {
		kind = PIECE_VALUE;
		formula = read_sum(&reader);
	} else if (starts_with(reader.next, "%fs:")) {
		reader.next += strlen("%fs:");
		formula = in_thread(cx, read_address(&reader));
	} else if (take(&reader, '%')) {
		formula = read_register(&reader);
		kind = formula->step == TL_STEP_REGISTER ? PIECE_SLOT : PIECE_VALUE;
	} else {
		formula = read_address(&reader);
	}
	return reader.has_failed || *reader.next ? (struct location){ 0 } :
						   location_of_whole(cx, kind, formula);
}
