/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The grammar of stap(1). Semicolons are optional, so wherever a statement could end or go on, it
 * goes on: each rule marked %prec ENDS gives way to any token that can continue it.
 */

%require "3.6"
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {struct span}
%define parse.error custom
%define parse.lac full
%locations
%param {struct parser *parser}
%expect 0

%code requires {
#include "translator/syntax/token.h"

struct parser;
}

%code {
#include "translator/base/diagnostic.h"
#include "translator/syntax/actions.h"

/* Room for the deepest statements that are allowed, at nine symbols for each. */
#define YYMAXDEPTH 30000
#define YYLLOC_DEFAULT(result, parts, count) \
	((result) = (count) ? span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) : YYRHSLOC(parts, 0))

#define BINARY(op, span, left, right) make_expr(parser, EXPR_BINARY, op, span, left, right)
#define UNARY(op, span, value) make_expr(parser, EXPR_UNARY, op, span, value, NULL)
#define NAMED(kind, token, span) make_named(parser, kind, (token)->text, span)
#define STATEMENT(kind, span, expr, body) make_stmt(parser, kind, span, expr, body)

static int yylex(YYSTYPE *value, struct span *span, struct parser *parser)
{
	parser->last_token = parser_next_token(parser);
	value->TOKEN_NAME = parser->last_token;
	*span = parser->last_token->span;
	return parser->last_token->kind;
}

/* Syntax errors go to yyreport_syntax_error(), which leaves only a full stack. */
static void yyerror(const struct span *span, struct parser *parser, const char *message)
{
	parser->must_stop = true;
	diag_error(parser->cx, *span, "the script nests too deeply here");
	diag_hint(parser->cx, "move part of it into a function");
}
}

%token <const struct token *>
	NAME "a name" NUMBER "a number" STRING "a string" WORD "a probe point"
	CONTEXT_VARIABLE "a $variable" DOLLARS "'$'" AT_NAME "an @operator" EMBEDDED "embedded C"
	ASSIGN "an assignment" ADD_ASSIGN "'+='" COMPARE "a comparison" MATCH "'=~'"
	SHIFT "a shift" INCREMENT "'++'" AND "'&&'" OR "'||'" ARROW "'->'"
	BREAK "'break'" CATCH "'catch'" CONTINUE "'continue'" DELETE "'delete'" ELSE "'else'"
	FOR "'for'" FOREACH "'foreach'" FUNCTION "'function'" GLOBAL "'global'" IF "'if'" IN "'in'"
	LIMIT "'limit'" LONG_TYPE "'long'" NEXT "'next'" PRIVATE "'private'" PROBE "'probe'"
	RETURN "'return'" STRING_TYPE "'string'" TRY "'try'" WHILE "'while'"

/* These are gone before parsing, unless they are out of place. */
%token ARGUMENT PP_OPEN PP_THEN PP_ELSE PP_CLOSE INVALID

%nterm <struct expr *> expr optional_expr unary value primary literal string variable key
%nterm <struct expr *> operator condition limit priority size loop_source catch_variable collection
%nterm <expr_list> exprs arguments keys
%nterm <struct stmt *> statement simple_statement block statements
%nterm <struct foreach *> loop_header loop_variables loop_keys loop_key_list
%nterm <enum sort_direction> order optional_order
%nterm <point_list> points point chain link
%nterm <int> mark
%nterm <enum type> annotation
%nterm <parameter_list> parameters parameter_list
%nterm <struct function_decl *> signature
%nterm <const struct token *> member

%precedence ENDS
%precedence ELSE ';'
%right '=' ASSIGN ADD_ASSIGN
%right '?'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%precedence IN
%left COMPARE MATCH
%left SHIFT
%left '.'
%left '+' '-'
%left '*' '/' '%'
%precedence INCREMENT '!' '~' '(' '[' NAME NUMBER STRING CONTEXT_VARIABLE AT_NAME EMBEDDED

%%

