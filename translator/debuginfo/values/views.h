/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Statements that leave no code still change variables, so several states can share one address.
 * gcc numbers them as views: the line table's rows at an address count from 0, and each range in a
 * location list starts and ends at a view.
 */
#ifndef TAPLINE_DEBUGINFO_VALUES_VIEWS_H
#define TAPLINE_DEBUGINFO_VALUES_VIEWS_H

#include "translator/debuginfo/values/location.h"

#define ADDRESS_DECIDES (-1)
#define NO_RANGE_IN_VIEW (-2) /* the variable has no value yet, or no longer */

/* Which of the ranges of @variable's location list holds as @point's line starts, from 0. */
ptrdiff_t range_in_view(const struct code_point *point, Dwarf_Die *variable);

#endif
