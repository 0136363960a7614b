/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * IEEE 754 arithmetic on the bits of numbers, with no floating-point register. Results are rounded
 * to the nearest, and to even in a tie. An operation on floats is one on doubles, and then a
 * narrowing: a double is so much wider that rounding twice does no harm.
 */
#ifndef TAPLINE_SHARED_FLOATS_H
#define TAPLINE_SHARED_FLOATS_H

#include "runtime/abi/types.h"

#define TL_DOUBLE_SIGN (1ULL << 63)
#define TL_DOUBLE_INFINITY 0x7ff0000000000000ULL
#define TL_DOUBLE_NAN 0x7ff8000000000000ULL

/* A number's magnitude is its significand, times two to its exponent. */
struct tl_unpacked {
	u64 significand; /* bit 52 is its highest, unless it is 0 */
	s64 exponent;
};

static inline u64 tl_magnitude(u64 number)
{
	return number & ~TL_DOUBLE_SIGN;
}

static inline struct tl_unpacked tl_unpack(u64 number)
{
	u64 biased = tl_magnitude(number) >> 52, fraction = number & ((1ULL << 52) - 1);
	int shift;

	if (biased)
		return (struct tl_unpacked){ .significand = fraction | 1ULL << 52,
					     .exponent = (s64)biased - 1075 };
	shift = fraction ? __builtin_clzll(fraction) - 11 : 0;
	return (struct tl_unpacked){ .significand = fraction << shift, .exponent = -1074 - shift };
}

/* The lowest bit tells whether any were lost, which is all that rounding needs of them. */
static inline u64 tl_shift_down(u64 bits, s64 count)
{
	return count > 63 ? bits != 0 : bits >> count | ((bits & ((1ULL << count) - 1)) != 0);
}

/* Rounds to a number of 4 or 8 @bytes, with the sign of @sign. */
static inline s64 tl_pack(u64 sign, u64 significand, s64 exponent, s64 bytes)
{
	s64 fraction_bits = bytes == 4 ? 23 : 52, bias = bytes == 4 ? 127 : 1023;
	s64 spare_bits = 63 - fraction_bits, biased;
	u64 rest;

	sign = sign >> 63 << (bytes == 4 ? 31 : 63);
	if (!significand)
		return (s64)sign;
	biased = exponent + 63 - __builtin_clzll(significand) + bias;
	significand <<= __builtin_clzll(significand);
	if (biased > 2 * bias)
		return (s64)(sign | (u64)(2 * bias + 1) << fraction_bits);
	if (biased < 1) {
		significand = tl_shift_down(significand, 1 - biased);
		biased = 1;
	}
	rest = significand & ((1ULL << spare_bits) - 1);
	significand >>= spare_bits;
	significand += rest + (significand & 1) > 1ULL << (spare_bits - 1);
	return (s64)(sign | (((u64)(biased - 1) << fraction_bits) + significand));
}

static inline s64 tl_float_of_integer(s64 number, s64 bytes)
{
	return tl_pack((u64)number, number < 0 ? -(u64)number : (u64)number, 0, bytes);
}

/* Converts the float in the low 32 @bits to a double. */
static inline s64 tl_widen_float(s64 bits)
{
	u64 sign = (u64)bits << 32 & TL_DOUBLE_SIGN, fraction = (u64)bits & 0x7fffff;
	s64 biased = bits >> 23 & 0xff;

	if (biased == 0xff)
		return (s64)(sign |
			     (fraction ? TL_DOUBLE_NAN | fraction << 29 : TL_DOUBLE_INFINITY));
	return tl_pack(sign, biased ? fraction | 1 << 23 : fraction, (biased ?: 1) - 150, 8);
}

/* Converts a double to a number of @bytes. */
static inline s64 tl_narrow_double(s64 number, s64 bytes)
{
	struct tl_unpacked parts = tl_unpack((u64)number);

	if (tl_magnitude((u64)number) > TL_DOUBLE_INFINITY)
		return bytes == 4 ? 0x7fc00000 : number;
	return tl_pack((u64)number, parts.significand, parts.exponent, bytes);
}

