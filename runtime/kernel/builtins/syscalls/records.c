// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes the structures that system calls take. */
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/netlink.h>
#include <linux/un.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/access/quoting.h"
#include "runtime/kernel/builtins/syscalls/decoder.h"

#define MOST_FIELDS 8
#define LONGEST_HOST 48

/*
 * Each field is a letter: i is an int, u an unsigned one, and q has 64 bits. A long is l, and a
 * long of a time is t: a 32-bit caller has 64 bits for those only in the calls that were made for
 * 2038.
 */
static const struct {
	char fields[MOST_FIELDS + 1];
	const char *format;
} layouts[] = {
	[TL_KIND_TIMESPEC] = { "tt", "[%d.%09d]" },
	[TL_KIND_TIMEVAL] = { "tt", "[%d.%06d]" },
	[TL_KIND_TIMESPECS] = { "tttt", "[%d.%09d,%d.%09d]" },
	[TL_KIND_TIMEVALS] = { "tttt", "[%d.%06d,%d.%06d]" },
	[TL_KIND_UTIMBUF] = { "tt", "[%d, %d]" },
	[TL_KIND_TIMEZONE] = { "ii", "[%d, %d]" },
	[TL_KIND_TIMEX] = { "uttt", "{modes=0x%x, offset=%d, freq=%d, maxerror=%d, ...}" },
	[TL_KIND_RLIMIT] = { "ll", "[%d,%d]" },
	[TL_KIND_RLIMIT64] = { "qq", "[%d,%d]" },
	[TL_KIND_SIGINFO] = { "iii", "{si_signo=%d, si_errno=%d, si_code=%d, ...}" },
	[TL_KIND_SIGSTACK] = { "lil", "{ss_sp=0x%x, ss_flags=%d, ss_size=%u}" },
	[TL_KIND_SCHED_ATTR] = { "uuqiuqqq",
				 "{size=%u, sched_policy=%u, sched_flags=%u, sched_nice=%d, "
				 "sched_priority=%u, sched_runtime=%u, sched_deadline=%u, "
				 "sched_period=%u}" },
	[TL_KIND_USER_DESC] = { "iuuu", "{entry_number=%d, base_addr=0x%x, limit=%u, flags=0x%x}" },
};

static size_t field_size(const struct tl_decoder *decoder, char field)
{
	if (field == 'l' || (field == 't' && !decoder->has_wide_times))
		return decoder->is_compat ? sizeof(u32) : sizeof(u64);
	return field == 'i' || field == 'u' ? sizeof(u32) : sizeof(u64);
}

static bool read_fields(const struct tl_decoder *decoder, const char *fields, u64 address,
			struct tl_value *values)
{
	for (size_t offset = 0; *fields; fields++, values++) {
		size_t size = field_size(decoder, *fields);

		offset = round_up(offset, size);
		values->number = 0;
		if (!tl_read_for(decoder->c, &values->number, address + offset, size, true))
			return false;
		if (*fields == 'i' || *fields == 't')
			values->number = sign_extend64(values->number, 8 * size - 1);
		offset += size;
	}
	return true;
}

static void decode_signals(struct tl_sink *sink, u64 set)
{
	tl_sink_text(sink, set ? "[" : "[EMPTY");
	for (; set; set &= set - 1) {
		tl_decode_constant(sink, TL_KIND_SIGNAL, __ffs64(set) + 1);
		tl_sink_text(sink, set & (set - 1) ? "|" : "");
	}
	tl_sink_text(sink, "]");
}

/* A 32-bit caller's mask is not aligned, so it is read in halves. */
static bool decode_sigaction(struct tl_decoder *decoder, u64 address)
{
	struct tl_sink *sink = &decoder->sink;
	struct tl_value values[5];

	if (!read_fields(decoder, "llluu", address, values))
		return false;
	tl_sink_text(sink, "{");
	tl_decode_constant(sink, TL_KIND_HANDLER, values[0].number);
	if ((u64)values[0].number > 1) {
		tl_sink_text(sink, ", ");
		tl_decode_constant(sink, TL_KIND_SIGACTION_FLAGS, (u32)values[1].number);
		tl_sink_number(sink, ", 0x%x, ", values[2].number);
		decode_signals(sink, values[3].number | (u64)values[4].number << 32);
	}
	tl_sink_text(sink, "}");
	return true;
}

