// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the recipes of recipe/recipe.h, to put the traced code's data into text. */
#include "../tables/lines.h"
#include "memory.h"
#include "primitives.h"
#include "quoting.h"
#include "variables.h"

struct cook {
	struct tl_context *c;
	const u8 *next;
	const s64 *subjects;
	bool is_in_process;
	struct tl_sink sink;
	s64 *top;
	s64 stack[TL_RECIPE_STACK + 1]; /* the first is never used */
};

static const char *recipe_text(const u8 **next)
{
	const char *text = (const char *)*next;

	*next += strlen(text) + 1;
	return text;
}

/* One that cannot be read to its end shows as its address. An array need not end in a NUL. */
static void cook_string(struct cook *cook, s64 address, u64 most_bytes)
{
	bool user = cook->is_in_process || tl_is_user_address(address);
	size_t length = most_bytes ? 0 : TL_UNTIL_NUL;
	u64 byte = 1;

	while (length < min_t(u64, most_bytes, tl_program.max_string) &&
	       (!tl_guarded_word(&byte, address + length, 1, user) || byte))
		length++;
	tl_sink_string_at(cook->c, &cook->sink, address, user, length);
}

/* Takes the names from the recipe, whatever the value. */
static const char *cook_name(struct cook *cook, s64 value, s64 count)
{
	const char *found = NULL;

	while (count--) {
		s64 number = tl_read_leb128(&cook->next);
		const char *name = recipe_text(&cook->next);

		if (!found && number == value)
			found = name;
	}
	return found;
}

static void cook_value(struct cook *cook, enum tl_step step, s64 number)
{
	s64 value = *cook->top--;
	const char *name = step == TL_STEP_NAME ? cook_name(cook, value, number) : NULL;

	if (!tl_defer_fault(cook->c)) {
		tl_sink_text(&cook->sink, "?");
	} else if (name) {
		tl_sink_text(&cook->sink, name);
	} else if (step == TL_STEP_STRING) {
		cook_string(cook, value, number);
	} else if (step == TL_STEP_CHARACTER) {
		tl_sink_text(&cook->sink, "'");
		tl_sink_escaped(&cook->sink, value, '\'');
		tl_sink_text(&cook->sink, "'");
	} else {
		tl_sink_number(&cook->sink,
			       step == TL_STEP_HEX	? "0x%x" :
			       step == TL_STEP_UNSIGNED ? "%u" :
							  "%d",
			       value);
	}
}

static void cook_step(struct cook *cook, enum tl_step step, s64 number)
{
	struct tl_context *c = cook->c;

	switch (step) {
	case TL_STEP_NUMBER:
		*++cook->top = number;
		break;
	case TL_STEP_REGISTER:
		*++cook->top = *tl_register_slot(c->regs, number);
		break;
	case TL_STEP_VECTOR:
		*++cook->top = tl_vector_word(c, number);
		break;
	case TL_STEP_ARGUMENT:
		*++cook->top = c->arguments[number];
		break;
	case TL_STEP_SUBJECT:
		*++cook->top = cook->subjects[number];
		break;
	case TL_STEP_STATIC:
		*cook->top = tl_kernel_address(c, number, *cook->top);
		break;
	case TL_STEP_MAPPED:
		*cook->top = tl_mapped_address(c, number, *cook->top);
		break;
	case TL_STEP_THIS_CPU:
		*cook->top = tl_this_cpu(*cook->top);
		break;
	case TL_STEP_THIS_THREAD:
		*cook->top = tl_this_thread(*cook->top);
		break;
	case TL_STEP_ENTRY_VALUE:
		*cook->top = tl_entry_value(c, number, *cook->top);
		break;
	case TL_STEP_LOAD:
		*cook->top = cook->is_in_process ? tl_load_from_process(c, number, *cook->top) :
						   tl_load(c, number, *cook->top);
		break;
	case TL_STEP_WIDEN:
		*cook->top = tl_widen_float(*cook->top);
		break;
	case TL_STEP_ADD ... TL_STEP_LESS:
		cook->top--;
		*cook->top = tl_combine(step, cook->top[0], cook->top[1]);
		break;
	case TL_STEP_CHOOSE:
		cook->next += *cook->top-- ? 0 : number;
		break;
	case TL_STEP_SKIP:
		cook->next += number;
		break;
	case TL_STEP_TEXT:
		tl_sink_text(&cook->sink, recipe_text(&cook->next));
		break;
	default:
		cook_value(cook, step, number);
	}
}

/* A recipe can only be left between two phrases, where no fault is pending. */
struct tl_string tl_describe(struct tl_context *c, char *buffer, u32 recipe, const s64 *subjects)
{
	struct cook cook = {
		.c = c,
		.next = tl_recipes + recipe + 1,
		.subjects = subjects,
		.is_in_process = tl_recipes[recipe],
		.sink = { .next = buffer, .end = buffer + tl_program.max_string },
		.top = cook.stack,
	};

	while (*cook.next != TL_STEP_END && cook.sink.next < cook.sink.end) {
		enum tl_step step = *cook.next++;

		cook_step(&cook, step, tl_step_has_number(step) ? tl_read_leb128(&cook.next) : 0);
	}
	return tl_seal(buffer, cook.sink.next - buffer);
}

/* The translator has seen to it that the site has every list that its handler asks for. */
struct tl_string tl_variable_list(struct tl_context *c, char *buffer, s64 number)
{
	const u8 *next = tl_recipes + c->site->variable_lists;

	while (tl_read_leb128(&next) != number)
		tl_read_leb128(&next);
	return tl_describe(c, buffer, tl_read_leb128(&next), NULL);
}
