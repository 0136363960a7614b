// SPDX-License-Identifier: GPL-2.0-or-later
/* See usage.h. */
#include "translator/usage.h"

#include "config.h"
#include "translator/paths.h"

static const char usage[] =
	"Usage: tapline [OPTION]... SCRIPT.stp [ARGUMENT]...\n"
	"       tapline [OPTION]... -e SCRIPT [ARGUMENT]...\n"
	"       tapline [OPTION]... --example NAME [ARGUMENT]...\n"
	"       tapline [OPTION]... -l PROBE_POINT\n"
	"Trace Linux with a script in SystemTap's language. Options may follow the script.\n"
	"\n"
	"The script:\n"
	"  -e SCRIPT       run this text; a script named - is read from standard input\n"
	"  -E SCRIPT       add this text to the script\n"
	"  --example NAME  run a bundled script; without NAME, list them\n"
	"  -I FOLDER       look for tapsets in FOLDER first\n"
	"  -D NAME=VALUE   set a limit, such as MAXACTION or MAXSTRINGLEN\n"
	"  -G NAME=VALUE   set a global\n"
	"  -g              allow embedded C and writes to memory\n"
	"  -u              keep what has no effect\n"
	"  -P              probe functions after their prologues\n"
	"  -t              report the hits and the time of each probe\n"
	"  --compatible VERSION       speak the language of an older SystemTap\n"
	"  --skip-badvars             take a missing $variable as 0\n"
	"  --suppress-handler-errors  go on after errors, and count them\n"
	"  --suppress-time-limits     lift MAXACTION; needs -g\n"
	"  --no-global-var-display    do not print unread globals at the end\n"
	"\n"
	"The run:\n"
	"  -c COMMAND      start COMMAND once the probes are armed, and stop when it ends\n"
	"  -x PID          make PID the target\n"
	"  --target-namespaces=PID    have ns_pid() and its like go by those of PID\n"
	"  -T SECONDS      stop after SECONDS\n"
	"  -o FILE         write the script's output to FILE\n"
	"  --format=NAME   write its tables as text, json, csv, folded or html\n"
	"  -S MB[,COUNT]   start a new file every MB megabytes, and keep the last COUNT\n"
	"  -s MB           give each CPU this much buffer\n"
	"  -b              write a file for each CPU, for stap-merge\n"
	"  --vm[=KERNEL]   run in a throwaway virtual machine, which needs no root; KERNEL is\n"
	"                  a release, its first parts (6.1), or a kernel build tree\n"
	"  --vm-clock=instructions\n"
	"                  make that machine's clock count one nanosecond an instruction\n"
	"\n"
	"The build:\n"
	"  -p PASS         stop after 1 parsing, 2 elaboration, 3 generating C or 4 building\n"
	"  -m NAME         name the module, and leave NAME.ko in this folder\n"
	"  -r KERNEL       build for this kernel, not the running one\n"
	"  -B NAME=VALUE   set a variable of the kernel's makefiles\n"
	"  -k              keep the build folder\n"
	"  --sysroot=DIR   find the target's kernel and programs under DIR\n"
	"  --prepare       build the runtime and index the kernel now, so that no script waits\n"
	"  --disable-cache, --poison-cache, --clean-cache\n"
	"                  leave the cache alone, only write it, or shrink it to its limit\n"
	"\n"
	"Looking things up:\n"
	"  -l PROBE_POINT  list the matching probe points; -L adds their variables\n"
	"  --doc NAME      describe a function, an alias, a global or a macro\n"
	"  --dump-functions, --dump-probe-aliases, --dump-probe-types\n"
	"  --check-tapsets FOLDER\n"
	"                  check every tapset in FOLDER, and run nothing\n"
	"\n"
	"Messages:\n"
	"  -v              report progress; twice, show commands too\n"
	"  --vp DIGITS     the same, with a digit for each pass\n"
	"  -w, -W          show no warnings; treat warnings as errors\n"
	"  --color[=WHEN]  always, never or auto\n"
	"  -h, --help, -V, --version\n"
	"\n";

void print_usage(void)
{
	fputs(usage, stdout);
	printf("The site's tapsets are in %s\n", site_tapsets_folder());
}

void print_version(void)
{
	puts("tapline " PACKAGE_VERSION);
}
