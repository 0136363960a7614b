// SPDX-License-Identifier: GPL-2.0-or-later
/* @count and its relatives, and histograms. */
#include "runtime/kernel/maps/stat.h"
#include "translator/base/options.h"
#include "translator/sema/resolve/builtins.h"

static const char *const extractor_names[] = {
	[TL_EXTRACT_COUNT] = "@count", [TL_EXTRACT_SUM] = "@sum",
	[TL_EXTRACT_MIN] = "@min",     [TL_EXTRACT_MAX] = "@max",
	[TL_EXTRACT_AVG] = "@avg",     [TL_EXTRACT_VARIANCE] = "@variance",
};

#define LARGEST_VARIANCE_SHIFT 62

int find_extractor(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(extractor_names); i++) {
		if (streq(name, extractor_names[i]))
			return (int)i;
	}
	return -1;
}

bool is_statistic_operator(const char *name)
{
	return find_extractor(name) >= 0 || streq(name, "@hist_log") || streq(name, "@hist_linear");
}

void suggest_statistic_operators(struct suggestions *suggestions)
{
	for (size_t i = 0; i < ARRAY_SIZE(extractor_names); i++)
		suggestions_offer(suggestions, extractor_names[i]);
	suggestions_offer(suggestions, "@hist_log");
	suggestions_offer(suggestions, "@hist_linear");
}

/* A statistic, then @numbers literal numbers. */
static bool has_arguments(struct compilation *cx, const struct expr *expr, size_t numbers,
			  const char *usage)
{
	bool fits = expr->operands.count == numbers + 1 && operand(expr, 0)->kind == EXPR_VARIABLE;

	for (size_t i = 1; fits && i <= numbers; i++)
		fits = operand(expr, i)->kind == EXPR_NUMBER;
	if (fits && operand(expr, 0)->variable->global)
		return true;
	if (fits) {
		diag_error(cx, operand(expr, 0)->span, "a statistic must be a global");
		diag_hint(cx, "declare it outside any probe: global %s", operand(expr, 0)->text);
	} else {
		diag_error(cx, expr->span, "these are not the arguments of %s", expr->text);
		diag_hint(cx, "write %s(STATISTIC%s)%s", expr->text, usage,
			  numbers ? ", with literal numbers" : "");
	}
	return false;
}

static bool shape_linear(struct compilation *cx, const struct expr *expr,
			 struct tl_histogram *shape)
{
	int64_t low = operand(expr, 1)->number, high = operand(expr, 2)->number;
	int64_t step = operand(expr, 3)->number;
	uint64_t steps = step > 0 ? ((uint64_t)high - (uint64_t)low) / (uint64_t)step : 0;

	if (step <= 0 || high < low || steps > TL_MAX_BUCKETS - 3) {
		diag_error(cx, expr->span, "this histogram cannot be made");
		diag_hint(cx,
			  "LOW must not exceed HIGH, and a positive STEP must give at most %d "
			  "buckets",
			  TL_MAX_BUCKETS - 2);
		return false;
	}
	shape->low = low;
	shape->step = step;
	shape->buckets = (u32)steps + 3;
	return true;
}

static void resolve_histogram(struct compilation *cx, struct expr *expr, bool is_linear)
{
	struct tl_histogram shape = {
		.buckets = TL_LOG_BUCKETS,
		.width = (u16)cx->options->limits.histogram_width,
		.elision = (s16)cx->options->limits.histogram_elision,
	};
	struct variable *stat;

	expr->kind = EXPR_HISTOGRAM;
	if (!has_arguments(cx, expr, is_linear ? 3 : 0, is_linear ? ", LOW, HIGH, STEP" : "") ||
	    (is_linear && !shape_linear(cx, expr, &shape)))
		return;
	stat = operand(expr, 0)->variable;
	if (!stat->histogram_use) {
		stat->histogram_use = expr;
		stat->histogram = shape;
	} else if (memcmp(&shape, &stat->histogram, sizeof(shape)) != 0) {
		diag_error(cx, expr->span, "%s has a histogram of another shape", stat->name);
		diag_note(cx, stat->histogram_use->span, "this is the other one");
		diag_hint(cx, "add the values to a second statistic, for the second histogram");
	}
}

/* Our variance is exact, so the scaling that SystemTap's needs is only checked. */
static void resolve_variance(struct compilation *cx, const struct expr *expr)
{
	int64_t shift = expr->operands.count == 2 ? operand(expr, 1)->number : 0;
	struct variable *stat = operand(expr, 0)->variable;

	stat->has_squares = true;
	if (shift < 0 || shift > LARGEST_VARIANCE_SHIFT) {
		diag_error(cx, expr->span, "the shift of @variance must be from 0 to %d",
			   LARGEST_VARIANCE_SHIFT);
		diag_hint(cx, "leave it out: the result is exact without it");
	} else if (!stat->variance_use) {
		stat->variance_use = expr;
		stat->variance_shift = shift;
	} else if (shift != stat->variance_shift) {
		diag_error(cx, expr->span, "%s has a variance with another shift", stat->name);
		diag_note(cx, stat->variance_use->span, "this is the other one");
		diag_hint(cx, "leave both out: the result is exact without them");
	}
}

void resolve_statistic(struct compilation *cx, struct expr *expr)
{
	int extractor = find_extractor(expr->text);

	if (extractor < 0) {
		resolve_histogram(cx, expr, streq(expr->text, "@hist_linear"));
	} else {
		bool is_variance = extractor == TL_EXTRACT_VARIANCE;

		if (has_arguments(cx, expr, is_variance && expr->operands.count == 2, "") &&
		    is_variance)
			resolve_variance(cx, expr);
		expr->kind = EXPR_EXTRACT;
		expr->number = extractor;
	}
	if (expr->operands.count)
		expr->operands.count = 1;
}
