// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * From a pattern to steps, by recursive descent. Forks are relative, so the steps of a part can be
 * copied anywhere, and there is no tree.
 */
#include <ctype.h>
#include <limits.h>

#include "translator/base/bounds.h"
#include "translator/base/diagnostic.h"
#include "translator/regex/regex.h"

#define MOST_STEPS 4096
#define MOST_GROUPS 64
#define STEPS_PER_COPY 4 /* of elaboration, for each of ours that is copied */
#define UNBOUNDED (-1)

typedef VECTOR(struct tl_regex_step) step_list;

struct parser {
	struct compilation *cx;
	struct span span;
	const char *next;
	VECTOR(struct tl_byte_set) sets;
	int group_count;
	struct problem problem; /* the first */
};

static step_list parse_choices(struct parser *parser, bool is_nested);

static void fail(struct parser *parser, const char *message, const char *hint)
{
	if (!parser->problem.message)
		parser->problem = (struct problem){ message, hint };
	parser->next = "";
}

static bool accept(struct parser *parser, char wanted)
{
	bool found = *parser->next == wanted;

	parser->next += found;
	return found;
}

static void add_step(struct parser *parser, step_list *steps, struct tl_regex_step step)
{
	if (steps->count < MOST_STEPS && parser->sets.count < MOST_STEPS)
		PUSH(parser->cx, *steps, step);
	else
		fail(parser, "is too large", "use smaller counts in {}, or split it into several");
}

static void add_steps(struct parser *parser, step_list *steps, step_list more)
{
	if (!spend_steps(parser->cx, STEPS_PER_COPY * more.count + 1, parser->span))
		fail(parser, "takes too long to compile", "use smaller counts in {}");
	for (size_t i = 0; i < more.count && !parser->problem.message; i++)
		add_step(parser, steps, more.items[i]);
}

static void add_fork(struct parser *parser, step_list *steps, int preferred, int other)
{
	add_step(parser, steps,
		 (struct tl_regex_step){ TL_REGEX_FORK, (s16)preferred, (s16)other });
}

static void add_range(struct tl_byte_set *set, unsigned int first, unsigned int last)
{
	for (unsigned int byte = first; byte <= last; byte++)
		set->words[byte / 64] |= 1ULL << byte % 64;
}

/* No set holds the NUL that ends a string. */
static void add_set(struct parser *parser, step_list *steps, struct tl_byte_set set)
{
	size_t number = 0;

	set.words[0] &= ~1ULL;
	while (number < parser->sets.count &&
	       memcmp(&parser->sets.items[number], &set, sizeof(set)) != 0)
		number++;
	if (number == parser->sets.count)
		PUSH(parser->cx, parser->sets, set);
	add_step(parser, steps,
		 (struct tl_regex_step){ .op = TL_REGEX_BYTE, .first = (s16)number });
}

/* As in SystemTap, a backslash only makes the next byte plain, even in brackets. */
static unsigned char parse_byte(struct parser *parser)
{
	bool is_escaped = accept(parser, '\\');
	char byte = *parser->next;

	if (!byte) {
		fail(parser, is_escaped ? "ends in a backslash" : "has a [ that is never closed",
		     is_escaped ? "a plain backslash is \\\\\\\\ in a script's string" :
				  "close it with ], or write \\\\[ for a plain one");
		return 0;
	}
	if (is_escaped && strchr("bBdDsSwW123456789", byte)) {
		diag_warning(parser->cx, parser->span, "\\%c matches only a plain '%c' here", byte,
			     byte);
		diag_hint(parser->cx, "patterns are POSIX's: use classes such as [[:digit:]], "
				      "[[:space:]] and [[:alnum:]_]");
	}
	return (unsigned char)*parser->next++;
}

static void parse_class(struct parser *parser, struct tl_byte_set *set)
{
	static const struct {
		const char *name;
		int (*has)(int byte);
	} classes[] = {
		{ "[:alnum:]", isalnum }, { "[:alpha:]", isalpha }, { "[:blank:]", isblank },
		{ "[:cntrl:]", iscntrl }, { "[:digit:]", isdigit }, { "[:graph:]", isgraph },
		{ "[:lower:]", islower }, { "[:print:]", isprint }, { "[:punct:]", ispunct },
		{ "[:space:]", isspace }, { "[:upper:]", isupper }, { "[:xdigit:]", isxdigit },
	};

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		if (!starts_with(parser->next, classes[i].name))
			continue;
		for (unsigned int byte = 0; byte <= SCHAR_MAX; byte++) {
			if (classes[i].has((int)byte))
				add_range(set, byte, byte);
		}
		parser->next += strlen(classes[i].name);
		return;
	}
	fail(parser, "names a class that does not exist",
	     "use one such as [:alpha:], [:digit:], [:space:] or [:xdigit:]");
}

static void parse_range(struct parser *parser, struct tl_byte_set *set)
{
	unsigned char first = parse_byte(parser), last = first;

	if (parser->next[0] == '-' && parser->next[1] != ']') {
		parser->next++;
		last = parse_byte(parser);
	}
	if (last < first)
		fail(parser, "has a range that runs backwards", "put its lower end first");
	add_range(set, first, last);
}

/* After the [. A ] that comes first is a member. */
static struct tl_byte_set parse_brackets(struct parser *parser)
{
	bool is_negated = accept(parser, '^');
	struct tl_byte_set set = { 0 };

	do
		(starts_with(parser->next, "[:") ? parse_class : parse_range)(parser, &set);
	while (!parser->problem.message && !accept(parser, ']'));
	for (size_t i = 0; is_negated && i < ARRAY_SIZE(set.words); i++)
		set.words[i] = ~set.words[i];
	return set;
}

