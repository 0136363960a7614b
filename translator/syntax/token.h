/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A file becomes a list of tokens, which three steps rewrite before the parser sees it: script
 * arguments, then macros, then conditionals.
 */
#ifndef TAPLINE_SYNTAX_TOKEN_H
#define TAPLINE_SYNTAX_TOKEN_H

#include "translator/syntax/tree.h"

struct token {
	int kind; /* a character, or an enum yytokentype */
	struct span span;
	bool follows_space, starts_line;
	struct span comment; /* the one that documents what starts here; may be empty */
	const char *text; /* as spelt; a string's value; the message of a TOKEN_INVALID */
	const char *hint; /* for a TOKEN_INVALID */
	int64_t number;
	enum operation op;
};

/* From malloc(): tokens take more room than the tree, and are of no use after it is made. */
typedef struct {
	struct token *items;
	size_t count;
} token_list;

static inline void add_token(token_list *tokens, struct token token)
{
	APPEND(tokens->items, tokens->count, token);
}

/*
 * Text that is no token becomes TOKEN_INVALID, which is an error only if it reaches the parser.
 * This stops one token past BOUND_TOKENS, for the next step to report.
 */
token_list tokenize(struct compilation *cx, const struct source *source);

/* Frees @tokens. Reports a result that is too large, and then gives none. */
token_list substitute_arguments(struct compilation *cx, token_list tokens);

struct token_range {
	const struct token *next, *end;
};

struct macro {
	const char *name;
	struct span span, comment;
	string_list parameters;
	struct token_range body;
};

/* The macros of one file, and behind them those of the .stpm libraries. */
struct macro_scope {
	struct dictionary macros;
	VECTOR(struct macro *) in_order;
	const struct macro_scope *outer;
	/* The operators lie behind the outermost scope, where a macro can hide one. May be NULL. */
	bool (*is_operator)(const char *name);
};

/* Unless @scope has one of that name already. */
void add_macro(struct compilation *cx, struct macro_scope *scope, struct macro *macro);

/*
 * These report their errors, and then return what they have. expand_macros() leaves @tokens to the
 * caller, since the macros that it adds to @scope point there. resolve_conditionals() frees them.
 */
token_list expand_macros(struct compilation *cx, token_list tokens, struct macro_scope *scope);
token_list resolve_conditionals(struct compilation *cx, token_list tokens, bool keep_macro_bodies);

void report_invalid_token(struct compilation *cx, const struct token *token);

#endif
