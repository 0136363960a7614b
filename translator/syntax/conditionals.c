// SPDX-License-Identifier: GPL-2.0-or-later
/* %( CONDITION %? TOKENS %: TOKENS %) */
#include <fnmatch.h>

#include "translator/base/diagnostic.h"
#include "translator/base/options.h"
#include "translator/kernel/kernel.h"
#include "translator/syntax/parser.h"
#include "translator/syntax/token.h"

/* An open "%(". */
struct conditional {
	struct span span;
	bool is_macro_body;
	bool was_active;
	bool holds;
	bool in_else;
};

struct reader {
	struct compilation *cx;
	const struct token *next, *end;
	VECTOR(struct conditional) open;
	bool is_active; /* tokens are being kept */
};

enum term_kind {
	TERM_NUMBER,
	TERM_TEXT,
	TERM_NAME, /* text that a pattern can match */
	TERM_OPTION, /* such text, or a number */
	TERM_VERSION,
	TERM_FLAG,
};

struct term {
	enum term_kind kind;
	const char *text;
	int64_t number;
};

static bool malformed(struct reader *reader, const char *message)
{
	const struct token *token = reader->next < reader->end ? reader->next : reader->end - 1;

	if (token->kind == TOKEN_INVALID) {
		report_invalid_token(reader->cx, token);
		return false;
	}
	diag_error(reader->cx, token->span, "%s", message);
	diag_hint(reader->cx, "a conditional looks like: %%( kernel_v >= \"6.1\" %%? A %%: B %%)");
	return false;
}

static bool accept(struct reader *reader, int kind)
{
	if (reader->next == reader->end || reader->next->kind != kind)
		return false;
	reader->next++;
	return true;
}

static bool look_up(struct compilation *cx, const char *name, struct term *term)
{
	const char *release = cx->kernel->release;

	if (streq(name, "kernel_vr"))
		*term = (struct term){ .kind = TERM_VERSION, .text = release };
	else if (streq(name, "kernel_v"))
		*term = (struct term){ .kind = TERM_VERSION,
				       .text = arena_copy(cx, release, strcspn(release, "-")) };
	else if (streq(name, "systemtap_v"))
		*term = (struct term){ .kind = TERM_VERSION,
				       .text = cx->options->language_version };
	else if (streq(name, "arch"))
		*term = (struct term){ .kind = TERM_NAME, .text = cx->arch->name };
	else if (streq(name, "runtime"))
		*term = (struct term){ .kind = TERM_NAME, .text = "kernel" };
	else if (streq(name, "systemtap_privilege"))
		*term = (struct term){ .kind = TERM_NAME, .text = "stapdev" };
	else if (streq(name, "guru_mode"))
		*term = (struct term){ .kind = TERM_FLAG, .text = cx->options->guru ? "1" : "0" };
	else if (starts_with(name, "CONFIG_"))
		*term = (struct term){ .kind = TERM_OPTION,
				       .text = kernel_option(cx, cx->kernel, name) };
	else
		return false;
	term->number = strtoll(term->text, NULL, 0);
	return true;
}

static bool read_term(struct reader *reader, struct term *term)
{
	bool negative = accept(reader, '-');
	const struct token *token = reader->next;

	if (accept(reader, TOKEN_NUMBER)) {
		uint64_t number = (uint64_t)token->number;

		*term = (struct term){ TERM_NUMBER, token->text,
				       (int64_t)(negative ? -number : number) };
		return true;
	}
	if (!negative && accept(reader, TOKEN_STRING)) {
		*term = (struct term){ .kind = TERM_TEXT, .text = token->text };
		return true;
	}
	if (!negative && token < reader->end && token->kind == TOKEN_NAME &&
	    look_up(reader->cx, token->text, term))
		return accept(reader, TOKEN_NAME);
	return malformed(reader, "expected a number, a string, kernel_v, kernel_vr, arch, "
				 "systemtap_v or a CONFIG_ option");
}

static bool order_satisfies(int order, enum operation op)
{
	switch (op) {
	case OP_EQUAL:
		return order == 0;
	case OP_NOT_EQUAL:
		return order != 0;
	case OP_LESS:
		return order < 0;
	case OP_LESS_EQUAL:
		return order <= 0;
	case OP_GREATER:
		return order > 0;
	default:
		return order >= 0;
	}
}

static int compare_terms(const struct term *left, const struct term *right, enum operation op)
{
	if (right->kind == TERM_NUMBER)
		return COMPARE(left->number, right->number);
	if (right->kind == TERM_OPTION)
		return strverscmp(left->text, right->text);
	if (left->kind != TERM_TEXT && (op == OP_EQUAL || op == OP_NOT_EQUAL))
		return fnmatch(right->text, left->text, FNM_NOESCAPE);
	return (left->kind == TERM_VERSION ? strverscmp : strcmp)(left->text, right->text);
}

