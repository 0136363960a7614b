// SPDX-License-Identifier: GPL-2.0-or-later
/* process.plt: a file's calls of functions by name, at the stubs that they go through. */
#include "common/code/stubs.h"
#include "translator/debuginfo/elf/pattern.h"
#include "translator/providers/user_sites.h"
#include "translator/syntax/printer.h"

static struct scope *stub_scope(struct compilation *cx, struct image *image, bool is_return)
{
	struct scope *scope = NEW(cx, struct scope);

	*scope = (struct scope){ .image = image,
				 .at_entry = is_return ? stub_scope(cx, image, false) : NULL,
				 .shortfall = {
					 "a stub has no debuginfo",
					 "use int_arg() and returnval(), or probe the function "
					 "in its library" } };
	scope_add_accessors(cx, scope, "$$name", &name_accessors);
	return scope;
}

static void add_stubs_in(struct resolution *resolution, const struct binary *binary, bool is_alone)
{
	struct compilation *cx = resolution->cx;
	const struct expr *named = find_component(resolution->point, "plt")->argument;
	bool is_return = find_component(resolution->point, "return");
	const struct code_file *code = image_code(cx, binary->image);
	struct scope *scope = stub_scope(cx, binary->image, is_return);
	struct suggestions near = { .wanted = named ? named->text : "*" };
	size_t count;
	const struct stub *stubs = arena_adopt(cx, find_stubs(code, &count));

	for (const struct stub *stub = stubs; stub < stubs + count; stub++) {
		struct exit_list exits = { 0 };
		struct site site = { .detail = stub->name,
				     .flags = TL_SITE_IN_CODE | TL_SITE_ENTRY |
					      (is_return ? TL_SITE_RETURN : 0),
				     .scope = scope };

		if (!wildcard_matches(near.wanted, stub->name)) {
			suggestions_offer(&near, stub->name);
			continue;
		}
		site.name =
			point_text(cx, point_with_text(cx, resolution->point, "plt", stub->name));
		if (!is_return || !find_exits(code, stub->range.start, &exits))
			add_user_site(resolution, binary, site, stub->range.start,
				      (struct tl_user_site){
					      .name = site_literal(resolution, stub->name) },
				      exits);
		else
			free(exits.items);
	}
	resolution_fails(
		resolution,
		arena_printf(cx, "%s calls no function %s through a stub", binary->image->name,
			     near.wanted),
		suggestions_hint(cx, &near,
				 "list the stubs with -l and .plt; code built with -fno-plt "
				 "has none, so probe the function in its library"));
}

static void resolve_stubs(struct resolution *resolution)
{
	resolve_binaries(resolution, add_stubs_in);
}

#define STUB_FORMS(start) start ".plt", start ".plt(S)", start ".plt.return", start ".plt(S).return"

const struct provider stub_provider = {
	.runtime_name = "tl_provider_user_code",
	.timing = RUNS_AT_HIT,
	.in_programs = ALWAYS_IN_PROGRAMS,
	.forms = (const char *const[]){ PROGRAM_FORMS(STUB_FORMS), NULL },
	.resolve = resolve_stubs,
};
