// SPDX-License-Identifier: GPL-2.0-or-later
/* See advice.h. */
#include "runtime/stager/advice.h"

#include <errno.h>
#include <inttypes.h>

#define KERNEL_ENOTSUPP 524

static const char *const fault_advice[] = {
	[TL_CAUSE_DIVISION] = "test the divisor first, as in: n ? total / n : 0",
	[TL_CAUSE_ACTIONS] = "look for an endless loop; if the work is needed, move it to a timer "
			     "or end probe, or raise the limit with -DMAXACTION=N",
	[TL_CAUSE_THREAD_ACTIONS] = "look for an endless loop; if the work is needed, raise the "
				    "limit with -DMAXACTION_INTERRUPTIBLE=N",
	[TL_CAUSE_NESTING] = "look for endless recursion, or raise the limit with -DMAXNESTING=N",
	[TL_CAUSE_STACK] = "use a loop in place of the deepest calls",
	[TL_CAUSE_ARRAY_FULL] = "delete rows that are no longer needed, or declare the array with "
				"a larger size, or with none and no -DMAXMAPENTRIES",
	[TL_CAUSE_MEMORY] = "delete rows that are no longer needed, or raise the limit with "
			    "-DSTP_MAXMEMORY=KILOBYTES",
	[TL_CAUSE_EMPTY_STATISTIC] = "test @count() of the statistic first",
	[TL_CAUSE_RANGE] = "check the value first, or handle the error with try and catch",
	[TL_CAUSE_ADDRESS] = "check the pointer first, or handle the error with try and catch",
	[TL_CAUSE_WALK] = "give the foreach a limit, or move it to a timer or end probe",
	[TL_CAUSE_SKIPPED] = "the warnings below say why; raise -DMAXSKIPPED, or leave it out",
	[TL_CAUSE_OVERLOADS] = "add an overload of the function that does not use next",
	[TL_CAUSE_NO_MATCH] = "call it only where =~ has matched, with a number below ngroups()",
	[TL_CAUSE_NO_REGISTERS] = "use a probe in the code whose registers you want",
	[TL_CAUSE_NO_MODULE] =
		"load the build of it that the script was made for, or use try and catch",
	[TL_CAUSE_NOT_MAPPED] = "read it in a probe on a process that has, or use try and catch",
	[TL_CAUSE_TIME] = "look for an endless loop; if the work is needed, move it to a timer or "
			  "end probe",
	[TL_CAUSE_OVERLOAD] = "do less in that probe, or have it hit less often; "
			      "-DSTP_NO_OVERLOAD lets it go on",
};