file
	: %empty
	| file EMBEDDED
		{ PUSH(parser->cx, parser->file->embedded, NAMED(EXPR_EMBEDDED, $2, @2)); }
	| file probe
	| file global_keyword globals semicolon
	| file function
	| file private global_keyword globals semicolon { parser->is_private = false; }
	| file private globals semicolon { parser->is_private = false; }
	| file private function { parser->is_private = false; }
	;

semicolon: %empty | ';';

global_keyword: GLOBAL { parser->comment = $1->comment; };

private: PRIVATE { parser->is_private = true; parser->comment = $1->comment; };

globals: global | globals ',' global;

global
	: NAME { add_global(parser, $1); }
	| NAME '=' literal { add_global(parser, $1)->initial = $3; }
	| NAME size
		{
			struct global_decl *global = add_global(parser, $1);

			global->is_array = true;
			global->size = $2;
		}
	| NAME '%'
		{
			struct global_decl *global = add_global(parser, $1);

			global->is_array = global->wraps = true;
		}
	| NAME '%' size
		{
			struct global_decl *global = add_global(parser, $1);

			global->is_array = global->wraps = true;
			global->size = $3;
		}
	;

size: '[' NUMBER ']' { $$ = make_number(parser, (uint64_t)$2->number, @2); };

function
	: signature block { $1->body = $2; }
	| signature EMBEDDED { $1->embedded = NAMED(EXPR_EMBEDDED, $2, @2); }
	;

signature
	: FUNCTION NAME annotation '(' parameters ')' priority
		{
			$$ = NEW(parser->cx, struct function_decl);
			*$$ = (struct function_decl){
				$2->text, @2, $1->comment, parser->is_private, $3, $5, $7
			};
			PUSH(parser->cx, parser->file->functions, $$);
		}
	;

annotation
	: %empty { $$ = TYPE_UNKNOWN; }
	| ':' LONG_TYPE { $$ = TYPE_LONG; }
	| ':' STRING_TYPE { $$ = TYPE_STRING; }
	;

priority
	: %empty { $$ = NULL; }
	| ':' NUMBER { $$ = make_number(parser, (uint64_t)$2->number, @2); }
	;

parameters: %empty { $$ = (parameter_list){ 0 }; } | parameter_list | parameter_list ',';

parameter_list
	: NAME annotation
		{
			$$ = (parameter_list){ 0 };
			PUSH(parser->cx, $$, ((struct parameter){ $1->text, @1, $2 }));
		}
	| parameter_list ',' NAME annotation
		{
			$$ = $1;
			PUSH(parser->cx, $$, ((struct parameter){ $3->text, @3, $4 }));
		}
	;

probe
	: PROBE points block { add_probe(parser, $1, @2, (point_list){ 0 }, $2, $3, NULL); }
	| PROBE points '=' points block { add_probe(parser, $1, @2, $2, $4, $5, NULL); }
	| PROBE points '=' points block ',' block { add_probe(parser, $1, @2, $2, $4, $5, $7); }
	| PROBE points ADD_ASSIGN points block { add_probe(parser, $1, @2, $2, $4, NULL, $5); }
	;

points
	: point
	| points ',' point
		{
			$$ = $1;
			FOR_EACH(point, $3)
				PUSH(parser->cx, $$, point);
		}
	;

point: chain mark condition { $$ = qualify_points(parser, $1, $2, $3); };

mark: %empty { $$ = 0; } | '?' { $$ = '?'; } | '!' { $$ = '!'; };

condition: %empty { $$ = NULL; } | IF '(' expr ')' { $$ = $3; };

chain: link | chain '.' link { $$ = chain_points(parser, $1, $3, @$); };

link
	: WORD { $$ = make_point(parser, $1, NULL, @$); }
	| WORD '(' literal ')' { $$ = make_point(parser, $1, $3, @$); }
	| '{' points '}' { $$ = $2; }
	;

block: '{' statements '}' { $$ = $2; $$->span = @$; };

