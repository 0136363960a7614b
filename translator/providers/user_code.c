// SPDX-License-Identifier: GPL-2.0-or-later
/* process.function and process.statement. */
#include "translator/providers/code.h"
#include "translator/providers/programs.h"

static void resolve_user_code(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	struct image *image = open_program(resolution);
	struct resolution named = *resolution;
	code_site_list found;

	if (!image)
		return;
	/* pp() gives the program's full path, however the script named it. */
	named.point =
		point_with_text(cx, resolution->point, "process", program_name(resolution, image));
	found = find_code_sites(&named, image, 0, true);
	resolution->problem = named.problem;
	FOR_EACH(code, found) {
		struct site site = code.site;
		uint64_t offset;

		if (!image_file_offset(image, code.place.address, true, &offset))
			continue;
		site.address = (int64_t)offset;
		site.object = program_number(resolution, image);
		PUSH(cx, resolution->sites, site);
	}
	if (found.count && !resolution->sites.count) {
		resolution->problem.message = arena_printf(cx, "%s does not hold the code of %s",
							   image->path,
							   found.items->place.function);
		resolution->problem.hint = "name the program itself and not its debug file, and "
					   "check that the linker kept the function";
	}
}

const struct provider user_code_provider = {
	.runtime_name = "tl_provider_user_code",
	.timing = RUNS_AT_HIT,
	.forms = (const char *const[]){ "process.function(S)", "process.function(S).call",
					"process.function(S).inline", "process.statement(S)",
					"process(S).function(S)", "process(S).function(S).call",
					"process(S).function(S).inline", "process(S).statement(S)",
					NULL },
	.resolve = resolve_user_code,
};
