/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Splits a script into tokens. */

%option reentrant noyywrap nounput noinput nodefault never-interactive 8bit warn
%option noyyalloc noyyrealloc
%option extra-type="struct lexer *"

%top{
#include "translator/base/bounds.h"
#include "translator/syntax/literal.h"
#include "translator/syntax/parser.h"

struct lexer {
	struct compilation *cx;
	struct span span; /* of the last match */
	struct token token; /* the next, with what has come before it */
};
}

%{
#define YY_DECL static int next_token(yyscan_t yyscanner)
#define YY_USER_ACTION                                \
	yyextra->span.start = yyextra->span.end;      \
	yyextra->span.end += (uint32_t)yyleng;

static int token(struct lexer *lexer, int kind, enum operation op)
{
	struct span span = lexer->span;

	lexer->token.kind = kind;
	lexer->token.op = op;
	lexer->token.span = span;
	lexer->token.text = arena_copy(lexer->cx, span.source->text + span.start, span.end - span.start);
	return kind;
}

static int literal(struct lexer *lexer, int kind, void (*read)(struct compilation *, struct token *))
{
	token(lexer, kind, OP_NONE);
	read(lexer->cx, &lexer->token);
	return lexer->token.kind;
}

static int unclosed(struct lexer *lexer, const char *message, const char *hint)
{
	token(lexer, TOKEN_INVALID, OP_NONE);
	invalidate_token(&lexer->token, message, hint);
	return TOKEN_INVALID;
}

static bool is_doc_comment(struct span comment)
{
	return comment.source && starts_with(comment.source->text + comment.start, "/**");
}

/* A blank line parts a plain comment from what follows it. */
static void skip_space(struct lexer *lexer, const char *text)
{
	const char *newline = strchr(text, '\n');

	lexer->token.follows_space = true;
	lexer->token.starts_line |= newline || strchr(text, '\r');
	if (newline && strchr(newline + 1, '\n') && !is_doc_comment(lexer->token.comment))
		lexer->token.comment = (struct span){ 0 };
}

static void skip_comment(struct lexer *lexer)
{
	struct token *next = &lexer->token;

	next->follows_space = true;
	if (is_doc_comment(lexer->span) || (!next->comment.source && next->starts_line))
		next->comment = lexer->span;
	else if (next->comment.source && !is_doc_comment(next->comment))
		next->comment.end = lexer->span.end;
}

/* Split, because flex would take it for its own. */
#define CLOSE_EMBEDDED "close it with %" "}"

#define PLAIN(kind) return token(yyextra, kind, OP_NONE)
#define OPERATION(kind, op) return token(yyextra, kind, op)
%}