statements
	: %empty { $$ = STATEMENT(STMT_BLOCK, @$, NULL, NULL); }
	| statements statement
		{
			$$ = $1;
			if ($2->kind != STMT_BLOCK || $2->children.count)
				PUSH(parser->cx, $$->children, nest(parser, $$, $2));
		}
	| statements error
		{
			if (!skip_statement(parser))
				YYABORT;
			yyerrok;
			yyclearin;
		}
	;

statement
	: block
	| ';' { $$ = STATEMENT(STMT_BLOCK, @$, NULL, NULL); }
	| simple_statement %prec ENDS
	| simple_statement ';'
	| IF '(' expr ')' statement %prec ENDS { $$ = STATEMENT(STMT_IF, @1, $3, $5); }
	| IF '(' expr ')' statement ELSE statement
		{ $$ = STATEMENT(STMT_IF, @1, $3, $5); $$->otherwise = nest(parser, $$, $7); }
	| WHILE '(' expr ')' statement { $$ = STATEMENT(STMT_FOR, span_join(@1, @4), $3, $5); }
	| FOR '(' optional_expr ';' optional_expr ';' optional_expr ')' statement
		{
			$$ = STATEMENT(STMT_FOR, span_join(@1, @8), $5, $9);
			$$->initial = $3;
			$$->step = $7;
		}
	| FOREACH '(' loop_header limit ')' statement
		{
			$$ = STATEMENT(STMT_FOREACH, span_join(@1, @5), NULL, $6);
			$$->foreach = $3;
			$3->limit = $4;
		}
	| TRY block CATCH catch_variable block
		{ $$ = STATEMENT(STMT_TRY, @1, $4, $2); $$->otherwise = nest(parser, $$, $5); }
	;

simple_statement
	: expr %prec ENDS { $$ = STATEMENT(STMT_EXPR, @$, $1, NULL); }
	| BREAK { $$ = STATEMENT(STMT_BREAK, @$, NULL, NULL); }
	| CONTINUE { $$ = STATEMENT(STMT_CONTINUE, @$, NULL, NULL); }
	| NEXT { $$ = STATEMENT(STMT_NEXT, @$, NULL, NULL); }
	| RETURN %prec ENDS { $$ = STATEMENT(STMT_RETURN, @$, NULL, NULL); }
	| RETURN expr %prec ENDS { $$ = STATEMENT(STMT_RETURN, @$, $2, NULL); }
	| DELETE expr %prec ENDS { $$ = STATEMENT(STMT_DELETE, @$, $2, NULL); }
	;

catch_variable: %empty { $$ = NULL; } | '(' variable ')' { $$ = $2; };

loop_header
	: loop_variables IN loop_source optional_order
		{ $$ = $1; $$->array = $3; sort_loop(parser, $$, $4, @3); }
	| loop_variables IN loop_source AT_NAME order
		{
			$$ = $1;
			$$->array = $3;
			$$->sort_operator = $4->text;
			sort_loop(parser, $$, $5, @4);
		}
	;

loop_variables
	: loop_keys
	| NAME optional_order '=' loop_keys
		{ $$ = $4; $$->value = NAMED(EXPR_VARIABLE, $1, @1); sort_loop(parser, $$, $2, @1); }
	| NAME ADD_ASSIGN loop_keys
		{
			$$ = $3;
			$$->value = NAMED(EXPR_VARIABLE, $1, @1);
			sort_loop(parser, $$, SORT_ASCENDING, @1);
		}
	;

loop_keys
	: NAME optional_order { $$ = add_loop_key(parser, NULL, $1, $2); }
	| '[' loop_key_list ']' { $$ = $2; }
	;

loop_key_list
	: NAME optional_order { $$ = add_loop_key(parser, NULL, $1, $2); }
	| loop_key_list ',' NAME optional_order { $$ = add_loop_key(parser, $1, $3, $4); }
	;

