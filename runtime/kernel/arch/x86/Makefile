# SPDX-License-Identifier: GPL-2.0-or-later
# A pattern for the symbols that a compiler may call of its own accord: here, the retpolines.
arch_compiler_calls := __x86_indirect_thunk_r[a-z0-9]+
