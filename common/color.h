/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Colours in messages, as SYSTEMTAP_COLORS chooses them. They are off until color_choose(). */
#ifndef TAPLINE_COMMON_COLOR_H
#define TAPLINE_COMMON_COLOR_H

#include "common/base.h"

enum color {
	COLOR_ERROR,
	COLOR_WARNING,
	COLOR_SOURCE,
	COLOR_CARET,
	COLOR_TOKEN,
	COLOR_NONE,
};

/* @when is always, never or auto. */
void color_choose(const char *when);

/* What to write before and after text of a colour. */
const char *color_on(enum color color);
const char *color_off(enum color color);

#endif
