// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes and names the kernel's stacks. Names come from kallsyms, so they cover every module. */
#include <linux/ctype.h>
#include <linux/kallsyms.h>

#include "runtime/kernel/access/quoting.h"
#include "runtime/kernel/arch/cpu.h"
#include "runtime/kernel/attach/objects.h"
#include "runtime/kernel/base/rcu_usable.h"
#include "runtime/kernel/builtins/stacks.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/primitives.h"

static_assert(TL_SYMBOL_BYTES >= KSYM_NAME_LEN + MODULE_NAME_LEN + sizeof("+0x/0x []") + 32);

u32 tl_take_frames(struct tl_context *c, u32 most)
{
	unsigned long *frames = tl_cpu_state_of(c)->frames;

	most = min_not_zero(most, tl_program.max_frames);
	if (tl_in_user_mode(c) || !tl_rcu_is_usable())
		return 0;
	if (c->regs && !user_mode(c->regs))
		return tl_arch_unwind(c->regs, tl_probe_address(c), frames, most);
	return tl_arch_unwind_from_here(frames, most);
}

s64 tl_stack_frame(struct tl_context *c, s64 level)
{
	if ((u64)level < TL_MOST_FRAMES && level < tl_take_frames(c, level + 1))
		return tl_cpu_state_of(c)->frames[level];
	tl_fail(c, TL_CAUSE_RANGE, "reached end of stack before unwinding to level %lld", level);
	return 0;
}

struct tl_string tl_backtrace(struct tl_context *c, char *buffer, s64 most)
{
	struct tl_sink sink = tl_string_sink(buffer);
	u32 room = tl_program.max_string / strlen("0xffffffff81000000 ");
	u32 count = most && room ?
			    tl_take_frames(c, min3((u64)most, (u64)room, (u64)TL_MOST_FRAMES)) :
			    0;

	for (u32 i = 0; i < count; i++)
		tl_sink_number(&sink, "0x%x ", tl_cpu_state_of(c)->frames[i]);
	return tl_sink_string(buffer, &sink);
}

char *tl_look_up_symbol(struct tl_context *c, u64 address)
{
	char *symbol = tl_cpu_state_of(c)->symbol;

	if (tl_rcu_is_usable())
		sprint_symbol(symbol, address);
	else
		sprintf(symbol, "0x%llx", address);
	return symbol;
}

static void name_address(struct tl_context *c, struct tl_sink *sink, u64 address,
			 enum tl_naming naming)
{
	char *symbol = tl_look_up_symbol(c, address), *offset, *size, *module;

	offset = strchr(symbol, '+');
	size = offset ? strchr(offset, '/') : NULL;
	if (naming == TL_NAMING_FRAME)
		tl_sink_number(sink, " 0x%x : ", address);
	if (!size) {
		tl_sink_text(sink, naming == TL_NAMING_MODULE ? "" : symbol);
		return;
	}
	module = strchrnul(size, ' ');
	if (naming == TL_NAMING_SYMBOL) {
		tl_sink_write(sink, symbol, offset - symbol);
	} else if (naming == TL_NAMING_MODULE) {
		module = *module ? module + strlen(" [") : "kernel]";
		tl_sink_write(sink, module, strchrnul(module, ']') - module);
	} else {
		tl_sink_write(sink, symbol, (naming == TL_NAMING_BRIEF ? size : module) - symbol);
		tl_sink_text(sink, *module ? module : " [kernel]");
	}
}

struct tl_string tl_name_address(struct tl_context *c, char *buffer, s64 address, s64 naming)
{
	struct tl_sink sink = tl_string_sink(buffer);

	name_address(c, &sink, address, naming);
	return tl_sink_string(buffer, &sink);
}

bool tl_next_address(const char **list, u64 *address)
{
	char *end;

	*list = skip_spaces(*list);
	*address = simple_strtoull(*list, &end, 16);
	if (end == *list)
		return false;
	*list = end;
	return true;
}

/* A line that does not fit is left out whole. */
struct tl_string tl_name_addresses(struct tl_context *c, char *buffer, struct tl_string addresses,
				   s64 naming)
{
	struct tl_sink sink = tl_string_sink(buffer);
	size_t length = 0;
	u64 address;

	for (u32 i = 0; i < TL_MOST_FRAMES && tl_next_address(&addresses.text, &address); i++) {
		name_address(c, &sink, address, naming);
		if (sink.next == sink.end)
			break;
		tl_sink_text(&sink, "\n");
		length = sink.next - buffer;
	}
	return tl_terminate(buffer, length);
}

struct tl_sink tl_line_open(struct tl_context *c)
{
	return (struct tl_sink){ .next = tl_cpu_state_of(c)->line,
				 .end = tl_cpu_state_of(c)->line + TL_LINE_BYTES - 1 };
}

void tl_line_print(struct tl_context *c, struct tl_sink *sink)
{
	*sink->next++ = '\n';
	tl_send_text(c, TL_RECORD_TEXT, tl_sink_string(tl_cpu_state_of(c)->line, sink));
}

static void print_frame(struct tl_context *c, const char *title, u64 address)
{
	struct tl_sink sink = tl_line_open(c);

	tl_sink_text(&sink, title);
	name_address(c, &sink, address, TL_NAMING_FRAME);
	tl_line_print(c, &sink);
}

void tl_print_addresses(struct tl_context *c, struct tl_string addresses)
{
	u64 address;

	for (u32 i = 0; i < TL_MOST_FRAMES && tl_next_address(&addresses.text, &address); i++)
		print_frame(c, "", address);
}

void tl_print_backtrace(struct tl_context *c)
{
	bool is_return = c->site->flags & TL_SITE_IN_KERNEL && tl_has_returned(c);
	u32 count = tl_take_frames(c, TL_MOST_FRAMES);

	if (is_return)
		print_frame(c, "Returning from: ", tl_site_address(c->site));
	for (u32 i = 0; i < count; i++)
		print_frame(c, is_return && !i ? "Returning to  : " : "",
			    tl_cpu_state_of(c)->frames[i]);
}
