// SPDX-License-Identifier: GPL-2.0-or-later
/* The table of primitives. */
#include "translator/syntax/primitive.h"

#include "runtime/abi/abi.h"

#define NONE ""
#define LONG(name) "l"
#define STRING(name) "s"
#define PRIMITIVE(type, function, signature, ...) \
	{ .name = #function, .parameters = signature, .result = TYPE_##type, __VA_ARGS__ },
#define INLINE_PRIMITIVE PRIMITIVE

const struct primitive primitives[PRIMITIVE_COUNT] = {
#include "runtime/abi/primitives.def"
};
