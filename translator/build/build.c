// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a module in the cache, or has it built there. */
#include "translator/build/build.h"

#include "common/file.h"
#include "common/identity.h"
#include "common/module.h"
#include "translator/build/builder.h"
#include "translator/cache.h"
#include "translator/options.h"
#include "translator/paths.h"
#include "translator/process.h"

const char *in_folder(const struct builder *builder, const char *name)
{
	return arena_printf(builder->cx, "%s/%s", builder->folder, name);
}

static bool lay_out_folder(const struct builder *builder, const char *code)
{
	static const char runtime_unit[] = "#include \"runtime.c\"\n";
	AUTO_FREE char *runtime = data_path("runtime");

	if (replace_file(in_folder(builder, "script.c"), code, strlen(code)) &&
	    replace_file(in_folder(builder, "kernel.c"), runtime_unit, strlen(runtime_unit)) &&
	    !symlink(runtime, in_folder(builder, "runtime")) &&
	    !symlink("runtime/kernel/Kbuild", in_folder(builder, "Kbuild")))
		return true;
	report_error("cannot write in %s: %m", builder->folder);
	report_hint("make room there, or set TMPDIR to another folder");
	return false;
}

/* TAPLINE_KBUILD=1 asks for the reference build, which replays nothing. */
static bool compile(struct builder *builder, const char *code, struct module_file *module)
{
	bool ok;

	postpone_signals();
	builder->folder = make_scratch_folder(builder->cx);
	ok = builder->folder && lay_out_folder(builder, code);
	if (ok) {
		builder->has_kit = kit_unpack(builder);
		ok = (builder->has_kit && !getenv("TAPLINE_KBUILD") && kit_replay(builder)) ||
		     build_with_kbuild(builder);
	}
	ok = ok && module_file_init(module, in_folder(builder, TEMPLATE_NAME ".ko"));
	if (builder->folder && builder->cx->options->keep_build_folder)
		report_progress("keeping the build folder %s", builder->folder);
	else if (builder->folder)
		remove_tree(builder->folder);
	resume_signals();
	return ok;
}

static bool read_cached(struct compilation *cx, const char *entry, struct module_file *module)
{
	if (cx->options->keep_build_folder || !module_file_init(module, cache_path(cx, entry)))
		return false;
	/* Section headers come last, so this also finds a file that was cut short. */
	if (module_entry(module, ".modinfo", "name", NULL))
		return true;
	module_file_deinit(module);
	return false;
}

static bool name_module(struct module_file *module, const char *name)
{
	if (module_rename(module, name))
		return true;
	report_error("cannot name the module that kbuild made");
	report_hint(
		"this kernel lays modules out in a way that Tapline does not know; use another");
	return false;
}

static const char *leave_named_copy(struct compilation *cx, struct module_file *module)
{
	const char *path = arena_printf(cx, "%s.ko", cx->options->module_name);

	if (!name_module(module, cx->options->module_name))
		return NULL;
	if (replace_file(path, module->data, module->size))
		return path;
	report_error("cannot write %s in this folder: %m", path);
	report_hint("run in a folder that you can write");
	return NULL;
}

static bool add_to_cache(struct compilation *cx, const char *entry, const char *digest,
			 struct module_file *module)
{
	if (!name_module(module, arena_printf(cx, "tapline_%.12s", digest)))
		return false;
	if (cache_store(cx, entry, module->data, module->size))
		return true;
	report_cache_failure();
	return false;
}

const char *build_module(struct compilation *cx, const char *code)
{
	struct builder builder = { .cx = cx };
	struct module_file module = { 0 };
	const char *digest, *entry, *path = NULL;
	bool is_cached;

	if (!find_toolchain(&builder))
		return NULL;
	digest = arena_adopt(cx, digest_bytes(code, strlen(code)));
	entry = arena_printf(cx, "%s/modules/%s.ko", builder.kit, digest);
	is_cached = read_cached(cx, entry, &module);
	if (is_cached && cx->options->run.verbosity)
		report_progress("using the cached %s", cache_path(cx, entry));
	if (is_cached ||
	    (compile(&builder, code, &module) && add_to_cache(cx, entry, digest, &module)))
		path = cx->options->module_name ? leave_named_copy(cx, &module) :
						  cache_path(cx, entry);
	module_file_deinit(&module);
	return path;
}
