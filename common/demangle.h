/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols of C++ and Rust. */
#ifndef TAPLINE_COMMON_DEMANGLE_H
#define TAPLINE_COMMON_DEMANGLE_H

#include "common/base.h"

bool is_mangled(const char *symbol);
/* As in "ns::List<int>::add(int) const". The caller frees it. NULL unless @symbol is mangled. */
char *demangled(const char *symbol);

#endif
