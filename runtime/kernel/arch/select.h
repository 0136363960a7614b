/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * This folder is the boundary between the runtime and the processor. Each of its headers declares
 * what the runtime needs on one topic, and includes the file of the same name from the folder of
 * the architecture, which defines it. docs/porting.md has the checklist.
 *
 * Kbuild defines TL_ARCH as the kernel's own name for the architecture, which is that of the
 * folder.
 */
#ifndef TAPLINE_KERNEL_ARCH_SELECT_H
#define TAPLINE_KERNEL_ARCH_SELECT_H

#define TL_QUOTE(...) #__VA_ARGS__
#define TL_QUOTE_EXPANDED(...) TL_QUOTE(__VA_ARGS__)
/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the name becomes part of a path. */
#define TL_ARCH_FILE(name) TL_QUOTE_EXPANDED(runtime/kernel/arch/TL_ARCH/name)
/* clang-format on */

#endif
