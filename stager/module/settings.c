// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses NAME=VALUE words into the settings that TL_IOCTL_START takes. */
#include "stager/module/settings.h"

#include <errno.h>

/* As in a script, a number above the highest wraps round. */
static bool read_number(const char *text, s64 *number)
{
	char *end;

	errno = 0;
	*number = (s64)strtoull(text, &end, 0);
	return end != text && !*end && !errno;
}

/* Returns the position of the global's TL_INFO_GLOBAL entry, or else the number of entries. */
static u32 find_global(const struct info_list *globals, const char *name)
{
	u32 i = 0;

	while (i < globals->count && !streq(globals->items[i] + (globals->items[i][0] != 0), name))
		i++;
	return i;
}

static bool read_setting(struct tl_setting *setting, char kind, const char *name, const char *value)
{
	if (kind == TL_GLOBAL_STRING) {
		setting->value = (s64)(uintptr_t)value;
		return true;
	}
	if (kind != TL_GLOBAL_NUMBER) {
		report_error("%s is an array or a statistic, so it cannot be set", name);
		report_hint("set a plain global, and copy it in a begin probe");
	} else if (!read_number(value, &setting->value)) {
		report_error("the global %s holds a number, and '%s' is not one", name, value);
		report_hint("write it as 42, 0x2a or 052");
	} else {
		return true;
	}
	return false;
}

static bool add_setting(struct settings *settings, const struct module_info *info, const char *name,
			const char *value, bool warns)
{
	struct tl_setting setting = { .global = find_global(&info->globals, name) };

	if (setting.global == info->globals.count) {
		if (warns)
			report_warning("%s=%s has no effect: the script uses no global called %s",
				       name, value, name);
		return true;
	}
	if (!read_setting(&setting, info->globals.items[setting.global][0], name, value))
		return false;
	APPEND(settings->items, settings->count, setting);
	return true;
}

bool settings_init(struct settings *settings, const struct run_options *options,
		   const struct module_info *info)
{
	bool ok = true;

	*settings = (struct settings){ 0 };
	if (options->remote) {
		const char *uri = strchr(options->remote, ':') + 1;
		AUTO_FREE char *id = xstrndup(options->remote, (size_t)(uri - 1 - options->remote));

		ok = add_setting(settings, info, TL_REMOTE_ID_GLOBAL, id, false) &&
		     add_setting(settings, info, TL_REMOTE_URI_GLOBAL, uri, false);
	}
	for (char *const *word = options->globals; word && *word; word++) {
		const char *value = strchr(*word, '=') + 1;
		AUTO_FREE char *name = xstrndup(*word, (size_t)(value - 1 - *word));

		ok &= add_setting(settings, info, name, value, !options->no_warnings);
	}
	return ok;
}

void settings_deinit(struct settings *settings)
{
	free(settings->items);
}