static step_list parse_group(struct parser *parser, bool is_nested)
{
	s16 mark = (s16)(2 * parser->group_count++);
	step_list steps = { 0 };

	if (parser->group_count > MOST_GROUPS)
		fail(parser, "has too many groups", "use fewer than 64 pairs of parentheses");
	add_step(parser, &steps, (struct tl_regex_step){ .op = TL_REGEX_MARK, .first = mark });
	add_steps(parser, &steps, parse_choices(parser, is_nested));
	add_step(parser, &steps,
		 (struct tl_regex_step){ .op = TL_REGEX_MARK, .first = (s16)(mark + 1) });
	if (is_nested && !accept(parser, ')'))
		fail(parser, "has a ( that is never closed",
		     "close it with ), or write \\\\( for a plain one");
	return steps;
}

static bool at_repetition(const struct parser *parser)
{
	return *parser->next && strchr("*+?{", *parser->next);
}

static step_list parse_atom(struct parser *parser)
{
	struct tl_byte_set set = { 0 };
	step_list steps = { 0 };

	if (accept(parser, '('))
		return parse_group(parser, true);
	if (accept(parser, '[')) {
		set = parse_brackets(parser);
	} else if (accept(parser, '.')) {
		add_range(&set, 0, UCHAR_MAX);
	} else {
		unsigned char byte = parse_byte(parser);

		add_range(&set, byte, byte);
	}
	add_set(parser, &steps, set);
	return steps;
}

static int parse_count(struct parser *parser, int otherwise)
{
	unsigned long count;
	char *end;

	if (!isdigit((unsigned char)*parser->next))
		return otherwise;
	count = strtoul(parser->next, &end, 10);
	parser->next = end;
	return (int)MIN(count, MOST_STEPS + 1);
}

static step_list repeat(struct parser *parser, step_list part, int least, int most)
{
	int length = (int)part.count;
	step_list steps = { 0 };

	for (int i = 0; i < least; i++)
		add_steps(parser, &steps, part);
	for (int left = most == UNBOUNDED ? !least : most - least; left > 0; left--) {
		add_fork(parser, &steps, 1, left * (length + 1) + (most == UNBOUNDED));
		add_steps(parser, &steps, part);
	}
	if (most == UNBOUNDED)
		add_fork(parser, &steps, -length, 1);
	return steps;
}

static step_list parse_repetition(struct parser *parser, step_list part)
{
	char sign = *parser->next++;
	int least, most;

	if (sign != '{')
		return repeat(parser, part, sign == '+', sign == '?' ? 1 : UNBOUNDED);
	least = parse_count(parser, UNBOUNDED);
	most = accept(parser, ',') ? parse_count(parser, UNBOUNDED) : least;
	if (!accept(parser, '}') || least == UNBOUNDED || (most != UNBOUNDED && most < least))
		fail(parser, "has a { that does not start a count",
		     "write {N}, {N,} or {LEAST,MOST}, or \\\\{ for a plain one");
	return repeat(parser, part, least, most);
}

static step_list parse_sequence(struct parser *parser, bool is_nested)
{
	step_list steps = { 0 };

	while (*parser->next && *parser->next != '|' && !(is_nested && *parser->next == ')')) {
		if (accept(parser, '^')) {
			add_step(parser, &steps, (struct tl_regex_step){ .op = TL_REGEX_AT_START });
		} else if (accept(parser, '$')) {
			add_step(parser, &steps, (struct tl_regex_step){ .op = TL_REGEX_AT_END });
		} else if (at_repetition(parser)) {
			fail(parser,
			     arena_printf(parser->cx, "has a %c with nothing to repeat",
					  *parser->next),
			     "any text is .* in a pattern; a backslash, written \\\\, makes a sign "
			     "plain");
		} else {
			step_list part = parse_atom(parser);

			while (at_repetition(parser))
				part = parse_repetition(parser, part);
			add_steps(parser, &steps, part);
		}
	}
	return steps;
}

static step_list parse_choices(struct parser *parser, bool is_nested)
{
	VECTOR(size_t) exits = { 0 };
	step_list steps = { 0 }, choice = parse_sequence(parser, is_nested);

	while (accept(parser, '|')) {
		add_fork(parser, &steps, 1, (int)choice.count + 2);
		add_steps(parser, &steps, choice);
		PUSH(parser->cx, exits, steps.count);
		add_fork(parser, &steps, 0, 0);
		choice = parse_sequence(parser, is_nested);
	}
	add_steps(parser, &steps, choice);
	FOR_EACH(at, exits) {
		if (at < steps.count)
			steps.items[at].first = steps.items[at].second = (s16)(steps.count - at);
	}
	return steps;
}

struct regex *regex_compile(struct compilation *cx, const struct expr *pattern)
{
	struct parser parser = { .cx = cx, .span = pattern->span, .next = pattern->text };
	step_list steps = parse_group(&parser, false);
	struct regex *regex = NEW(cx, struct regex);

	add_step(&parser, &steps, (struct tl_regex_step){ .op = TL_REGEX_MATCH });
	if (parser.problem.message) {
		diag_error(cx, pattern->span, "this regular expression %s", parser.problem.message);
		diag_hint(cx, "%s", parser.problem.hint);
		return NULL;
	}
	*regex = (struct regex){
		.pattern = pattern->text,
		.compiled = { steps.items, parser.sets.items, (u16)steps.count,
			      (u16)parser.group_count },
		.set_count = parser.sets.count,
	};
	spend_steps(cx, regex_determinize(cx, regex), pattern->span);
	return regex;
}