loop_source
	: variable
	| variable '[' keys ']'
		{ $$ = add_operands(parser, make_expr(parser, EXPR_INDEX, OP_NONE, @$, $1, NULL), $3); }
	| operator
	;

order: '+' { $$ = SORT_ASCENDING; } | '-' { $$ = SORT_DESCENDING; };

optional_order: %empty { $$ = SORT_NONE; } | order;

limit: %empty { $$ = NULL; } | LIMIT expr { $$ = $2; };

optional_expr: %empty { $$ = NULL; } | expr;

expr
	: unary
	| expr '=' expr { $$ = make_assignment(parser, OP_NONE, @$, $1, $3); }
	| expr ASSIGN expr { $$ = make_assignment(parser, $2->op, @$, $1, $3); }
	| expr ADD_ASSIGN expr { $$ = make_assignment(parser, OP_ADD, @$, $1, $3); }
	| expr '?' expr ':' expr %prec '?'
		{ $$ = add_operand(parser, make_expr(parser, EXPR_TERNARY, OP_NONE, @$, $1, $3), $5); }
	| expr OR expr { $$ = BINARY(OP_OR, @$, $1, $3); }
	| expr AND expr { $$ = BINARY(OP_AND, @$, $1, $3); }
	| expr '|' expr { $$ = BINARY(OP_BIT_OR, @$, $1, $3); }
	| expr '^' expr { $$ = BINARY(OP_BIT_XOR, @$, $1, $3); }
	| expr '&' expr { $$ = BINARY(OP_BIT_AND, @$, $1, $3); }
	| expr IN collection { $$ = make_expr(parser, EXPR_MEMBERSHIP, OP_NONE, @$, $3, $1); }
	| '[' keys ']' IN collection
		{ $$ = add_operands(parser, make_expr(parser, EXPR_MEMBERSHIP, OP_NONE, @$, $5, NULL), $2); }
	| expr COMPARE expr { $$ = BINARY($2->op, @$, $1, $3); }
	| expr MATCH string { $$ = BINARY($2->op, @$, $1, $3); }
	| expr SHIFT expr { $$ = BINARY($2->op, @$, $1, $3); }
	| expr '.' expr { $$ = BINARY(OP_CONCATENATE, @$, $1, $3); }
	| expr '+' expr { $$ = BINARY(OP_ADD, @$, $1, $3); }
	| expr '-' expr { $$ = BINARY(OP_SUBTRACT, @$, $1, $3); }
	| expr '*' expr { $$ = BINARY(OP_MULTIPLY, @$, $1, $3); }
	| expr '/' expr { $$ = BINARY(OP_DIVIDE, @$, $1, $3); }
	| expr '%' expr { $$ = BINARY(OP_REMAINDER, @$, $1, $3); }
	;

unary
	: value %prec ENDS
	| value INCREMENT
		{ $$ = make_expr(parser, EXPR_INCREMENT, $2->op, @$, $1, NULL); $$->is_postfix = true; }
	| INCREMENT value %prec ENDS { $$ = make_expr(parser, EXPR_INCREMENT, $1->op, @$, $2, NULL); }
	| '&' value %prec ENDS { $$ = UNARY(OP_ADDRESS, @$, $2); }
	| '!' unary { $$ = UNARY(OP_NOT, @$, $2); }
	| '~' unary { $$ = UNARY(OP_COMPLEMENT, @$, $2); }
	| '+' unary { $$ = UNARY(OP_ADD, @$, $2); }
	| '-' unary
		{
			$$ = $2->kind == EXPR_NUMBER ? make_number(parser, -(uint64_t)$2->number, @$) :
						       UNARY(OP_SUBTRACT, @$, $2);
		}
	;

value
	: primary
	| value '[' keys ']'
		{ $$ = add_operands(parser, make_expr(parser, EXPR_INDEX, OP_NONE, @$, $1, NULL), $3); }
	| value ARROW member { $$ = add_operand(parser, NAMED(EXPR_MEMBER, $3, @$), $1); }
	| value DOLLARS { $$ = add_operand(parser, NAMED(EXPR_PRETTY, $2, @$), $1); }
	;

