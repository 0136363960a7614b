/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What tapsets are built on. A tapset's __NAME(...) is tl_NAME(c, ...), with a buffer after c if
 * it returns a string. translator/sema/program/primitives.c declares each one's types and effects.
 */
#ifndef TAPLINE_KERNEL_CORE_PRIMITIVES_H
#define TAPLINE_KERNEL_CORE_PRIMITIVES_H

#include "runtime/abi/site_data.h"
#include "runtime/kernel/core/text.h"

/*
 * Absolute symbols, whose addresses are offsets in this kernel's task_struct. The runtime defines
 * them and the module loader puts them into the instructions, so that a script needs no header.
 */
extern const char tl_offset_of_pid[], tl_offset_of_tgid[], tl_offset_of_comm[];

tl_inline const void *tl_task_field(const struct tl_context *c, const char *offset)
{
	return (const char *)c->task + (long)offset;
}

tl_inline s64 tl_task(const struct tl_context *c)
{
	return (long)c->task;
}

tl_inline s64 tl_tid(const struct tl_context *c)
{
	return *(const s32 *)tl_task_field(c, tl_offset_of_pid);
}

tl_inline s64 tl_pid(const struct tl_context *c)
{
	return *(const s32 *)tl_task_field(c, tl_offset_of_tgid);
}

/* The top bit of the first NUL byte is the lowest bit set. */
tl_inline u64 tl_find_nul(u64 word)
{
	return (word - 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL;
}

/* Each word is read once, because another thread may be renaming this one. */
tl_inline struct tl_string tl_execname(const struct tl_context *c, char *buffer)
{
	const volatile u64 *comm = tl_task_field(c, tl_offset_of_comm);
	u64 word = comm[0], nul = tl_find_nul(word);
	size_t start = 0;

	if (!nul) {
		*(u64 *)buffer = word;
		start = 8;
		word = comm[1] << 8 >> 8;
		nul = tl_find_nul(word);
	}
	*(u64 *)(buffer + start) = word & (nul ^ (nul - 1));
	return (struct tl_string){ buffer, start + (size_t)__builtin_ctzll(nul) / 8 };
}

tl_inline struct tl_string tl_site_name(const struct tl_context *c, char *buffer)
{
	return tl_literal(c->site->name);
}

tl_inline struct tl_string tl_site_alias(const struct tl_context *c, char *buffer)
{
	struct tl_literal alias = tl_probe_of(c->site)->alias;

	return tl_literal(alias.length ? alias : c->site->name);
}

tl_inline struct tl_string tl_site_function(const struct tl_context *c, char *buffer)
{
	return c->site->flags & TL_SITE_IN_CODE ? tl_literal(c->site->detail) : TL_EMPTY;
}

tl_inline struct tl_string tl_site_signature(const struct tl_context *c, char *buffer)
{
	return tl_literal(c->site->signature);
}

tl_inline s64 tl_site_is_exact(const struct tl_context *c)
{
	return !(c->site->flags & TL_SITE_INEXACT);
}

/* What tells the site's function from others of its name, if its point has any; else 0. */
tl_inline s64 tl_site_namesake(const struct tl_context *c)
{
	return c->site->flags & TL_SITE_HAS_NAMESAKE ? c->site->address ?: 1 : 0;
}

tl_inline s64 tl_target(const struct tl_context *c)
{
	return tl_target_pid;
}

/* Whether @pid is the target, or has come from it since the session began. */
s64 tl_is_in_family(const struct tl_context *c, s64 pid);

/* Whether the task is of any target's family, and is neither ours nor waiting for us. */
s64 tl_is_traced(const struct tl_context *c);

/* Of the site's FILE:LINE, which pp() may be too short to hold. "" and 0 if it has none. */
struct tl_string tl_site_file(const struct tl_context *c, char *buffer);
s64 tl_site_line(const struct tl_context *c);

/* In a program: whether a call that began with that stack pointer has yet to fire its return. */
s64 tl_is_call_under_way(const struct tl_context *c, s64 stack_pointer);

/* For every timer.profile, from its next tick on. */
void tl_set_profile_rate(struct tl_context *c, s64 hz);

s64 tl_cpu(const struct tl_context *c);
s64 tl_realtime_ns(const struct tl_context *c);
s64 tl_monotonic_ns(const struct tl_context *c);

void tl_exit(struct tl_context *c);
void tl_abort(struct tl_context *c);
void tl_error(struct tl_context *c, struct tl_string message);
void tl_warn(struct tl_context *c, struct tl_string message);

void tl_log_in_trace(const struct tl_context *c, struct tl_string message);

tl_inline s64 tl_is_return(const struct tl_context *c)
{
	return tl_has_returned(c) && c->site->flags & (TL_SITE_IN_CODE | TL_SITE_SYSCALL);
}

tl_inline s64 tl_longest_string(const struct tl_context *c)
{
	return tl_program.max_string;
}

tl_inline s64 tl_strlen(const struct tl_context *c, struct tl_string s)
{
	return (s64)s.length;
}

struct tl_string tl_substr(const struct tl_context *c, char *buffer, struct tl_string s, s64 start,
			   s64 length);

tl_inline struct tl_string tl_site_text(const struct tl_context *c, char *buffer, u32 field)
{
	struct tl_string text = tl_site_string(c->site, field);

	return text.length > tl_program.max_string ?
		       tl_substr(c, buffer, text, 0, tl_program.max_string) :
		       text;
}

tl_inline struct tl_string tl_tracepoint_name(const struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_TRACEPOINT_NAME);
}

