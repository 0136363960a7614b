// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/sema/program/primitives.h"

#include "translator/providers/provider.h"
#include "translator/syscalls/syscalls.h"

#define FAILS PRIMITIVE_MAY_FAIL
#define CONTEXT PRIMITIVE_USES_CONTEXT
#define ACTS PRIMITIVE_ACTS
#define GURU (PRIMITIVE_ACTS | PRIMITIVE_NEEDS_GURU)
#define MEMORY (PRIMITIVE_USES_CONTEXT | PRIMITIVE_READS_MEMORY)
#define SLOW PRIMITIVE_IS_SLOW
#define FRAMES (TL_NEED_MAPPINGS | TL_NEED_FRAMES)
#define SYMBOLS (TL_NEED_MAPPINGS | TL_NEED_SYMBOLS)
#define LINES (TL_NEED_MAPPINGS | TL_NEED_LINES)
#define REGISTERS (PRIMITIVE_USES_CONTEXT | PRIMITIVE_USES_REGISTERS)

/* For callers of 64 or 32 bits. It is longer than a string, so only a primitive may take it. */
static void fold_syscall_names(struct compilation *cx, struct expr *call)
{
	enum tl_syscall_abi abi = operand(call, 0)->number == 32 ? TL_ABI_32 : TL_ABI_64;

	*call = (struct expr){ EXPR_STRING, call->span, .text = syscall_names(cx, abi),
			       .is_uncut = true };
}

static void fold_kind(struct compilation *cx, struct expr *call)
{
	const struct expr *name = operand(call, 0);

	*call = (struct expr){ EXPR_NUMBER, call->span,
			       .number = name->kind == EXPR_STRING ? kind_named(name->text) : 0 };
}

