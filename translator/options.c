// SPDX-License-Identifier: GPL-2.0-or-later
/* See options.h. */
#include "translator/options.h"

#include <ctype.h>
#include <getopt.h>

#include "common/module.h"
#include "config.h"
#include "runtime/abi.h"
#include "translator/examples.h"

static const char usage[] =
	"Usage: tapline [OPTION]... SCRIPT.stp [ARGUMENT]...\n"
	"       tapline [OPTION]... -e SCRIPT [ARGUMENT]...\n"
	"       tapline [OPTION]... --example NAME [ARGUMENT]...\n"
	"       tapline [OPTION]... -l PROBE_POINT\n"
	"Trace Linux with a script in SystemTap's language. Options may follow the script.\n"
	"\n"
	"The script:\n"
	"  -e SCRIPT       run this text\n"
	"  -E SCRIPT       add this text to the script\n"
	"  --example NAME  run a bundled script; without NAME, list them\n"
	"  -I FOLDER       look for tapsets in FOLDER first\n"
	"  -D NAME=VALUE   set a limit, such as MAXACTION or MAXSTRINGLEN\n"
	"  -l PROBE_POINT  list the matching probe points\n"
	"  -L PROBE_POINT  list them with their variables\n"
	"\n"
	"The run:\n"
	"  -c COMMAND      start COMMAND once the probes are armed, and stop when it ends\n"
	"  -x PID          make PID the target\n"
	"  -o FILE         write the script's output to FILE\n"
	"  -T SECONDS      stop after SECONDS\n"
	"  --vm[=KERNEL]   run in a throwaway virtual machine, which needs no root; KERNEL is\n"
	"                  a release, its first parts (6.1), or a kernel build tree\n"
	"  --vm-clock=instructions\n"
	"                  make that machine's clock count one nanosecond an instruction\n"
	"\n"
	"The build:\n"
	"  -p PASS         stop after 1 parsing, 2 elaboration, 3 generating C, 4 building, 5 "
	"running\n"
	"  -m NAME         name the module, and leave NAME.ko in this folder\n"
	"  -r KERNEL       build for this kernel, not the running one\n"
	"  -k              keep the build folder\n"
	"\n"
	"  -v              report progress; twice, show commands too\n"
	"  -w              show no warnings\n"
	"  -h, --help\n"
	"  -V, --version\n";

enum long_option {
	OPTION_EXAMPLE = 256,
	OPTION_VM,
	OPTION_VM_CLOCK,
};