SPACE		[ \t\r\n\f\v]+
COMMENT_BODY	([^*]|"*"+[^*/])*
COMMENT		("#"|"//")[^\r\n]*|"/*"{COMMENT_BODY}"*"+"/"
EMBEDDED_BODY	([^%]|"%"+[^%}])*
NAME_PART	[A-Za-z0-9_$]
STRING_PART	[^"\\\n\0]|\\[^\r\0]|\\\r\n

%%

{SPACE}				skip_space(yyextra, yytext);
{COMMENT}			skip_comment(yyextra);
"/*"{COMMENT_BODY}"*"*		return unclosed(yyextra, "this comment never ends", "close it with */");

"%{"{EMBEDDED_BODY}"%"+"}"	return literal(yyextra, TOKEN_EMBEDDED, read_embedded);
"%{"{EMBEDDED_BODY}"%"*		return unclosed(yyextra, "this block never ends", CLOSE_EMBEDDED);

\"{STRING_PART}*\"		return literal(yyextra, TOKEN_STRING, read_string);
\"{STRING_PART}*		return literal(yyextra, TOKEN_INVALID, read_unclosed_string);
[0-9][0-9A-Za-z_]*		return literal(yyextra, TOKEN_NUMBER, read_number);

"break"				PLAIN(TOKEN_BREAK);
"catch"				PLAIN(TOKEN_CATCH);
"continue"			PLAIN(TOKEN_CONTINUE);
"delete"			PLAIN(TOKEN_DELETE);
"else"				PLAIN(TOKEN_ELSE);
"for"				PLAIN(TOKEN_FOR);
"foreach"			PLAIN(TOKEN_FOREACH);
"function"			PLAIN(TOKEN_FUNCTION);
"global"			PLAIN(TOKEN_GLOBAL);
"if"				PLAIN(TOKEN_IF);
"in"				PLAIN(TOKEN_IN);
"limit"				PLAIN(TOKEN_LIMIT);
"long"				PLAIN(TOKEN_LONG_TYPE);
"next"				PLAIN(TOKEN_NEXT);
"private"			PLAIN(TOKEN_PRIVATE);
"probe"				PLAIN(TOKEN_PROBE);
"return"			PLAIN(TOKEN_RETURN);
"string"			PLAIN(TOKEN_STRING_TYPE);
"try"				PLAIN(TOKEN_TRY);
"while"				PLAIN(TOKEN_WHILE);

[A-Za-z_]{NAME_PART}*		PLAIN(TOKEN_NAME);
[$@]([0-9]+|"#")		PLAIN(TOKEN_ARGUMENT);
"$"+				PLAIN(TOKEN_DOLLARS);
"$"+[A-Za-z_]{NAME_PART}*	PLAIN(TOKEN_CONTEXT_VARIABLE);
"@"[A-Za-z_]{NAME_PART}*	PLAIN(TOKEN_AT_NAME);

"%("				PLAIN(TOKEN_PP_OPEN);
"%?"				PLAIN(TOKEN_PP_THEN);
"%:"				PLAIN(TOKEN_PP_ELSE);
"%)"				PLAIN(TOKEN_PP_CLOSE);

"+="				OPERATION(TOKEN_ADD_ASSIGN, OP_ADD);
"-="				OPERATION(TOKEN_ASSIGN, OP_SUBTRACT);
"*="				OPERATION(TOKEN_ASSIGN, OP_MULTIPLY);
"/="				OPERATION(TOKEN_ASSIGN, OP_DIVIDE);
"%="				OPERATION(TOKEN_ASSIGN, OP_REMAINDER);
"<<="				OPERATION(TOKEN_ASSIGN, OP_SHIFT_LEFT);
">>="				OPERATION(TOKEN_ASSIGN, OP_SHIFT_RIGHT);
"&="				OPERATION(TOKEN_ASSIGN, OP_BIT_AND);
"|="				OPERATION(TOKEN_ASSIGN, OP_BIT_OR);
"^="				OPERATION(TOKEN_ASSIGN, OP_BIT_XOR);
".="				OPERATION(TOKEN_ASSIGN, OP_CONCATENATE);
"<<<"				OPERATION(TOKEN_ASSIGN, OP_ACCUMULATE);
"=="				OPERATION(TOKEN_COMPARE, OP_EQUAL);
"!="				OPERATION(TOKEN_COMPARE, OP_NOT_EQUAL);
"<"				OPERATION(TOKEN_COMPARE, OP_LESS);
"<="				OPERATION(TOKEN_COMPARE, OP_LESS_EQUAL);
">"				OPERATION(TOKEN_COMPARE, OP_GREATER);
">="				OPERATION(TOKEN_COMPARE, OP_GREATER_EQUAL);
"=~"				OPERATION(TOKEN_MATCH, OP_MATCH);
"!~"				OPERATION(TOKEN_MATCH, OP_NOT_MATCH);
"<<"				OPERATION(TOKEN_SHIFT, OP_SHIFT_LEFT);
">>"				OPERATION(TOKEN_SHIFT, OP_SHIFT_RIGHT);
">>>"				OPERATION(TOKEN_SHIFT, OP_SHIFT_RIGHT_UNSIGNED);
"++"				OPERATION(TOKEN_INCREMENT, OP_ADD);
"--"				OPERATION(TOKEN_INCREMENT, OP_SUBTRACT);
"&&"				PLAIN(TOKEN_AND);
"||"				PLAIN(TOKEN_OR);
"->"				PLAIN(TOKEN_ARROW);
[-+*/%&|^.!~?:=,;(){}\[\]]	PLAIN(yytext[0]);

[\xc2-\xf4][\x80-\xbf]{1,3}|.	return literal(yyextra, TOKEN_INVALID, read_stray_character);

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
	return xmalloc(size);
}

void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner)
{
	return xrealloc(block, size);
}

token_list tokenize(struct compilation *cx, const struct source *source)
{
	struct lexer lexer = { .cx = cx, .span.source = source, .token.starts_line = true };
	token_list tokens = { 0 };
	yyscan_t scanner;

	yylex_init_extra(&lexer, &scanner);
	yy_scan_bytes(source->text, (int)source->length, scanner);
	while (tokens.count <= bound_of(BOUND_TOKENS) && next_token(scanner)) {
		add_token(&tokens, lexer.token);
		lexer.token = (struct token){
			.comment = lexer.token.kind == TOKEN_PRIVATE ? lexer.token.comment : (struct span){ 0 },
		};
	}
	yylex_destroy(scanner);
	return tokens;
}