static const struct primitive primitives[] = {
	{ "tid", "", TYPE_LONG, CONTEXT | PRIMITIVE_IS_THREAD },
	{ "task", "", TYPE_LONG, CONTEXT },
	{ "pid", "", TYPE_LONG, CONTEXT },
	{ "execname", "", TYPE_STRING, CONTEXT },
	{ "cpu", "", TYPE_LONG, CONTEXT },
	{ "target", "", TYPE_LONG },
	{ "site_name", "", TYPE_STRING },
	{ "site_alias", "", TYPE_STRING, PRIMITIVE_READS_ALIAS },
	{ "site_function", "", TYPE_STRING },
	{ "realtime_ns", "", TYPE_LONG },
	{ "monotonic_ns", "", TYPE_LONG },
	{ "exit", "", TYPE_VOID, ACTS },
	{ "abort", "", TYPE_VOID, ACTS | FAILS },
	{ "error", "s", TYPE_VOID, ACTS | FAILS },
	{ "warn", "s", TYPE_VOID, ACTS | PRIMITIVE_PRINTS },
	{ "log_in_trace", "s", TYPE_VOID, ACTS },
	{ "is_return", "", TYPE_LONG },
	{ "jiffies", "", TYPE_LONG },
	{ "ticks_per_second", "", TYPE_LONG },
	{ "cycle_count", "", TYPE_LONG },
	{ "cpu_clock_ns", "l", TYPE_LONG, FAILS },
	{ "load_average", "l", TYPE_LONG },
	{ "random", "", TYPE_LONG },
	{ "find_task", "l", TYPE_LONG },
	{ "sum_over_cpus", "l", TYPE_LONG, FAILS },
	{ "stack_bytes", "", TYPE_LONG },
	{ "stack_left", "", TYPE_LONG },
	{ "own_module", "", TYPE_LONG },
	{ "stager_pid", "", TYPE_LONG },
	{ "seconds_west", "", TYPE_LONG },
	{ "zone_name", "", TYPE_STRING },
	{ "chosen_pid_namespace", "", TYPE_LONG },
	{ "id_in_namespace", "ll", TYPE_LONG },
	{ "run_command", "s", TYPE_VOID, ACTS | PRIMITIVE_PRINTS },
	{ "switch_file", "", TYPE_VOID, ACTS | PRIMITIVE_PRINTS },
	{ "raise", "l", TYPE_VOID, GURU | FAILS | CONTEXT },
	{ "delay_us", "l", TYPE_VOID, GURU },
	{ "write_string", "llls", TYPE_VOID, GURU | FAILS | MEMORY },
	{ "set_argument", "ll", TYPE_LONG, GURU | FAILS | REGISTERS },
	{ "log_in_kernel", "ls", TYPE_VOID, GURU | FAILS },
	{ "log_stack", "", TYPE_VOID, GURU },
	{ "panic", "s", TYPE_VOID, GURU },
	{ "syscall_names", "l", TYPE_STRING, .fold = fold_syscall_names },
	{ "kind", "s", TYPE_LONG, .fold = fold_kind },
	{ "text_of_kind", "lll", TYPE_STRING, MEMORY | PRIMITIVE_USES_REGISTERS,
	  TL_NEED_SYSCALL_DECODING },
	{ "socket_address", "lll", TYPE_STRING, MEMORY, TL_NEED_SYSCALL_DECODING },
	{ "longest_string", "", TYPE_LONG },
	{ "scan", "slsl", TYPE_LONG },
	{ "strlen", "s", TYPE_LONG },
	{ "substr", "sll", TYPE_STRING },
	{ "byte_at", "sl", TYPE_LONG },
	{ "find", "ss", TYPE_LONG },
	{ "parse_integer", "sl", TYPE_LONG },
	{ "fp_add", "ll", TYPE_LONG },
	{ "fp_multiply", "ll", TYPE_LONG },
	{ "fp_divide", "ll", TYPE_LONG },
	{ "fp_widen", "l", TYPE_LONG },
	{ "fp_pack", "lll", TYPE_LONG },
	{ "match_group_count", "", TYPE_LONG, FAILS | PRIMITIVE_READS_MATCH },
	{ "match_group", "l", TYPE_STRING, FAILS | PRIMITIVE_READS_MATCH },
	{ "read_integer", "lll", TYPE_LONG, FAILS | MEMORY },
	{ "read_unsigned", "lll", TYPE_LONG, FAILS | MEMORY },
	{ "read_string", "ll", TYPE_STRING, FAILS | MEMORY },
	{ "read_prefix", "lll", TYPE_STRING, FAILS | MEMORY },
	{ "read_bytes", "lll", TYPE_STRING, FAILS | MEMORY },
	{ "count_bits", "ll", TYPE_LONG, SLOW | FAILS },
	{ "find_string", "llls", TYPE_LONG, SLOW | MEMORY },
	{ "quote_at", "ll", TYPE_STRING, MEMORY },
	{ "escape", "sll", TYPE_STRING },
	{ "error_name", "l", TYPE_STRING },
	{ "failure_text", "l", TYPE_STRING },
	{ "write_integer", "llll", TYPE_LONG, GURU | FAILS | MEMORY },
	{ "read_register", "ll", TYPE_LONG, FAILS | REGISTERS },
	{ "write_register", "lll", TYPE_LONG, ACTS | FAILS | REGISTERS },
	{ "named_register", "sl", TYPE_LONG, FAILS | REGISTERS },
	{ "argument", "ll", TYPE_LONG, FAILS | REGISTERS },
	{ "result", "", TYPE_LONG, FAILS | REGISTERS },
	{ "has_registers", "", TYPE_LONG, REGISTERS },
	{ "in_user_mode", "", TYPE_LONG, REGISTERS },
	{ "is_32_bit", "", TYPE_LONG, REGISTERS },
	{ "probe_address", "", TYPE_LONG, REGISTERS },
	{ "interrupted_address", "", TYPE_LONG, REGISTERS },
	{ "stack_frame", "l", TYPE_LONG, FAILS | REGISTERS },
	{ "backtrace", "l", TYPE_STRING, REGISTERS },
	{ "print_backtrace", "", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS | REGISTERS },
	{ "name_address", "ll", TYPE_STRING },
	{ "name_addresses", "sl", TYPE_STRING, SLOW },
	{ "print_addresses", "s", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS },
	{ "source_line", "ll", TYPE_STRING, PRIMITIVE_READS_LINES },
	{ "user_address", "", TYPE_LONG, REGISTERS, TL_NEED_MAPPINGS },
	{ "user_stack_frame", "l", TYPE_LONG, FAILS | REGISTERS, FRAMES },
	{ "user_backtrace", "l", TYPE_STRING, REGISTERS, FRAMES },
	{ "print_user_backtrace", "l", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS | REGISTERS,
	  FRAMES | TL_NEED_SYMBOLS },
	{ "print_user_lines", "", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS | REGISTERS,
	  FRAMES | TL_NEED_SYMBOLS | TL_NEED_LINES },
	{ "name_user_place", "", TYPE_STRING, REGISTERS | PRIMITIVE_NAMES_PLACE },
	{ "name_user_address", "ll", TYPE_STRING, 0, SYMBOLS },
	{ "name_user_addresses", "sl", TYPE_STRING, SLOW, SYMBOLS },
	{ "print_user_addresses", "s", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS, SYMBOLS },
	{ "user_source_line", "ll", TYPE_STRING, 0, LINES },
	{ "is_in_family", "l", TYPE_LONG, 0, TL_NEED_FAMILY },
	{ "is_traced", "", TYPE_LONG, CONTEXT, TL_NEED_WHOLE_FAMILY },
	{ "is_call_under_way", "l", TYPE_LONG, CONTEXT },
	{ "site_file", "", TYPE_STRING },
	{ "site_signature", "", TYPE_STRING, PRIMITIVE_READS_SIGNATURE },
	{ "site_line", "", TYPE_LONG },
	{ "site_is_exact", "", TYPE_LONG },
	{ "site_namesake", "", TYPE_LONG },
	{ "set_profile_rate", "l", TYPE_VOID, ACTS | FAILS },
	{ "thread_clock", "l", TYPE_LONG, CONTEXT, TL_NEED_CLOCKS },
	{ "mechanism_name", "l", TYPE_STRING },
	{ "overhead_fact", "ll", TYPE_LONG },
	{ "handler_time", "", TYPE_LONG },
	{ "report_row", "sl", TYPE_VOID, ACTS | PRIMITIVE_PRINTS },
	{ "report_cell", "lslls", TYPE_VOID, ACTS | PRIMITIVE_PRINTS },
	{ "report_frames", "lsl", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS,
	  TL_NEED_INTERNED | TL_NEED_EARLY_INLINES },
	{ "intern_kernel_stack", "l", TYPE_LONG, REGISTERS, TL_NEED_INTERNED },
	{ "intern_user_place", "", TYPE_LONG, REGISTERS, SYMBOLS | TL_NEED_INTERNED },
	{ "intern_stack", "lll", TYPE_LONG, REGISTERS,
	  FRAMES | TL_NEED_SYMBOLS | TL_NEED_INTERNED | TL_NEED_INLINES },
	{ "speculation", "", TYPE_LONG, ACTS, TL_NEED_SPECULATIONS },
	{ "speculate", "ls", TYPE_VOID, ACTS, TL_NEED_SPECULATIONS },
	{ "end_speculation", "ll", TYPE_VOID, SLOW | ACTS | PRIMITIVE_PRINTS,
	  TL_NEED_SPECULATIONS },
	{ "variable_list", "l", TYPE_STRING, CONTEXT },
	{ "note_entry_value", "l", TYPE_VOID, ACTS | REGISTERS },
	{ "close_gate", "ll", TYPE_VOID, ACTS },
};

static const struct primitive *primitive_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(primitives); i++) {
		if (streq(name, primitives[i].name))
			return &primitives[i];
	}
	for (const struct provider *const *provider = providers; *provider; provider++) {
		for (const struct primitive *own = (*provider)->primitives; own && own->name;
		     own++) {
			if (streq(name, own->name))
				return own;
		}
	}
	return NULL;
}

const struct primitive *find_primitive(const struct expr *call)
{
	const struct primitive *found = call->span.source->is_library &&
							starts_with(call->text, "__") ?
						primitive_named(call->text + 2) :
						NULL;

	return found && strlen(found->parameters) == call->operands.count ? found : NULL;
}

void become_primitive(struct expr *expr, const char *name)
{
	expr->kind = EXPR_PRIMITIVE;
	expr->primitive = primitive_named(name);
}
