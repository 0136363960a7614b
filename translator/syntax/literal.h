/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values of number and string literals, and the naming of what is not a token at all. */
#ifndef TAPLINE_SYNTAX_LITERAL_H
#define TAPLINE_SYNTAX_LITERAL_H

#include "translator/base/diagnostic.h"
#include "translator/syntax/token.h"

/* Each takes a token whose text is as spelt, and may make it a TOKEN_INVALID. */
void read_number(struct compilation *cx, struct token *token);
void read_embedded(struct compilation *cx, struct token *token);
void read_string(struct compilation *cx, struct token *token);
void read_unclosed_string(struct compilation *cx, struct token *token);
void read_stray_character(struct compilation *cx, struct token *token);

/* Whether @text starts with a typographic character. @kind gets its name. */
bool find_pasted_character(const char *text, struct problem *kind);

void invalidate_token(struct token *token, const char *message, const char *hint);

/* Writes @text as a string literal. */
void print_quoted(FILE *out, const char *text);

#endif
