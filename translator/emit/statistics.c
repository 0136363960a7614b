// SPDX-License-Identifier: GPL-2.0-or-later
/* Adding to statistics, and reading them. */
#include "runtime/kernel/maps/stat.h"
#include "translator/emit/emitter.h"

size_t first_bucket_cell(const struct variable *stat)
{
	return TL_STAT_CELLS + (stat->has_squares ? TL_SQUARES_CELLS : 0);
}

void emit_accumulation(struct emitter *emitter, const struct variable *stat, const char *cells,
		       const char *value)
{
	const struct tl_histogram *shape = &stat->histogram;

	emit_line(emitter, "tl_stat_add(%s, %s);", cells, value);
	if (stat->has_squares)
		emit_line(emitter, "tl_stat_add_square(%s, %s);", cells, value);
	if (shape->step)
		emit_line(emitter, "%s[%zu + tl_linear_bucket(%s, %s, %s, %u)]++;", cells,
			  first_bucket_cell(stat), value, c_number(emitter, shape->low),
			  c_number(emitter, shape->step), shape->buckets);
	else if (shape->buckets)
		emit_line(emitter, "%s[%zu + tl_log_bucket(%s)]++;", cells, first_bucket_cell(stat),
			  value);
}

struct value emit_extraction(struct emitter *emitter, const struct expr *expr)
{
	const char *cells = emit_cells(emitter, operand(expr, 0)), *result;

	if (expr->number == TL_EXTRACT_COUNT || expr->number == TL_EXTRACT_SUM)
		return (struct value){ .code = emit_temporary(
					       emitter, "s64", "tl_stat_total(%s, TL_STAT_%s)",
					       cells,
					       expr->number == TL_EXTRACT_SUM ? "SUM" : "COUNT") };
	result = emit_temporary(emitter, "s64", "tl_stat_extract(c, %s, %d /* %s */)", cells,
				(int)expr->number, expr->text);
	emit_check(emitter, expr->span);
	return (struct value){ .code = result };
}

const char *emit_histogram_counts(struct emitter *emitter, const struct expr *histogram)
{
	const struct expr *stat = operand(histogram, 0);
	const char *cells = emit_cells(emitter, stat);

	emit_line(emitter, "tl_stat_require(c, %s);", cells);
	emit_check(emitter, histogram->span);
	return arena_printf(emitter->cx, "%s + %zu", cells, first_bucket_cell(stat->variable));
}

/* The index comes first: evaluating it could delete the row. */
struct value emit_bucket(struct emitter *emitter, const struct expr *expr)
{
	const struct expr *histogram = operand(expr, 0);
	const char *index = emit_expr(emitter, operand(expr, 1)).code;
	const char *result = emit_temporary(emitter, "s64", "tl_bucket_count(c, %s, %u, %s)",
					    emit_histogram_counts(emitter, histogram),
					    operand(histogram, 0)->variable->histogram.buckets,
					    index);

	emit_check(emitter, expr->span);
	return (struct value){ .code = result };
}
