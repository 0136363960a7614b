// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the colours of messages. */
#include "common/color.h"

#define DEFAULT_COLORS "error=01;31:warning=00;33:source=00;34:caret=01:token=01"

static char sequences[COLOR_NONE + 1][32];

static void color_enable(void)
{
	static const char *const keys[] = {
		[COLOR_ERROR] = "error", [COLOR_WARNING] = "warning", [COLOR_SOURCE] = "source",
		[COLOR_CARET] = "caret", [COLOR_TOKEN] = "token",
	};
	const char *chosen = getenv("SYSTEMTAP_COLORS");
	AUTO_FREE char *settings = xstrdup(chosen ? chosen : DEFAULT_COLORS);

	for (char *rest = settings; rest;) {
		char *value = strsep(&rest, ":");
		const char *key = strsep(&value, "=");

		if (!value || value[strspn(value, "0123456789;")]) {
			memset(sequences, 0, sizeof(sequences));
			return;
		}
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			if (streq(key, keys[i]))
				snprintf(sequences[i], sizeof(sequences[i]), "\033[%.28sm", value);
		}
	}
}

void color_choose(const char *when)
{
	const char *terminal = getenv("TERM");

	if (streq(when, "always") ||
	    (streq(when, "auto") && isatty(STDERR_FILENO) && terminal && !streq(terminal, "dumb")))
		color_enable();
}

const char *color_on(enum color color)
{
	return sequences[color];
}

const char *color_off(enum color color)
{
	return sequences[color][0] ? "\033[m" : "";
}
