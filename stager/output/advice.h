/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Words for what the module reports in numbers, each with its remedy. */
#ifndef TAPLINE_STAGER_OUTPUT_ADVICE_H
#define TAPLINE_STAGER_OUTPUT_ADVICE_H

#include "common/base.h"
#include "runtime/abi/abi.h"

void advise_on_fault(int64_t cause);
const char *refusal_reason(int error);
const char *refusal_remedy(int error);

#endif
