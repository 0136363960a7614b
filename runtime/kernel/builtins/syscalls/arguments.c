// SPDX-License-Identifier: GPL-2.0-or-later
/* argstr and its parts. Formats are SystemTap's, and what cannot be read shows as its address. */
#include <linux/fcntl.h>
#include <linux/socket.h>
#include <linux/stat.h>
#include <uapi/linux/futex.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/access/quoting.h"
#include "runtime/kernel/access/variables.h"
#include "runtime/kernel/builtins/syscalls/decoder.h"
#include "runtime/kernel/core/primitives.h"

#define SHOWN_BUFFER_BYTES 45

#define KIND_WIDTH(name, width, style) [TL_KIND_##name] = TL_WIDTH_##width,

static const u8 kind_widths[TL_KIND_COUNT] = { TL_KINDS(KIND_WIDTH) };

static enum tl_kind kind_in_slot(const struct tl_site *site, u32 slot)
{
	return slot <= TL_SYSCALL_RESULT ? TL_SITE_DATA(syscall, site)->kinds[slot] : 0;
}

static bool read_word(struct tl_decoder *decoder, u64 list, u32 index, u64 *word)
{
	size_t size = decoder->is_compat ? sizeof(u32) : sizeof(u64);

	*word = 0;
	return tl_read_for(decoder->c, word, list + index * size, size, true);
}

static void decode_string(struct tl_decoder *decoder, u64 address)
{
	tl_sink_string_at(decoder->c, &decoder->sink, address, true, TL_UNTIL_NUL);
}

static bool decode_argv(struct tl_decoder *decoder, u64 list)
{
	struct tl_sink *sink = &decoder->sink;
	u64 word;

	tl_sink_text(sink, "[");
	for (u32 i = 0; sink->next < sink->end; i++) {
		if (!read_word(decoder, list, i, &word))
			return false;
		if (!word)
			break;
		tl_sink_text(sink, i ? ", " : "");
		decode_string(decoder, word);
	}
	tl_sink_text(sink, "]");
	return true;
}

static bool decode_memory(struct tl_decoder *decoder, enum tl_kind kind, const s64 *argument)
{
	switch (kind) {
	case TL_KIND_STRING:
		decode_string(decoder, *argument);
		return true;
	case TL_KIND_BUFFER:
		return tl_quote_memory(decoder->c, &decoder->sink, *argument, true,
				       min_t(u64, argument[1], S64_MAX), SHOWN_BUFFER_BYTES);
	case TL_KIND_ARGV:
		return decode_argv(decoder, *argument);
	case TL_KIND_SOCKADDR:
		return tl_decode_address(decoder, *argument, argument[1], TL_ADDRESS_WHOLE);
	default:
		if (!*argument && kind >= TL_KIND_TIMESPEC)
			tl_sink_text(&decoder->sink, "NULL");
		else if (!tl_decode_record(decoder, kind, *argument))
			return false;
		return true;
	}
}

static void decode_file_mode(struct tl_sink *sink, u32 mode)
{
	static const char types[][10] = {
		[S_IFIFO >> 12] = "S_IFIFO|",	[S_IFCHR >> 12] = "S_IFCHR|",
		[S_IFDIR >> 12] = "S_IFDIR|",	[S_IFBLK >> 12] = "S_IFBLK|",
		[S_IFREG >> 12] = "S_IFREG|",	[S_IFLNK >> 12] = "S_IFLNK|",
		[S_IFSOCK >> 12] = "S_IFSOCK|", [S_IFMT >> 12] = "",
	};
	const char *type = types[(mode & S_IFMT) >> 12];

	tl_sink_text(sink, type);
	tl_sink_number(sink, "%#o", *type ? mode & ~S_IFMT : mode);
}

/* Some kinds depend on an earlier argument. */
static enum tl_kind exact_kind(enum tl_kind kind, const s64 *argument)
{
	if (kind == TL_KIND_PROTOCOL)
		return (s32)argument[-2] == AF_INET || (s32)argument[-2] == AF_INET6 ?
			       TL_KIND_IP_PROTOCOL :
			       TL_KIND_INT;
	if (kind != TL_KIND_OPTION)
		return kind;
	switch ((s32)argument[-1]) {
	case SOL_SOCKET:
		return TL_KIND_SOCKET_OPTION;
	case SOL_TCP:
		return TL_KIND_TCP_OPTION;
	case SOL_IP:
		return TL_KIND_IP_OPTION;
	case SOL_IPV6:
		return TL_KIND_IPV6_OPTION;
	default:
		return TL_KIND_INT;
	}
}