static const struct option long_options[] = {
	{ "example", optional_argument, NULL, OPTION_EXAMPLE },
	{ "vm", optional_argument, NULL, OPTION_VM },
	{ "vm-clock", required_argument, NULL, OPTION_VM_CLOCK },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static const struct limit {
	const char *name;
	size_t offset;
	int64_t lowest, highest;
} limit_table[] = {
	{ "MAXACTION", offsetof(struct limits, actions), 1, INT64_MAX / 16 },
	{ "MAXACTION_INTERRUPTIBLE", offsetof(struct limits, thread_actions), 1, INT64_MAX / 2 },
	{ "MAXSTRINGLEN", offsetof(struct limits, string_bytes), 16, 65536 },
	{ "MAXMAPENTRIES", offsetof(struct limits, map_rows), 1, INT32_MAX },
	{ "MAXNESTING", offsetof(struct limits, nesting), 1, 1000 },
	{ "STP_MAXMEMORY", offsetof(struct limits, memory_kb), 1024, INT64_MAX / 1024 },
	{ "HIST_WIDTH", offsetof(struct limits, histogram_width), 1, 1000 },
	{ "HIST_ELISION", offsetof(struct limits, histogram_elision), -1, TL_MAX_BUCKETS },
};

static const struct limits default_limits = {
	.string_bytes = 512,
	.nesting = 32,
	.histogram_width = 50,
	.histogram_elision = 2,
};

struct parse_state {
	struct options *options;
	char **unknown_macros;
	bool wants_example;
	bool has_clock;
	int script_count;
};

static bool take_definition(struct parse_state *state, const char *definition)
{
	const char *value = strchrnul(definition, '=');
	AUTO_FREE char *name = xstrndup(definition, (size_t)(value - definition));

	for (const struct limit *limit = limit_table; limit < limit_table + ARRAY_SIZE(limit_table);
	     limit++) {
		int64_t *field = (int64_t *)((char *)&state->options->limits + limit->offset);

		if (!streq(name, limit->name))
			continue;
		if (*value && parse_integer(value + 1, limit->lowest, limit->highest, field))
			return true;
		report_error("-D%s does not give %s a usable value", definition, name);
		report_hint("give a whole number from %jd to %jd", (intmax_t)limit->lowest,
			    (intmax_t)limit->highest);
		return false;
	}
	add_word(&state->unknown_macros, "%s", name);
	return true;
}

static bool take_module_name(struct options *options, char *name)
{
	size_t length = strlen(name) - (ends_with(name, ".ko") ? strlen(".ko") : 0);
	bool valid = length > 0 && length <= MODULE_NAME_MAX;

	for (size_t i = 0; i < length; i++)
		valid = valid && (isalnum((unsigned char)name[i]) || name[i] == '_');
	if (!valid) {
		report_error("'%s' cannot name a module", name);
		report_hint("use up to %d letters, digits and underscores", MODULE_NAME_MAX);
		return false;
	}
	name[length] = '\0';
	options->module_name = name;
	return true;
}

static bool take_pass(struct options *options, const char *argument)
{
	int64_t pass;

	if (!parse_integer(argument, PASS_PARSE, PASS_RUN, &pass)) {
		report_error("there is no pass '%s'", argument);
		report_hint("-p takes 1 (parse), 2 (elaborate), 3 (C), 4 (module) or 5 (run)");
		return false;
	}
	options->last_pass = (enum pass)pass;
	return true;
}

static bool take_kernel(struct options *options, const char *kernel)
{
	if (options->kernel && !streq(options->kernel, kernel)) {
		report_error("two kernels are given: %s and %s", options->kernel, kernel);
		report_hint("give one, with -r or with --vm=");
		return false;
	}
	options->kernel = kernel;
	return true;
}

static bool take_clock(struct parse_state *state, const char *clock)
{
	state->has_clock = true;
	state->options->count_instructions = streq(clock, "instructions");
	if (state->options->count_instructions || streq(clock, "real"))
		return true;
	report_error("there is no clock called '%s'", clock);
	report_hint("use --vm-clock=instructions or --vm-clock=real");
	return false;
}

static bool take_option(struct parse_state *state, int letter, char *argument)
{
	struct options *options = state->options;

	switch (letter) {
	case 'e':
		options->script_text = argument;
		state->script_count++;
		return true;
	case 'l':
	case 'L':
		options->listed_point = argument;
		options->list_variables = letter == 'L';
		state->script_count++;
		return true;
	case OPTION_EXAMPLE:
		options->example = argument;
		state->wants_example = !argument;
		state->script_count++;
		return true;
	case 'E':
		add_word(&options->extra_scripts, "%s", argument);
		return true;
	case 'I':
		add_word(&options->library_folders, "%s", argument);
		return true;
	case 'D':
		return take_definition(state, argument);
	case 'p':
		return take_pass(options, argument);
	case 'm':
		return take_module_name(options, argument);
	case 'r':
		return take_kernel(options, argument);
	case 'k':
		options->keep_build_folder = true;
		return true;
	case OPTION_VM:
		options->in_vm = true;
		return !argument || take_kernel(options, argument);
	case OPTION_VM_CLOCK:
		return take_clock(state, argument);
	default:
		return run_options_take(&options->run, letter, argument);
	}
}

static bool check_combinations(const struct parse_state *state)
{
	const struct options *options = state->options;

	if (state->script_count > 1) {
		report_error("more than one script is given");
		report_hint("give one of -e, -l, -L and --example; -E adds text to a script");
	} else if (!state->script_count && !options->argument_count) {
		report_error("no script is given");
		report_hint("try: tapline --vm -e 'probe oneshot { println(\"hello\") }', or -h");
	} else if (state->has_clock && !options->in_vm) {
		report_error("--vm-clock sets the clock of a virtual machine, and there is none");
		report_hint("add --vm");
	} else if (options->in_vm && options->run.pid) {
		report_error("-x names a process of this machine, which a virtual one cannot see");
		report_hint("start the program inside it with -c, or leave out --vm");
	} else {
		return true;
	}
	return false;
}

static enum options_result finish(const struct parse_state *state)
{
	struct options *options = state->options;

	if (!check_combinations(state))
		return OPTIONS_WRONG;
	if (state->wants_example && !options->argument_count) {
		examples_list();
		return OPTIONS_ANSWERED;
	}
	if (options->listed_point)
		options->last_pass = PASS_ELABORATE;
	if (state->wants_example || !state->script_count) {
		*(state->wants_example ? &options->example : &options->script_path) =
			*options->arguments++;
		options->argument_count--;
	}
	for (char **name = state->unknown_macros; name && *name && !options->run.no_warnings;
	     name++)
		report_warning("-D%s has no effect; man tapline lists the limits", *name);
	return OPTIONS_READY;
}

static enum options_result parse_words(struct parse_state *state, int argc, char **argv)
{
	int letter;

	while ((letter = getopt_long(argc, argv, ":e:E:I:D:l:L:p:m:r:khV" RUN_OPTION_LETTERS,
				     long_options, NULL)) > 0) {
		if (letter == 'h' || letter == 'V') {
			fputs(letter == 'h' ? usage : "tapline " PACKAGE_VERSION "\n", stdout);
			return OPTIONS_ANSWERED;
		}
		if (letter == '?' || letter == ':') {
			report_bad_option(letter, argv);
			return OPTIONS_WRONG;
		}
		if (!take_option(state, letter, optarg))
			return OPTIONS_WRONG;
	}
	state->options->arguments = argv + optind;
	state->options->argument_count = (size_t)(argc - optind);
	return finish(state);
}

enum options_result options_init(struct options *options, int argc, char **argv)
{
	struct parse_state state = { .options = options };
	enum options_result result;

	*options = (struct options){ .last_pass = PASS_RUN, .limits = default_limits };
	result = parse_words(&state, argc, argv);
	freeargv(state.unknown_macros);
	return result;
}

void options_deinit(struct options *options)
{
	freeargv(options->extra_scripts);
	freeargv(options->library_folders);
}