static const struct {
	const char *what, *advice;
} loss_advice[] = {
	[TL_LOST_REENTRANT] = { "hits skipped because they came from inside a handler",
				"leave out the functions that Tapline itself calls" },
	[TL_LOST_LOCKED] = { "hits skipped because a global stayed locked",
			     "shorten the timer handler that walks it, or let probes only add "
			     "to it (++, +=, <<<), which needs no lock" },
	[TL_LOST_NO_ROW] = { "hits cut short because rows were added faster than memory came",
			     "use fewer or shorter keys" },
	[TL_LOST_OUTPUT] = { "prints lost because the output buffer was full",
			     "print less, write to a file with -o, or give the buffers more room "
			     "with -s" },
	[TL_LOST_RETURN] = { "calls missed because too many were waiting to return",
			     "probe the returns of fewer functions, or raise -DKRETACTIVE" },
	[TL_LOST_NESTED_TRAP] = { "hits skipped because they came from inside another kprobe",
				  "leave out the functions that probes themselves call" },
	[TL_LOST_TICK] = { "timer ticks missed because the handler ran late",
			   "use a longer interval, or a shorter handler" },
	[TL_LOST_SITE] = { "sites not probed because the kernel refused them",
			   "-v lists them, with the reasons" },
	[TL_LOST_TO_ERROR] = { "handlers cut short by errors",
			       "leave out --suppress-handler-errors to see the first" },
	[TL_LOST_ERROR_REPORT] = { "errors not shown because the output buffer was full",
				   "lower -DMAXERRORS, or give the buffers more room with -s" },
	[TL_LOST_TAIL_CALL] = { "returns missed because a tail call went to code whose exits "
				"cannot "
				"be probed",
				"that is generated code, the vDSO or unusual assembly; probe the "
				"caller's return, or the line after the call" },
	[TL_LOST_FRAMES] = { "user stacks cut short",
			     "raise -DMAXSTRINGLEN for deep ones, or print them at once; give a "
			     "target with -c or -x; build code with unwind tables or frame "
			     "pointers" },
	[TL_LOST_ROOM] = { "stacks or readings of a thread's clocks wrong for want of room",
			   "trace fewer threads, or for a shorter time" },
	[TL_LOST_SPECULATION] = { "speculations refused or cut short",
				  "commit or discard each one sooner, and put less in it" },
	[TL_LOST_LOOKUP] = { "names, stacks or tasks not looked up because the CPU was offline or "
			     "asleep",
			     "probe a caller, or keep the number and look it up in an end probe" },
	[TL_LOST_MAPPING] = { "mappings of code not seen or not read in time, so that stacks and "
			      "names there are missing",
			      "give a target with -c or -x, name addresses in an end probe, or "
			      "free some memory; a process is followed up to 4096 such mappings" },
	[TL_LOST_USER_RETURN] = { "calls in programs missed because too many were waiting to "
				  "return",
				  "probe the returns of fewer functions, or raise -DKRETACTIVE" },
	[TL_LOST_SYSCALL_RETURN] = { "system calls missed because too many were waiting to return",
				     "raise -DKRETACTIVE" },
	[TL_LOST_REARMING] = { "sites not probed because the kernel would not arm them again",
			       "free some memory, or test the condition in the handler" },
	[TL_LOST_CPU_COUNTER] = { "perf counters not opened on a CPU that came online",
				  "stop other users of the counters, and run the script again" },
	[TL_LOST_EXISTING_TASKS] = { "lists of running threads cut short, so that some had no "
				     "begin",
				     "free some memory" },
	[TL_LOST_TABLES] = { "files whose tables were too large or unsound, so that stacks and "
			     "names there are missing",
			     "free some memory, or raise -DSTP_MAXMEMORY" },
	[TL_LOST_LATE_TABLES] = { "files not read in time, so that names there are missing",
				  "give a target with -c or -x, or name addresses in an end "
				  "probe" },
	[TL_LOST_INTERNED_STACK] = { "stacks not kept for want of room",
				     "trace fewer threads, or for a shorter time" },
	[TL_LOST_SPECULATION_ROOM] = { "speculations cut short", "put less in each one" },
	[TL_LOST_TO_DEBUGGER] = { "sites left out of a process that is being debugged",
				  "remove the debugger's breakpoint there, or detach it" },
	[TL_LOST_TO_SHADOW_STACK] = { "sites on a call left out of a process with a shadow stack",
				      "probe the function that is called, or another line" },
};

void advise_on_fault(int64_t cause)
{
	if ((uint64_t)cause < ARRAY_SIZE(fault_advice) && fault_advice[cause])
		report_hint("%s", fault_advice[cause]);
}

const char *refusal_reason(int error)
{
	switch (error) {
	case EINVAL:
		return "probes are not allowed in that code";
	case EILSEQ:
		return "the address is not the start of an instruction";
	case EOPNOTSUPP:
	case KERNEL_ENOTSUPP:
		return "that kind of instruction cannot be probed";
	case EIO:
		return "the file is on a filesystem that uprobes cannot use";
	case EBUSY:
		return "another tracer holds it";
	case ENOMEM:
		return "there is too little memory";
	case ENOENT:
		return "this kernel does not have it";
	default:
		return strerror(error);
	}
}

const char *refusal_remedy(int error)
{
	return error == ENOMEM ? "free some, or for a return lower -DKRETACTIVE" :
				 "probe a caller or another line";
}

void report_losses(const u64 lost[TL_LOSS_CAUSES])
{
	for (size_t cause = 0; cause < ARRAY_SIZE(loss_advice); cause++) {
		if (!lost[cause])
			continue;
		fprintf(stderr, "WARNING: %" PRIu64 " %s\n", lost[cause], loss_advice[cause].what);
		report_hint("%s", loss_advice[cause].advice);
	}
}
