/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parser's state, and what the grammar's actions call to build the tree. */
#ifndef TAPLINE_SYNTAX_ACTIONS_H
#define TAPLINE_SYNTAX_ACTIONS_H

#include "translator/base/bounds.h"
#include "translator/syntax/token.h"

struct parser {
	struct compilation *cx;
	struct script_file *file;
	token_list tokens;
	size_t next;
	struct token end_token;
	const struct token *last_token;

	bool in_probe_header;
	bool expects_word;
	int parentheses;
	bool is_private; /* of the declaration being read */
	struct span comment; /* of the globals being read */

	size_t trouble; /* the token from which to look for a place to go on */
	unsigned int syntax_errors, recoveries;
	bool is_quiet, must_stop;

	size_t braced_points;
	bool is_too_large; /* so the rest of the file is not read */
};

/* In parse.c. */
const struct token *parser_next_token(struct parser *parser);
void parser_report(struct parser *parser, const char *const *expected, size_t count);
bool parser_allows(struct parser *parser, enum bound bound, size_t amount, struct span span);

/* In recovery.c. After an error, these move to where parsing can go on, or return false. */
bool skip_statement(struct parser *parser);
bool skip_declaration(struct parser *parser, size_t start);

/* Any operand may be NULL, which ends the list. */
struct expr *make_expr(struct parser *parser, enum expr_kind kind, enum operation op,
		       struct span span, struct expr *first, struct expr *second);
struct expr *make_assignment(struct parser *parser, enum operation op, struct span span,
			     struct expr *target, struct expr *value);
struct expr *make_named(struct parser *parser, enum expr_kind kind, const char *text,
			struct span span);
struct expr *make_number(struct parser *parser, uint64_t value, struct span span);
struct expr *add_operand(struct parser *parser, struct expr *expr, struct expr *operand);
struct expr *add_operands(struct parser *parser, struct expr *expr, expr_list operands);

struct stmt *make_stmt(struct parser *parser, enum stmt_kind kind, struct span span,
		       struct expr *expr, struct stmt *body);
/* Returns @inner, for the caller to put in @outer. */
struct stmt *nest(struct parser *parser, struct stmt *outer, struct stmt *inner);

/* Adds a key to @loop, which it creates if it is NULL. */
struct foreach *add_loop_key(struct parser *parser, struct foreach *loop, const struct token *name,
			     enum sort_direction direction);

/* Sorts by the key to be added next, or by value if there is no other. */
void sort_loop(struct parser *parser, struct foreach *loop, enum sort_direction direction,
	       struct span span);

point_list make_point(struct parser *parser, const struct token *word, const struct expr *argument,
		      struct span span);

/* Each of @heads followed by each of @tails, as braces ask. */
point_list chain_points(struct parser *parser, point_list heads, point_list tails,
			struct span span);

/* @mark is '?', '!' or 0. */
point_list qualify_points(struct parser *parser, point_list points, int mark,
			  struct expr *condition);

void add_probe(struct parser *parser, const struct token *keyword, struct span span,
	       point_list names, point_list points, struct stmt *body, struct stmt *epilogue);
struct global_decl *add_global(struct parser *parser, const struct token *name);

#endif