/* Converts the two parts of an 80-bit extended number, which shows its leading 1, to a double. */
static inline s64 tl_narrow_extended(u64 significand, u64 sign_and_exponent)
{
	u64 sign = sign_and_exponent << 48 & TL_DOUBLE_SIGN;
	s64 biased = (s64)(sign_and_exponent & 0x7fff);

	if (biased == 0x7fff)
		return (s64)(sign | (significand << 1 ? TL_DOUBLE_NAN | significand << 1 >> 12 :
							TL_DOUBLE_INFINITY));
	return tl_pack(sign, significand, (biased ?: 1) - 16383 - 63, 8);
}

static inline s64 tl_add_doubles(u64 a, u64 b)
{
	u64 larger = tl_magnitude(a) < tl_magnitude(b) ? b : a, smaller = a ^ b ^ larger, sum;
	struct tl_unpacked large = tl_unpack(larger), small = tl_unpack(smaller);

	if (tl_magnitude(larger) >= TL_DOUBLE_INFINITY)
		return (s64)(tl_magnitude(larger) > TL_DOUBLE_INFINITY ||
					     (a ^ b) == TL_DOUBLE_SIGN ?
				     TL_DOUBLE_NAN :
				     larger);
	if (!small.significand)
		return (s64)(large.significand ? larger : a & b);
	sum = tl_shift_down(small.significand << 9, large.exponent - small.exponent);
	sum = (large.significand << 9) + ((a ^ b) & TL_DOUBLE_SIGN ? -sum : sum);
	return sum ? tl_pack(larger, sum, large.exponent - 9, 8) : 0;
}

static inline s64 tl_multiply_doubles(u64 a, u64 b)
{
	struct tl_unpacked x = tl_unpack(a), y = tl_unpack(b);
	unsigned __int128 product =
		(unsigned __int128)(x.significand << 11) * (y.significand << 11);

	if (tl_magnitude(a) > TL_DOUBLE_INFINITY || tl_magnitude(b) > TL_DOUBLE_INFINITY)
		return TL_DOUBLE_NAN;
	if (tl_magnitude(a) == TL_DOUBLE_INFINITY || tl_magnitude(b) == TL_DOUBLE_INFINITY)
		return (s64)(product ? ((a ^ b) & TL_DOUBLE_SIGN) | TL_DOUBLE_INFINITY :
				       TL_DOUBLE_NAN);
	return tl_pack(a ^ b, (u64)(product >> 64) | ((u64)product != 0),
		       x.exponent + y.exponent + 42, 8);
}

static inline s64 tl_divide_doubles(u64 a, u64 b)
{
	struct tl_unpacked x = tl_unpack(a), y = tl_unpack(b);
	u64 sign = (a ^ b) & TL_DOUBLE_SIGN, quotient = 0, rest = x.significand;

	if (tl_magnitude(a) > TL_DOUBLE_INFINITY || tl_magnitude(b) > TL_DOUBLE_INFINITY ||
	    (tl_magnitude(a) == tl_magnitude(b) &&
	     (!rest || tl_magnitude(a) == TL_DOUBLE_INFINITY)))
		return TL_DOUBLE_NAN;
	if (tl_magnitude(a) == TL_DOUBLE_INFINITY || !y.significand)
		return (s64)(sign | TL_DOUBLE_INFINITY);
	if (tl_magnitude(b) == TL_DOUBLE_INFINITY)
		return (s64)sign;
	for (int bits = 0; bits < 60; bits += 10) {
		quotient = (quotient << 10) + (rest << 10) / y.significand;
		rest = (rest << 10) % y.significand;
	}
	return tl_pack(sign, quotient | (rest != 0), x.exponent - y.exponent - 60, 8);
}

#endif
