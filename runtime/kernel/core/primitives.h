/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The prototypes of the primitives, and the definitions of most of the inline ones. */
#ifndef TAPLINE_KERNEL_CORE_PRIMITIVES_H
#define TAPLINE_KERNEL_CORE_PRIMITIVES_H

#include "runtime/abi/constants.h"
#include "runtime/abi/site_data.h"
#include "runtime/kernel/core/text.h"

#define NONE
#define LONG(name) , s64 name
#define STRING(name) , struct tl_string name
#define RETURNS_VOID(function, ...) void function(struct tl_context *c __VA_ARGS__);
#define RETURNS_LONG(function, ...) s64 function(struct tl_context *c __VA_ARGS__);
#define RETURNS_STRING(function, ...) \
	struct tl_string function(struct tl_context *c, char *buffer __VA_ARGS__);
#define PRIMITIVE(result, name, parameters, ...) RETURNS_##result(tl_##name, parameters)
#define INLINE_PRIMITIVE(...)
#include "runtime/abi/primitives.def"
#undef INLINE_PRIMITIVE
#undef PRIMITIVE
#undef RETURNS_STRING
#undef RETURNS_LONG
#undef RETURNS_VOID
#undef STRING
#undef LONG
#undef NONE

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
	return tl_literal(tl_source_of(c->site)->signature);
}

tl_inline struct tl_string tl_site_file(const struct tl_context *c, char *buffer)
{
	return tl_literal(tl_source_of(c->site)->file);
}

tl_inline s64 tl_site_line(const struct tl_context *c)
{
	return tl_source_of(c->site)->line;
}

tl_inline s64 tl_site_is_exact(const struct tl_context *c)
{
	return !(c->site->flags & TL_SITE_INEXACT);
}

tl_inline s64 tl_site_namesake(const struct tl_context *c)
{
	return c->site->flags & TL_SITE_HAS_NAMESAKE ? c->site->address ?: 1 : 0;
}

tl_inline s64 tl_target(const struct tl_context *c)
{
	return tl_target_pid;
}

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

/* A literal in a site's data may be longer than the longest string. */
tl_inline struct tl_string tl_site_text(struct tl_context *c, char *buffer,
					struct tl_literal literal)
{
	struct tl_string text = tl_literal(literal);

	return text.length > tl_program.max_string ?
		       tl_substr(c, buffer, text, 0, tl_program.max_string) :
		       text;
}

tl_inline struct tl_string tl_tracepoint_name(struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_SITE_DATA(tracepoint, c->site)->name);
}

tl_inline struct tl_string tl_tracepoint_system(struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_SITE_DATA(tracepoint, c->site)->system);
}

tl_inline struct tl_string tl_mark_name(struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_SITE_DATA(user, c->site)->name);
}

tl_inline struct tl_string tl_mark_provider(struct tl_context *c, char *buffer)
{
	return tl_site_text(c, buffer, TL_SITE_DATA(user, c->site)->provider);
}

tl_inline s64 tl_byte_at(const struct tl_context *c, struct tl_string s, s64 position)
{
	return (u64)position < s.length ? (s8)s.text[position] : 0;
}

/* Returns the user's or the kernel's registers, or NULL if this run has none. */
struct pt_regs *tl_registers(const struct tl_context *c, bool user);

/*
 * Returns the address that is @offset bytes into one of the kernel's objects. It may set a fault.
 */
s64 tl_kernel_address(struct tl_context *c, s64 object, s64 offset);
/* Returns the address that is @distance bytes from where a program's offset 0 would be mapped. */
s64 tl_mapped_address(struct tl_context *c, s64 program, s64 distance);

#endif
