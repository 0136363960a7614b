/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fixed-width types for the three places that compile runtime code: script, kernel and userspace.
 */
#ifndef TAPLINE_ABI_TYPES_H
#define TAPLINE_ABI_TYPES_H

#if defined(TL_HEADERLESS)
typedef signed char s8;
typedef unsigned char u8;
typedef short s16;
typedef unsigned short u16;
typedef int s32;
typedef unsigned int u32;
typedef long long s64;
typedef unsigned long long u64;
typedef unsigned long size_t;
typedef _Bool bool;
enum {
	false,
	true
};
#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)
#elif defined(__KERNEL__)
#include <linux/string.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
typedef int8_t s8;
typedef uint8_t u8;
typedef int16_t s16;
typedef uint16_t u16;
typedef int32_t s32;
typedef uint32_t u32;
typedef int64_t s64;
typedef uint64_t u64;
#endif

/* One argument of a format, or one key of an array. The receiver knows which member holds. */
struct tl_value {
	union {
		s64 number;
		size_t length;
	};
	const char *text;
};

#define TL_MAX_KEYS 9
#define TL_MAX_FORMAT_VALUES 96

#endif