static void decode_argument(struct tl_decoder *decoder, enum tl_kind declared, const s64 *argument)
{
	enum tl_kind kind = exact_kind(declared, argument);
	s64 value = tl_widen(decoder->c->site, *argument, kind_widths[kind]);
	struct tl_sink *sink = &decoder->sink;
	char *start = sink->next;

	switch (kind) {
	case TL_KIND_INT:
	case TL_KIND_LONG:
	case TL_KIND_OFFSET:
	case TL_KIND_POSITION:
		return tl_sink_number(sink, "%d", value);
	case TL_KIND_UINT:
	case TL_KIND_ULONG:
		return tl_sink_number(sink, "%u", value);
	case TL_KIND_MODE:
	case TL_KIND_CREATE_MODE:
		return tl_sink_number(sink, "%#o", value);
	case TL_KIND_FILE_MODE:
		return decode_file_mode(sink, value);
	case TL_KIND_ACCESS ... TL_KIND_COUNT:
		return tl_decode_constant(sink, kind, value);
	case TL_KIND_STRING ... TL_KIND_ACCESS - 1:
		if (decode_memory(decoder, kind, argument))
			return;
		sink->next = start;
		fallthrough;
	default:
		tl_sink_number(sink, "0x%x", value);
	}
}

static void decode_slot(struct tl_decoder *decoder, u32 slot)
{
	decode_argument(decoder, kind_in_slot(decoder->c->site, slot),
			&decoder->c->arguments[slot]);
}

/* A call's last arguments may mean nothing, and hold anything. */
static bool is_used(const struct tl_context *c, u32 slot)
{
	u32 command = c->arguments[1] & FUTEX_CMD_MASK;

	if (kind_in_slot(c->site, slot) == TL_KIND_CREATE_MODE)
		return c->arguments[slot - 1] & (O_CREAT | __O_TMPFILE);
	return kind_in_slot(c->site, 1) != TL_KIND_FUTEX ||
	       slot < (command == FUTEX_WAKE ? 3 :
		       command == FUTEX_WAIT ? 4 :
					       TL_SYSCALL_RESULT);
}

static struct tl_decoder decoder_for(struct tl_context *c, char *buffer)
{
	bool is_syscall = c->site->flags & TL_SITE_SYSCALL;

	return (struct tl_decoder){
		.c = c,
		.sink = tl_string_sink(buffer),
		.is_compat = is_syscall ? tl_is_compat_syscall(c->site) : tl_is_32_bit(c),
		.has_wide_times = is_syscall && TL_SITE_DATA(syscall, c->site)->has_wide_times,
	};
}

struct tl_string tl_syscall_text(struct tl_context *c, char *buffer, s64 slot)
{
	struct tl_decoder decoder = decoder_for(c, buffer);

	if (!tl_check_syscall(c, slot))
		return TL_EMPTY;
	if (slot == TL_SYSCALL_RESULT && IS_ERR_VALUE(c->arguments[slot]))
		return tl_failure_text(c, buffer, c->arguments[slot]);
	decode_slot(&decoder, slot);
	return tl_sink_string(buffer, &decoder.sink);
}

struct tl_string tl_syscall_arguments(struct tl_context *c, char *buffer)
{
	struct tl_decoder decoder = decoder_for(c, buffer);

	if (!tl_check_syscall(c, 0))
		return TL_EMPTY;
	for (u32 slot = 0; slot < TL_SYSCALL_RESULT && kind_in_slot(c->site, slot); slot++) {
		if (!is_used(c, slot))
			break;
		tl_sink_text(&decoder.sink, slot ? ", " : "");
		decode_slot(&decoder, slot);
	}
	return tl_sink_string(buffer, &decoder.sink);
}

struct tl_string tl_syscall_string(struct tl_context *c, char *buffer, s64 slot)
{
	struct tl_string text;

	if (!tl_check_syscall(c, slot))
		return TL_EMPTY;
	text = tl_read_string(c, buffer, c->arguments[slot], true);
	return tl_defer_fault(c) ? text : tl_syscall_text(c, buffer, slot);
}

struct tl_string tl_text_of_kind(struct tl_context *c, char *buffer, s64 kind, s64 value, s64 other)
{
	struct tl_decoder decoder = decoder_for(c, buffer);
	const s64 arguments[] = { other, other, value, other };

	decode_argument(&decoder, (u64)kind < TL_KIND_COUNT ? kind : TL_KIND_NONE, &arguments[2]);
	return tl_sink_string(buffer, &decoder.sink);
}

struct tl_string tl_socket_address(struct tl_context *c, char *buffer, s64 address, s64 length,
				   s64 part)
{
	struct tl_decoder decoder = decoder_for(c, buffer);

	if (!tl_decode_address(&decoder, address, length, part))
		return TL_EMPTY;
	return tl_sink_string(buffer, &decoder.sink);
}

struct tl_string tl_syscall_address(struct tl_context *c, char *buffer, s64 slot, s64 part)
{
	if (!tl_check_syscall(c, slot) || !tl_check_syscall(c, slot + 1))
		return TL_EMPTY;
	return tl_socket_address(c, buffer, c->arguments[slot], c->arguments[slot + 1], part);
}

s64 tl_syscall_long_at(struct tl_context *c, s64 address, s64 index)
{
	struct tl_decoder decoder = { .c = c, .is_compat = tl_is_compat_syscall(c->site) };
	u64 word;

	return read_word(&decoder, address, index, &word) ? tl_widen(c->site, word, TL_WIDTH_LONG) :
							    0;
}