/* NULL if they can be compared so. */
static const char *find_mismatch(const struct term *left, const struct term *right,
				 enum operation op)
{
	bool orders = op != OP_EQUAL && op != OP_NOT_EQUAL;

	if (left->kind == TERM_OPTION && (right->kind == TERM_NUMBER || right->kind == TERM_OPTION))
		return NULL;
	if (right->kind != TERM_NUMBER && right->kind != TERM_TEXT)
		return "only a literal can be on the right";
	if ((left->kind == TERM_NUMBER || left->kind == TERM_FLAG) != (right->kind == TERM_NUMBER))
		return "a number is compared with a string";
	if (orders && left->kind != TERM_NUMBER && left->kind != TERM_TEXT &&
	    left->kind != TERM_VERSION)
		return "this can be compared only with == or !=";
	if (left->kind == TERM_FLAG && right->number != 0 && right->number != 1)
		return "guru_mode is 0 or 1";
	return NULL;
}

static bool read_comparison(struct reader *reader, bool *holds)
{
	struct term left = { .text = "" }, right = left;
	const char *mismatch;
	enum operation op;

	if (!read_term(reader, &left))
		return false;
	if (!accept(reader, TOKEN_COMPARE))
		return malformed(reader, "expected a comparison");
	op = reader->next[-1].op;
	if (!read_term(reader, &right))
		return false;
	mismatch = find_mismatch(&left, &right, op);
	if (mismatch) {
		reader->next--;
		return malformed(reader, mismatch);
	}
	*holds = order_satisfies(compare_terms(&left, &right, op), op);
	return true;
}

static bool read_condition(struct reader *reader, bool *holds)
{
	*holds = false;
	do {
		bool all = true, one = false;

		do {
			if (!read_comparison(reader, &one))
				return false;
			all = all && one;
		} while (accept(reader, TOKEN_AND));
		*holds = *holds || all;
	} while (accept(reader, TOKEN_OR));
	return accept(reader, TOKEN_PP_THEN) || malformed(reader, "expected '%?'");
}

static bool in_macro_body(const struct reader *reader)
{
	return reader->open.count && reader->open.items[reader->open.count - 1].is_macro_body;
}

static bool open_conditional(struct reader *reader, const struct token *token, bool is_macro_body)
{
	struct conditional conditional = {
		.span = token->span,
		.is_macro_body = is_macro_body,
		.was_active = reader->is_active,
	};

	if (reader->is_active && !is_macro_body) {
		if (!read_condition(reader, &conditional.holds))
			return false;
		reader->is_active = conditional.holds;
	}
	PUSH(reader->cx, reader->open, conditional);
	return true;
}

static bool continue_conditional(struct reader *reader, const struct token *token)
{
	struct conditional *innermost =
		reader->open.count ? &reader->open.items[reader->open.count - 1] : NULL;

	if (innermost && token->kind == TOKEN_PP_CLOSE) {
		reader->is_active = innermost->was_active;
		reader->open.count--;
	} else if (innermost && (innermost->is_macro_body || !innermost->was_active)) {
		return true;
	} else if (innermost && token->kind == TOKEN_PP_ELSE && !innermost->in_else) {
		reader->is_active = !innermost->holds;
		innermost->in_else = true;
	} else {
		reader->next--;
		return malformed(reader, arena_printf(reader->cx, "stray '%s'", token->text));
	}
	return true;
}

token_list resolve_conditionals(struct compilation *cx, token_list tokens, bool keep_macro_bodies)
{
	struct reader reader = { .cx = cx, .next = tokens.items, .is_active = true };
	token_list out = { 0 };
	bool ok = tokens.count, in_definition = false;

	reader.end = ok ? tokens.items + tokens.count : NULL;
	while (ok && reader.next < reader.end) {
		const struct token *token = reader.next++;
		bool is_kept = reader.is_active, verbatim = in_macro_body(&reader);

		if (token->kind == TOKEN_PP_OPEN) {
			ok = open_conditional(&reader, token, verbatim || in_definition);
			is_kept = is_kept && in_macro_body(&reader);
			in_definition = false;
		} else if (token->kind == TOKEN_PP_THEN || token->kind == TOKEN_PP_ELSE ||
			   token->kind == TOKEN_PP_CLOSE) {
			ok = continue_conditional(&reader, token);
			is_kept = is_kept && verbatim;
		} else if (token->kind == TOKEN_AT_NAME && streq(token->text, "@define")) {
			in_definition = keep_macro_bodies;
		}
		if (is_kept)
			add_token(&out, *token);
	}
	if (ok && reader.open.count) {
		diag_error(cx, reader.open.items[reader.open.count - 1].span, "this never ends");
		diag_hint(cx, "close it with %%)");
	}
	free(tokens.items);
	return out;
}