bool tl_decode_record(struct tl_decoder *decoder, enum tl_kind kind, u64 address)
{
	struct tl_value values[MOST_FIELDS];

	if (kind == TL_KIND_SIGACTION)
		return decode_sigaction(decoder, address);
	if (!read_fields(decoder, kind == TL_KIND_SIGSET ? "q" : layouts[kind].fields, address,
			 values))
		return false;
	if (kind == TL_KIND_SIGSET)
		decode_signals(&decoder->sink, values[0].number);
	else
		tl_format(&decoder->sink, layouts[kind].format, values);
	return true;
}

union socket_address {
	sa_family_t family;
	struct sockaddr_in ip;
	struct sockaddr_in6 ip6;
	struct sockaddr_nl netlink;
};

static void decode_internet_part(struct tl_sink *sink, const union socket_address *address,
				 enum tl_address_part part)
{
	bool is_ip6 = address->family == AF_INET6;
	char host[LONGEST_HOST];

	if (part == TL_ADDRESS_HOST) {
		snprintf(host, sizeof(host), "%pIS", address);
		tl_sink_text(sink, host);
	} else if (part == TL_ADDRESS_PORT) {
		tl_sink_number(sink, "%d", ntohs(address->ip.sin_port));
	} else if (is_ip6) {
		tl_sink_number(sink, "%u",
			       part == TL_ADDRESS_FLOW ? ntohl(address->ip6.sin6_flowinfo) :
							 address->ip6.sin6_scope_id);
	}
}

/* An abstract name starts with a NUL, and its length is that of the address. */
static bool decode_local_path(struct tl_decoder *decoder, u64 address, u32 length)
{
	u64 path = address + offsetof(struct sockaddr_un, sun_path);
	char first = '\0';

	length = min_t(u32, length, sizeof(struct sockaddr_un)) - sizeof(sa_family_t);
	return (!length || tl_read_for(decoder->c, &first, path, 1, true)) &&
	       tl_quote_memory(decoder->c, &decoder->sink, path, true,
			       first ? TL_UNTIL_NUL : length, length);
}

bool tl_decode_address(struct tl_decoder *decoder, u64 address, u32 length,
		       enum tl_address_part part)
{
	struct tl_sink *sink = &decoder->sink;
	union socket_address copy = { .ip6 = {} };
	bool is_internet;

	if (length < sizeof(copy.family) ||
	    !tl_read_for(decoder->c, &copy, address, min_t(size_t, length, sizeof(copy)), true))
		return false;
	is_internet = copy.family == AF_INET || copy.family == AF_INET6;
	if (part == TL_ADDRESS_FAMILY)
		tl_decode_constant(sink, TL_KIND_FAMILY, copy.family);
	else if (part != TL_ADDRESS_WHOLE && is_internet)
		decode_internet_part(sink, &copy, part);
	if (part != TL_ADDRESS_WHOLE)
		return true;
	tl_sink_text(sink, "{");
	tl_decode_constant(sink, TL_KIND_FAMILY, copy.family);
	for (part = TL_ADDRESS_HOST; is_internet && part <= TL_ADDRESS_PORT; part++) {
		tl_sink_text(sink, ", ");
		decode_internet_part(sink, &copy, part);
	}
	if (copy.family == AF_NETLINK) {
		tl_sink_number(sink, ", pid=%u", copy.netlink.nl_pid);
		tl_sink_number(sink, ", groups=%08x", copy.netlink.nl_groups);
	} else if (copy.family == AF_UNIX) {
		tl_sink_text(sink, ", ");
		if (!decode_local_path(decoder, address, length))
			return false;
	}
	tl_sink_text(sink, "}");
	return true;
}