tl_inline struct tl_string tl_tracepoint_system(const struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_TRACEPOINT_SYSTEM);
}

tl_inline struct tl_string tl_mark_name(const struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_USER_NAME);
}

tl_inline struct tl_string tl_mark_provider(const struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_USER_PROVIDER);
}

/* Signed; 0 outside the string. */
tl_inline s64 tl_byte_at(const struct tl_context *c, struct tl_string s, s64 position)
{
	return (u64)position < s.length ? (s8)s.text[position] : 0;
}

/* Where @part first is in @s, or -1. */
s64 tl_find(const struct tl_context *c, struct tl_string s, struct tl_string part);

/* The first position from @start on whose byte is in @set, or is not; else the length. */
s64 tl_scan(const struct tl_context *c, struct tl_string s, s64 start, struct tl_string set,
	    s64 is_in_set);

/* The number that @s starts with, or 0. A @base of 0 goes by the prefix, as C does. */
s64 tl_parse_integer(const struct tl_context *c, struct tl_string s, s64 base);

/*
 * Of the user's side or the kernel's. NULL if this run has none, for which the others set a fault.
 */
struct pt_regs *tl_registers(const struct tl_context *c, bool user);
s64 tl_read_register(struct tl_context *c, s64 number, s64 user);
s64 tl_write_register(struct tl_context *c, s64 number, s64 user, s64 value);

s64 tl_named_register(struct tl_context *c, struct tl_string name, s64 is_signed);
/* Of the function or the system call, counted from 1. @is_signed matters to a 32-bit caller. */
s64 tl_argument(struct tl_context *c, s64 number, s64 is_signed);
s64 tl_set_argument(struct tl_context *c, s64 number, s64 value);
s64 tl_result(struct tl_context *c);
s64 tl_has_registers(const struct tl_context *c);
s64 tl_in_user_mode(const struct tl_context *c);
/* Of the current thread's own code, or of the system call that it is in. */
s64 tl_is_32_bit(const struct tl_context *c);
/* The instruction pointer, less what the probe's own mechanism has added; 0 without registers. */
s64 tl_probe_address(const struct tl_context *c);
/* The same, but 0 if a probe that is in no program has interrupted one. */
s64 tl_interrupted_address(const struct tl_context *c);

/* $value in a procfs probe. */
struct tl_string tl_procfs_value(const struct tl_context *c, char *buffer);
struct tl_string tl_procfs_assign(const struct tl_context *c, char *buffer, struct tl_string text);
struct tl_string tl_procfs_append(const struct tl_context *c, char *buffer, struct tl_string text);

/* A bad address sets a fault. The first sign-extends an integer of @size bytes. */
s64 tl_read_integer(struct tl_context *c, s64 address, s64 size, s64 user);
s64 tl_read_unsigned(struct tl_context *c, s64 size, s64 address, s64 user);
s64 tl_write_integer(struct tl_context *c, s64 size, s64 address, s64 user, s64 value);
struct tl_string tl_read_string(struct tl_context *c, char *buffer, s64 address, s64 user);
struct tl_string tl_read_prefix(struct tl_context *c, char *buffer, s64 address, s64 user,
				s64 most);

/* scans.c. Each looks at the first 256 kB at most. In the kernel; may set a fault. */
s64 tl_count_bits(struct tl_context *c, s64 address, s64 bytes);
/* Of the process's strings from @start to @end, the first after @skipped that has @prefix; or 0. */
s64 tl_find_string(struct tl_context *c, s64 start, s64 end, s64 skipped, struct tl_string prefix);

/* tl_sink_string_at(), up to a NUL. */
struct tl_string tl_quote_at(struct tl_context *c, char *buffer, s64 address, s64 user);
/* @text as C would write it, in at most @most bytes unless that is 0. */
struct tl_string tl_escape(const struct tl_context *c, char *buffer, struct tl_string text,
			   s64 most, s64 is_quoted);
/* Like "ENOENT" or "", and like "-2 (ENOENT)". */
struct tl_string tl_error_name(const struct tl_context *c, char *buffer, s64 error);
struct tl_string tl_failure_text(const struct tl_context *c, char *buffer, s64 result);

/* Where something in the kernel is now: see kernel_address_of(). May set a fault. */
s64 tl_kernel_address(struct tl_context *c, s64 object, s64 offset);
/* The same in one of the script's programs, by its distance from where offset 0 would be mapped. */
s64 tl_mapped_address(struct tl_context *c, s64 program, s64 distance);

#endif