primary
	: NUMBER { $$ = make_number(parser, (uint64_t)$1->number, @$); }
	| string
	| NAME %prec ENDS { $$ = NAMED(EXPR_VARIABLE, $1, @$); }
	| NAME '(' arguments ')' { $$ = add_operands(parser, NAMED(EXPR_CALL, $1, @$), $3); }
	| CONTEXT_VARIABLE { $$ = NAMED(EXPR_ACCESS_PATH, $1, @$); }
	| EMBEDDED { $$ = NAMED(EXPR_EMBEDDED, $1, @$); }
	| operator
	| '(' expr ')' { $$ = $2; }
	;

operator
	: AT_NAME '(' arguments ')' { $$ = add_operands(parser, NAMED(EXPR_OPERATOR, $1, @$), $3); }
	| AT_NAME %prec ENDS { $$ = NAMED(EXPR_OPERATOR, $1, @$); }
	;

variable: NAME { $$ = NAMED(EXPR_VARIABLE, $1, @$); };

collection: variable | operator;

member
	: NAME | BREAK | CATCH | CONTINUE | DELETE | ELSE | FOR | FOREACH | FUNCTION | GLOBAL | IF
	| IN | LIMIT | LONG_TYPE | NEXT | PRIVATE | PROBE | RETURN | STRING_TYPE | TRY | WHILE
	;

literal
	: string
	| NUMBER { $$ = make_number(parser, (uint64_t)$1->number, @$); }
	| '-' NUMBER { $$ = make_number(parser, -(uint64_t)$2->number, @$); }
	;

string: STRING { $$ = NAMED(EXPR_STRING, $1, @$); };

arguments: %empty { $$ = (expr_list){ 0 }; } | exprs;

exprs
	: expr { $$ = (expr_list){ 0 }; PUSH(parser->cx, $$, $1); }
	| exprs ',' expr { $$ = $1; PUSH(parser->cx, $$, $3); }
	;

keys
	: key { $$ = (expr_list){ 0 }; PUSH(parser->cx, $$, $1); }
	| keys ',' key { $$ = $1; PUSH(parser->cx, $$, $3); }
	;

key: expr | '*' { $$ = expr_create(parser->cx, EXPR_WILDCARD, @$); };

%%

static bool is_among(yysymbol_kind_t symbol, const yysymbol_kind_t *symbols, int count)
{
	while (count--) {
		if (symbols[count] == symbol)
			return true;
	}
	return false;
}

static bool is_separator(yysymbol_kind_t symbol)
{
	const char *name = yysymbol_name(symbol);

	return name[0] == '\'' && strchr(")]},;:", name[1]);
}

/* Dozens of tokens can start a statement or follow a value, so they are named as a kind. */
static int yyreport_syntax_error(const yypcontext_t *context, struct parser *parser)
{
	yysymbol_kind_t symbols[YYNTOKENS];
	const char *expected[YYNTOKENS];
	int total = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
	size_t count = 0, kinds;

	if (is_among(YYSYMBOL_PROBE, symbols, total) && is_among(YYSYMBOL_YYEOF, symbols, total))
		expected[count++] = "'probe', 'global', 'function'";
	else if (is_among(YYSYMBOL_WHILE, symbols, total) && is_among(YYSYMBOL_NUMBER, symbols, total))
		expected[count++] = "a statement";
	else if (is_among(YYSYMBOL_CONTEXT_VARIABLE, symbols, total))
		expected[count++] = "an expression";
	else if (is_among(YYSYMBOL_OR, symbols, total))
		expected[count++] = "an operator";
	kinds = count;
	for (int i = 0; i < total; i++) {
		if (!kinds || is_separator(symbols[i]))
			expected[count++] = yysymbol_name(symbols[i]);
	}
	if (!count)
		expected[count++] = "something else";
	parser_report(parser, expected, count);
	return 0;
}
