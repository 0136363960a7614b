// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * kernel.syscall, which the syscall aliases stand for. A call has a site for each way to make it.
 */
#include "translator/debuginfo/elf/pattern.h"
#include "translator/kernel/kernel.h"
#include "translator/providers/provider.h"
#include "translator/syntax/primitive.h"
#include "translator/syntax/printer.h"
#include "translator/syscalls/syscalls.h"

#define NO_WORD TL_SYSCALL_RESULT

struct syscall_scope {
	struct scope scope;
	const struct syscall *call;
};

static void fill_entry_scope(struct compilation *cx, struct scope *scope)
{
	member_list parameters =
		syscall_parameters(cx, ((struct syscall_scope *)scope)->call, &scope->shortfall);
	uint64_t slot = 0;

	/* The upper half of a position is already in the slot of the lower. */
	FOR_EACH(parameter, parameters) {
		if (!streq(parameter.name, "pos_h"))
			scope_add_argument(cx, scope, parameter.name, ROLE_PARAMETER,
					   parameter.type, (unsigned int)slot++, ARGUMENT_WRITABLE);
	}
}

static struct scope *scope_of_call(struct compilation *cx, const struct syscall *call,
				   bool is_return)
{
	struct syscall_scope *entry = NEW(cx, struct syscall_scope);
	struct scope *scope = is_return ? NEW(cx, struct scope) : &entry->scope;

	*entry = (struct syscall_scope){ { .fill = fill_entry_scope }, call };
	if (is_return) {
		scope->at_entry = &entry->scope;
		scope_add_argument(cx, scope, "return", ROLE_RESULT,
				   ctype_integer(cx, "long int", sizeof(int64_t), true),
				   TL_SYSCALL_RESULT, ARGUMENT_WRITABLE);
	}
	return scope;
}

/* See TL_SYSCALL_SOURCES. */
static int64_t sources_of(const struct syscall_signature *signature,
			  const struct syscall_entry *entry)
{
	bool is_narrow = entry->abi != TL_ABI_64;
	uint64_t sources = 0, word = 0;

	for (size_t slot = 0; slot < TL_SYSCALL_RESULT; slot++) {
		enum tl_kind kind = slot < signature->arguments.count ?
					    signature->arguments.items[slot].kind :
					    0;
		bool is_pair = is_narrow && (kind == TL_KIND_OFFSET || kind == TL_KIND_POSITION ||
					     kind == TL_KIND_FANOTIFY_EVENTS);

		/* A 32-bit clone has the thread's storage before the child's id. */
		word += is_narrow && slot == 3 && streq(entry->name, "clone");
		sources |= (word < NO_WORD ? word | (is_pair ? TL_SOURCE_IS_PAIR : 0) : NO_WORD)
			   << 8 * slot;
		word += 1 + (is_pair || kind == TL_KIND_POSITION);
	}
	return (int64_t)sources;
}

static int64_t kinds_of(const struct syscall_signature *signature)
{
	uint64_t kinds = (uint64_t)signature->result << 8 * TL_SYSCALL_RESULT;

	FOR_EACH(argument, signature->arguments)
		kinds |= (uint64_t)argument.kind << 8 * argument_index;
	return (int64_t)kinds;
}

static void add_call(struct resolution *resolution, struct syscall *call)
{
	struct compilation *cx = resolution->cx;
	bool is_return = find_component(resolution->point, "return");
	const struct syscall_signature *signature = syscall_signature(cx, call);
	const char *name = point_text_with(cx, resolution->point, "syscall", call->name);
	struct scope *scope = scope_of_call(cx, call, is_return);

	FOR_EACH(entry, call->entries) {
		struct site site = {
			.name = name,
			.detail = arena_printf(cx, "__%s_%s",
					       entry.abi == TL_ABI_64 ? "x64" : "ia32",
					       entry.function ? entry.function : "sys_ni_syscall"),
			.address = entry.number,
			.object = entry.abi,
			.flags = TL_SITE_SYSCALL | TL_SITE_IN_CODE |
				 (is_return ? TL_SITE_RETURN : 0),
			.scope = scope,
		};

		add_text_trait(cx, &site, call->name);
		add_text_trait(cx, &site, entry.name);
		add_trait(cx, &site, kinds_of(signature));
		add_trait(cx, &site, sources_of(signature, &entry));
		add_trait(cx, &site, entry.abi == TL_ABI_32 && ends_with(entry.name, "time64"));
		add_trait(cx, &site,
			  !streq(call->name, "exit") && !streq(call->name, "exit_group"));
		for (size_t i = 0; entry.number < 0 && i < TL_SYSCALL_NUMBERS / 64; i++)
			add_trait(cx, &site, (int64_t)syscall_catalog(cx)->known[entry.abi][i]);
		PUSH(cx, resolution->sites, site);
	}
}

static void resolve_syscall(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	const char *pattern = find_component(resolution->point, "syscall")->argument->text;
	const struct syscall_catalog *catalog = syscall_catalog(cx);
	struct syscall *named = dictionary_get(&catalog->by_name, pattern);
	struct suggestions near = { .wanted = pattern };

	if (named) {
		add_call(resolution, named);
		return;
	}
	FOR_EACH(call, catalog->calls) {
		if (wildcard_matches(pattern, call->name))
			add_call(resolution, call);
		else
			suggestions_offer(&near, call->name);
	}
	resolution->problem = (struct problem){
		arena_printf(cx, "the headers in %s list no system call %s",
			     cx->kernel->build_folder, pattern),
		suggestions_hint(cx, &near, "check that the kernel's headers are installed"),
	};
}

#define READS (PRIMITIVE_USES_CONTEXT | PRIMITIVE_USES_REGISTERS)
#define DECODES READS, TL_NEED_SYSCALL_DECODING

const struct provider syscall_provider = {
	.runtime_name = "tl_provider_syscall",
	.timing = RUNS_AT_HIT,
	.primitives = (const struct primitive[]){ { "syscall_name", "l", TYPE_STRING },
						  { "syscall_value", "ll", TYPE_LONG, READS },
						  { "syscall_text", "l", TYPE_STRING, DECODES },
						  { "syscall_arguments", "", TYPE_STRING, DECODES },
						  { "syscall_string", "l", TYPE_STRING, DECODES },
						  { "syscall_address", "ll", TYPE_STRING, DECODES },
						  { "syscall_long_at", "ll", TYPE_LONG, DECODES },
						  { NULL } },
	.forms = (const char *const[]){ "kernel.syscall(S)", "kernel.syscall(S).call",
					"kernel.syscall(S).return",
					"kernel.syscall(S).return.maxactive(N)", NULL },
	.resolve = resolve_syscall,
};
