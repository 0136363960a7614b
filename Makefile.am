# SPDX-License-Identifier: GPL-2.0-or-later

AM_CPPFLAGS = -D_GNU_SOURCE -iquote . -iquote $(srcdir)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes \
	-Wno-unused-parameter -Wno-missing-field-initializers
ARFLAGS = cr
completionsdir = $(datadir)/bash-completion/completions
# systemd looks in lib, whatever the libdir.
systemdunitdir = $(prefix)/lib/systemd/system
if WERROR
AM_CFLAGS += -Werror
endif

bin_PROGRAMS = tapline tapline-run
pkglibexec_PROGRAMS = tapline-guest-init
noinst_LIBRARIES = libcommon.a libstager.a libtranslator.a
dist_man_MANS = docs/tapline.1 docs/tapline-run.8

translator_libraries = libtranslator.a libcommon.a -ldw -lbpf -larchive -ldeflate -lZydis -lelf \
	-ljansson -lxxhash -liberty -lm -lpthread
stager_libraries = libstager.a libcommon.a -ldw -lZydis -lelf -ljansson -lunistring -lxxhash \
	-liberty -lm -lpthread

tapline_SOURCES = translator/main.c
tapline_LDADD = $(translator_libraries)

tapline_run_SOURCES = runtime/stager/main.c
tapline_run_LDADD = $(stager_libraries)

tapline_guest_init_SOURCES = translator/launch/guest_init.c
tapline_guest_init_LDADD = libcommon.a -liberty
tapline_guest_init_LDFLAGS = -static

libcommon_a_SOURCES = \
	common/base.c \
	common/base.h \
	common/code/code_file.c \
	common/code/code_file.h \
	common/code/exits.c \
	common/code/exits.h \
	common/code/frame_rows.c \
	common/code/line_rows.c \
	common/code/line_rows.h \
	common/code/line_table.c \
	common/code/line_table.h \
	common/code/listing.c \
	common/code/listing.h \
	common/code/stubs.c \
	common/code/stubs.h \
	common/code/unit_loans.c \
	common/code/unit_loans.h \
	common/code/x86_64.c \
	common/code/x86_64.h \
	common/color.c \
	common/color.h \
	common/command.c \
	common/command.h \
	common/csv.c \
	common/csv.h \
	common/demangle.c \
	common/demangle.h \
	common/file.c \
	common/file.h \
	common/identity.c \
	common/identity.h \
	common/leb128.h \
	common/mappings.c \
	common/mappings.h \
	common/module.c \
	common/module.h \
	common/output.c \
	common/output.h \
	common/remote.h \
	common/run_options.c \
	common/run_options.h \
	common/threads.c \
	common/threads.h \
	runtime/format/histogram.c \
	runtime/format/printf.c \
	runtime/regex/search.c

libstager_a_SOURCES = \
	runtime/stager/advice.c \
	runtime/stager/advice.h \
	runtime/stager/answerer.c \
	runtime/stager/answerer.h \
	runtime/stager/bulk.c \
	runtime/stager/bulk.h \
	runtime/stager/child.c \
	runtime/stager/child.h \
	runtime/stager/course.c \
	runtime/stager/course.h \
	runtime/stager/file_tables.c \
	runtime/stager/file_tables.h \
	runtime/stager/info.c \
	runtime/stager/info.h \
	runtime/stager/input.c \
	runtime/stager/input.h \
	runtime/stager/loader.c \
	runtime/stager/loader.h \
	runtime/stager/merge.c \
	runtime/stager/merge.h \
	runtime/stager/metrics.c \
	runtime/stager/metrics.h \
	runtime/stager/options.c \
	runtime/stager/options.h \
	runtime/stager/printer.c \
	runtime/stager/printer.h \
	runtime/stager/reader.c \
	runtime/stager/reader.h \
	runtime/stager/recorder/backlog.c \
	runtime/stager/recorder/backlog.h \
	runtime/stager/recorder/channel.c \
	runtime/stager/recorder/channel.h \
	runtime/stager/recorder/keeper.c \
	runtime/stager/recorder/keeper.h \
	runtime/stager/recorder/recorder.h \
	runtime/stager/recorder/start.c \
	runtime/stager/recorder/visits.c \
	runtime/stager/report/data.c \
	runtime/stager/report/flame_graph.c \
	runtime/stager/report/html.c \
	runtime/stager/report/html.h \
	runtime/stager/report/perf_maps.c \
	runtime/stager/report/perf_maps.h \
	runtime/stager/report/report.c \
	runtime/stager/report/report.h \
	runtime/stager/report/sources.c \
	runtime/stager/report/sources.h \
	runtime/stager/report/table.c \
	runtime/stager/report/table.h \
	runtime/stager/report/text.c \
	runtime/stager/run.c \
	runtime/stager/run.h \
	runtime/stager/serve.c \
	runtime/stager/serve.h \
	runtime/stager/service.c \
	runtime/stager/service.h \
	runtime/stager/settings.c \
	runtime/stager/settings.h \
	runtime/stager/shell.c \
	runtime/stager/shell.h

libtranslator_a_SOURCES = \
	translator/base/bounds.c \
	translator/base/bounds.h \
	translator/base/cache.c \
	translator/base/cache.h \
	translator/base/compilation.c \
	translator/base/compilation.h \
	translator/base/diagnostic.c \
	translator/base/diagnostic.h \
	translator/base/distribution.c \
	translator/base/distribution.h \
	translator/base/examples.c \
	translator/base/examples.h \
	translator/base/exposure.c \
	translator/base/exposure.h \
	translator/base/job.c \
	translator/base/job.h \
	translator/base/kernel.c \
	translator/base/kernel.h \
	translator/base/kernel_modules.c \
	translator/base/kernel_modules.h \
	translator/base/leb128.c \
	translator/base/leb128.h \
	translator/base/limits.c \
	translator/base/limits.h \
	translator/base/options.h \
	translator/base/paths.c \
	translator/base/paths.h \
	translator/base/process.c \
	translator/base/process.h \
	translator/base/scratch.c \
	translator/base/scratch.h \
	translator/base/seal.c \
	translator/base/seal.h \
	translator/base/source.c \
	translator/base/source.h \
	translator/base/sysroot.c \
	translator/base/sysroot.h \
	translator/build/absences.c \
	translator/build/absences.h \
	translator/build/build.c \
	translator/build/build.h \
	translator/build/kbuild.c \
	translator/build/kit.c \
	translator/build/messages.c \
	translator/build/signing.c \
	translator/build/signing.h \
	translator/build/steps.h \
	translator/catalog/catalog.c \
	translator/catalog/catalog.h \
	translator/catalog/comments.c \
	translator/catalog/comments.h \
	translator/catalog/variables.c \
	translator/catalog/variables.h \
	translator/command_line.c \
	translator/command_line.h \
	translator/debuginfo/assembly.c \
	translator/debuginfo/assembly.h \
	translator/debuginfo/blocks.c \
	translator/debuginfo/blocks.h \
	translator/debuginfo/btf_types.c \
	translator/debuginfo/contents.c \
	translator/debuginfo/ctype.c \
	translator/debuginfo/ctype.h \
	translator/debuginfo/datum.c \
	translator/debuginfo/datum.h \
	translator/debuginfo/debug_files.c \
	translator/debuginfo/debug_files.h \
	translator/debuginfo/description.c \
	translator/debuginfo/description.h \
	translator/debuginfo/dies.c \
	translator/debuginfo/dies.h \
	translator/debuginfo/dwarf_location.c \
	translator/debuginfo/dwarf_stack.c \
	translator/debuginfo/dwarf_stack.h \
	translator/debuginfo/dwarf_types.c \
	translator/debuginfo/formula.c \
	translator/debuginfo/formula.h \
	translator/debuginfo/image.c \
	translator/debuginfo/image.h \
	translator/debuginfo/index.c \
	translator/debuginfo/index.h \
	translator/debuginfo/indexer.c \
	translator/debuginfo/inflate.c \
	translator/debuginfo/inflate.h \
	translator/debuginfo/kallsyms.c \
	translator/debuginfo/kallsyms.h \
	translator/debuginfo/line_table.c \
	translator/debuginfo/line_table.h \
	translator/debuginfo/lines.c \
	translator/debuginfo/lines.h \
	translator/debuginfo/linkage.c \
	translator/debuginfo/linkage.h \
	translator/debuginfo/location.c \
	translator/debuginfo/location.h \
	translator/debuginfo/marks.c \
	translator/debuginfo/marks.h \
	translator/debuginfo/modules.c \
	translator/debuginfo/modules.h \
	translator/debuginfo/names.c \
	translator/debuginfo/names.h \
	translator/debuginfo/naming.c \
	translator/debuginfo/naming.h \
	translator/debuginfo/outline.c \
	translator/debuginfo/outline.h \
	translator/debuginfo/paths.c \
	translator/debuginfo/paths.h \
	translator/debuginfo/pattern.c \
	translator/debuginfo/pattern.h \
	translator/debuginfo/program_symbols.c \
	translator/debuginfo/program_symbols.h \
	translator/debuginfo/remedies.c \
	translator/debuginfo/remedies.h \
	translator/debuginfo/scope.c \
	translator/debuginfo/scope.h \
	translator/debuginfo/scoped_names.c \
	translator/debuginfo/scoped_names.h \
	translator/debuginfo/search.c \
	translator/debuginfo/search.h \
	translator/debuginfo/symbol_table.c \
	translator/debuginfo/symbol_table.h \
	translator/debuginfo/symbols.c \
	translator/debuginfo/symbols.h \
	translator/debuginfo/tracepoints.c \
	translator/debuginfo/tracepoints.h \
	translator/debuginfo/variables.c \
	translator/debuginfo/variables.h \
	translator/debuginfo/vmlinux.c \
	translator/debuginfo/vmlinux.h \
	translator/debuginfo/x86_64_abi.c \
	translator/doctor/cures.c \
	translator/doctor/cures.h \
	translator/doctor/doctor.c \
	translator/doctor/doctor.h \
	translator/driver/passes.c \
	translator/driver/passes.h \
	translator/driver/prepare.c \
	translator/driver/prepare.h \
	translator/emit/access.c \
	translator/emit/embedded.c \
	translator/emit/emit.c \
	translator/emit/emit.h \
	translator/emit/emitter.c \
	translator/emit/emitter.h \
	translator/emit/expression.c \
	translator/emit/globals.c \
	translator/emit/print.c \
	translator/emit/recipes.c \
	translator/emit/regex.c \
	translator/emit/routine.c \
	translator/emit/saved.c \
	translator/emit/sites.c \
	translator/emit/statement.c \
	translator/emit/statistics.c \
	translator/emit/tables.c \
	translator/emit/target.c \
	translator/launch/guest.h \
	translator/launch/initramfs.c \
	translator/launch/initramfs.h \
	translator/launch/launch.c \
	translator/launch/launch.h \
	translator/launch/qemu.c \
	translator/launch/qemu.h \
	translator/launch/share.c \
	translator/launch/share.h \
	translator/launch/vm.c \
	translator/launch/vm.h \
	translator/option_table.c \
	translator/option_table.h \
	translator/providers/code.c \
	translator/providers/code.h \
	translator/providers/forms.c \
	translator/providers/forms.h \
	translator/providers/fragile.c \
	translator/providers/fragile.h \
	translator/providers/guards.c \
	translator/providers/guards.h \
	translator/providers/kernel_address.c \
	translator/providers/kernel_address.h \
	translator/providers/kernel_code.c \
	translator/providers/libraries.c \
	translator/providers/libraries.h \
	translator/providers/lifecycle.c \
	translator/providers/marks.c \
	translator/providers/netfilter.c \
	translator/providers/perf.c \
	translator/providers/process.c \
	translator/providers/procfs.c \
	translator/providers/program_files.c \
	translator/providers/program_files.h \
	translator/providers/programs.c \
	translator/providers/programs.h \
	translator/providers/provider.c \
	translator/providers/provider.h \
	translator/providers/stubs.c \
	translator/providers/syscall.c \
	translator/providers/timer.c \
	translator/providers/tracepoint.c \
	translator/providers/user_code.c \
	translator/providers/user_sites.c \
	translator/providers/user_sites.h \
	translator/regex/automaton.c \
	translator/regex/pattern.c \
	translator/regex/regex.h \
	translator/remote/fleet.c \
	translator/remote/fleet.h \
	translator/remote/host.c \
	translator/remote/host.h \
	translator/remote/lines.c \
	translator/remote/lines.h \
	translator/remote/modules.c \
	translator/remote/modules.h \
	translator/sema/aliases.c \
	translator/sema/aliases.h \
	translator/sema/binding.c \
	translator/sema/broken.c \
	translator/sema/builtins.h \
	translator/sema/calls.c \
	translator/sema/carried.c \
	translator/sema/checks.c \
	translator/sema/checks.h \
	translator/sema/conditions.c \
	translator/sema/declarations.c \
	translator/sema/defined.c \
	translator/sema/effects.c \
	translator/sema/elaborate.c \
	translator/sema/embedded.c \
	translator/sema/embedded.h \
	translator/sema/evaluate.c \
	translator/sema/filters.c \
	translator/sema/fold.c \
	translator/sema/generated.c \
	translator/sema/handlers.c \
	translator/sema/handlers.h \
	translator/sema/library.c \
	translator/sema/library.h \
	translator/sema/listing.c \
	translator/sema/listing.h \
	translator/sema/names.c \
	translator/sema/operators.c \
	translator/sema/passes.h \
	translator/sema/paths.c \
	translator/sema/points.c \
	translator/sema/primitives.c \
	translator/sema/print.c \
	translator/sema/program.h \
	translator/sema/prune.c \
	translator/sema/resolver.h \
	translator/sema/roots.c \
	translator/sema/saved.c \
	translator/sema/search.c \
	translator/sema/search.h \
	translator/sema/sharing.c \
	translator/sema/shelf.c \
	translator/sema/shelf.h \
	translator/sema/source_lines.c \
	translator/sema/specialize.c \
	translator/sema/specialize.h \
	translator/sema/statements.c \
	translator/sema/statistics.c \
	translator/sema/survey.c \
	translator/sema/target.h \
	translator/sema/targets.c \
	translator/sema/threads.c \
	translator/sema/threads.h \
	translator/sema/trust.c \
	translator/sema/trust.h \
	translator/sema/type_sources.c \
	translator/sema/types.c \
	translator/sema/unread.c \
	translator/sema/usage.c \
	translator/sema/variable_lists.c \
	translator/sema/weights.c \
	translator/syntax/actions.c \
	translator/syntax/actions.h \
	translator/syntax/arguments.c \
	translator/syntax/conditionals.c \
	translator/syntax/literal.c \
	translator/syntax/literal.h \
	translator/syntax/macros.c \
	translator/syntax/parse.c \
	translator/syntax/parse.h \
	translator/syntax/primitive.h \
	translator/syntax/printer.c \
	translator/syntax/printer.h \
	translator/syntax/recovery.c \
	translator/syntax/token.h \
	translator/syntax/tree.c \
	translator/syntax/tree.h \
	translator/syscalls/aliases.c \
	translator/syscalls/aliases.h \
	translator/syscalls/signatures.c \
	translator/syscalls/syscalls.c \
	translator/syscalls/syscalls.h \
	translator/syscalls/table.c \
	translator/syscalls/table.h \
	translator/toolchain/builder.c \
	translator/toolchain/builder.h \
	translator/toolchain/headers.c \
	translator/toolchain/headers.h \
	translator/toolchain/toolchain.c \
	translator/usage.c \
	translator/usage.h
nodist_libtranslator_a_SOURCES = translator/syntax/lexer.c translator/syntax/parser.c

# Installed as source, and compiled once for each kernel.
runtime_files = \
	runtime/abi.h \
	runtime/format/format.h \
	runtime/format/histogram.c \
	runtime/format/printf.c \
	runtime/kernel/Kbuild \
	runtime/kernel/alarm.c \
	runtime/kernel/alarm.h \
	runtime/kernel/allowance.h \
	runtime/kernel/budget.c \
	runtime/kernel/budget.h \
	runtime/kernel/clocks/calibration.c \
	runtime/kernel/clocks/calibration.h \
	runtime/kernel/clocks/clocks.c \
	runtime/kernel/clocks/clocks.h \
	runtime/kernel/clocks/samples.c \
	runtime/kernel/clocks/samples.h \
	runtime/kernel/clocks/trials.c \
	runtime/kernel/clocks/trials.h \
	runtime/kernel/compat/hrtimer.h \
	runtime/kernel/compat/inodes.h \
	runtime/kernel/compat/modules.h \
	runtime/kernel/compat/moved.h \
	runtime/kernel/compat/rcu.h \
	runtime/kernel/compat/realtime.h \
	runtime/kernel/compat/tracing.h \
	runtime/kernel/compat/uprobes.h \
	runtime/kernel/compat/workqueues.h \
	runtime/kernel/context.h \
	runtime/kernel/control.c \
	runtime/kernel/embedded.h \
	runtime/kernel/foreign.c \
	runtime/kernel/foreign.h \
	runtime/kernel/gates.c \
	runtime/kernel/gates.h \
	runtime/kernel/globals.c \
	runtime/kernel/globals.h \
	runtime/kernel/guru.c \
	runtime/kernel/guru.h \
	runtime/kernel/lines.c \
	runtime/kernel/lines.h \
	runtime/kernel/lock.c \
	runtime/kernel/lock.h \
	runtime/kernel/machine.c \
	runtime/kernel/machine.h \
	runtime/kernel/map.h \
	runtime/kernel/match.c \
	runtime/kernel/match.h \
	runtime/kernel/memory.c \
	runtime/kernel/memory.h \
	runtime/kernel/objects.c \
	runtime/kernel/objects.h \
	runtime/kernel/output.c \
	runtime/kernel/output.h \
	runtime/kernel/overload.c \
	runtime/kernel/overload.h \
	runtime/kernel/page_cache.c \
	runtime/kernel/paging.c \
	runtime/kernel/paging.h \
	runtime/kernel/pending.c \
	runtime/kernel/pending.h \
	runtime/kernel/places.c \
	runtime/kernel/places.h \
	runtime/kernel/pool.c \
	runtime/kernel/pool.h \
	runtime/kernel/primitives.c \
	runtime/kernel/primitives.h \
	runtime/kernel/program.h \
	runtime/kernel/providers/families.c \
	runtime/kernel/providers/ftrace.c \
	runtime/kernel/providers/ftrace.h \
	runtime/kernel/providers/guards.c \
	runtime/kernel/providers/guards.h \
	runtime/kernel/providers/kernel_calibration.c \
	runtime/kernel/providers/kernel_code.c \
	runtime/kernel/providers/lifecycle.c \
	runtime/kernel/providers/netfilter.c \
	runtime/kernel/providers/optimiser.c \
	runtime/kernel/providers/optimiser.h \
	runtime/kernel/providers/perf.c \
	runtime/kernel/providers/process.c \
	runtime/kernel/providers/procfs.c \
	runtime/kernel/providers/profile.c \
	runtime/kernel/providers/syscall.c \
	runtime/kernel/providers/timer.c \
	runtime/kernel/providers/tracepoint.c \
	runtime/kernel/providers/user_code.c \
	runtime/kernel/providers/x86_kprobes.h \
	runtime/kernel/questions.c \
	runtime/kernel/questions.h \
	runtime/kernel/quoting.c \
	runtime/kernel/quoting.h \
	runtime/kernel/recipes.c \
	runtime/kernel/refusals.c \
	runtime/kernel/refusals.h \
	runtime/kernel/registers.c \
	runtime/kernel/reports/cells.c \
	runtime/kernel/reports/cells.h \
	runtime/kernel/reports/interned.c \
	runtime/kernel/reports/speculations.c \
	runtime/kernel/runner.c \
	runtime/kernel/runner.h \
	runtime/kernel/runtime.c \
	runtime/kernel/saved.c \
	runtime/kernel/saved.h \
	runtime/kernel/scans.c \
	runtime/kernel/script.h \
	runtime/kernel/session.c \
	runtime/kernel/session.h \
	runtime/kernel/shelter.h \
	runtime/kernel/stacks.c \
	runtime/kernel/stacks.h \
	runtime/kernel/stat.c \
	runtime/kernel/stat.h \
	runtime/kernel/stock.c \
	runtime/kernel/stock.h \
	runtime/kernel/surroundings.c \
	runtime/kernel/surroundings.h \
	runtime/kernel/syscalls/arguments.c \
	runtime/kernel/syscalls/constants.c \
	runtime/kernel/syscalls/decoder.h \
	runtime/kernel/syscalls/kinds.h \
	runtime/kernel/syscalls/records.c \
	runtime/kernel/syscalls/syscalls.h \
	runtime/kernel/table.c \
	runtime/kernel/table.h \
	runtime/kernel/target.c \
	runtime/kernel/target.h \
	runtime/kernel/tasks.c \
	runtime/kernel/tasks.h \
	runtime/kernel/text.c \
	runtime/kernel/text.h \
	runtime/kernel/thread.c \
	runtime/kernel/thread.h \
	runtime/kernel/timing.c \
	runtime/kernel/timing.h \
	runtime/kernel/tolls.h \
	runtime/kernel/tracepoints.h \
	runtime/kernel/traits.h \
	runtime/kernel/transport.c \
	runtime/kernel/transport.h \
	runtime/kernel/unwind.c \
	runtime/kernel/unwind.h \
	runtime/kernel/user/breakpoints.c \
	runtime/kernel/user/breakpoints.h \
	runtime/kernel/user/calls.c \
	runtime/kernel/user/calls.h \
	runtime/kernel/user/course.c \
	runtime/kernel/user/course.h \
	runtime/kernel/user/files.c \
	runtime/kernel/user/files.h \
	runtime/kernel/user/follow.c \
	runtime/kernel/user/lookup.c \
	runtime/kernel/user/space_table.h \
	runtime/kernel/user/spaces.c \
	runtime/kernel/user/spaces.h \
	runtime/kernel/user/stacks.c \
	runtime/kernel/user/stacks.h \
	runtime/kernel/user/unwinder.c \
	runtime/kernel/user/unwinder.h \
	runtime/kernel/variables.c \
	runtime/kernel/variables.h \
	runtime/kernel/walk.c \
	runtime/kernel/walk.h \
	runtime/kernel/widths.h \
	runtime/kernel/x86.h \
	runtime/kernel/x86_multiply.h \
	runtime/kernel/x86_registers.h \
	runtime/recipe/recipe.h \
	runtime/regex/regex.h \
	runtime/regex/search.c \
	runtime/report_abi.h \
	runtime/tables/checks.c \
	runtime/tables/checks.h \
	runtime/tables/lines.h \
	runtime/types.h \
	runtime/user_abi.h

example_files = \
	examples/profiling/callflow.stp \
	examples/profiling/callrate.stp \
	examples/profiling/funclatency.stp \
	examples/profiling/functimes.stp \
	examples/profiling/hotkernel.stp \
	examples/profiling/hotuser.stp \
	examples/profiling/linetimes.stp \
	examples/profiling/offcpu.stp \
	examples/profiling/slowcalls.stp

nobase_dist_pkgdata_DATA = $(runtime_files) $(example_files)
dist_doc_DATA = \
	README.md \
	docs/internals.md \
	docs/language.md \
	docs/performance.md \
	docs/probes.md \
	docs/production.md \
	docs/profiling.md \
	docs/safety.md \
	docs/systemtap.md \
	docs/tapsets.md \
	docs/testing.md \
	docs/troubleshooting.md \
	docs/tutorial.md \
	docs/user-programs.md

nodist_systemdunit_DATA = data/tapline@.service data/tapline-run@.service

BUILT_SOURCES = locations.h runtime-digest.h source-tree translator/syntax/parser.h
CLEANFILES = $(BUILT_SOURCES) $(nodist_systemdunit_DATA) $(nodist_libtranslator_a_SOURCES)
EXTRA_DIST = data debian dev docs/man docs/reference tapsets \
	translator/syntax/lexer.l translator/syntax/parser.y

translator/syntax/parser.c: translator/syntax/parser.y
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(BISON) -Wall --defines=translator/syntax/parser.h -o $@ $<

translator/syntax/parser.h: translator/syntax/parser.c
	@test -f $@ || { rm $< && $(MAKE) $(AM_MAKEFLAGS) $<; }

translator/syntax/lexer.c: translator/syntax/lexer.l
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(LEX) -o $@ $<

# The prefix can be changed on make's command line, so this is checked on every run.
locations.h: FORCE
	@printf '#define TAPLINE_%s "%s"\n' BINDIR '$(bindir)' DATADIR '$(pkgdatadir)' \
		LIBEXECDIR '$(pkglibexecdir)' SYSCONFDIR '$(sysconfdir)' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

data/%.service: data/%.service.in locations.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)sed 's|[@]bindir@|$(bindir)|g; s|[@]sysconfdir@|$(sysconfdir)|g' $< >$@

# Part of the cache's key for a built runtime, so it covers the code that builds one too.
runtime-digest.h: $(runtime_files) translator/build/absences.c translator/build/kbuild.c \
		  translator/build/kit.c translator/toolchain/builder.c
	$(AM_V_GEN)printf '#define RUNTIME_DIGEST "%.40s"\n' "$$(cat $^ | sha1sum)" >$@

# Tells the programs that they are in the build folder, and where their data is.
source-tree:
	$(AM_V_GEN)$(LN_S) $(srcdir) $@

# The library, and the pages that are generated from it, go by the folder.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(sysconfdir)/tapline/scripts' '$(DESTDIR)$(sysconfdir)/tapline/tapsets' \
		'$(DESTDIR)$(pkgdatadir)/tapsets' '$(DESTDIR)$(docdir)/reference' \
		'$(DESTDIR)$(mandir)/man3' '$(DESTDIR)$(completionsdir)'
	$(INSTALL_DATA) '$(srcdir)'/tapsets/* '$(DESTDIR)$(pkgdatadir)/tapsets'
	$(INSTALL_DATA) '$(srcdir)'/docs/reference/* '$(DESTDIR)$(docdir)/reference'
	$(INSTALL_DATA) '$(srcdir)'/docs/man/* '$(DESTDIR)$(mandir)/man3'
	$(INSTALL_DATA) '$(srcdir)/data/tapline.bash' '$(DESTDIR)$(completionsdir)/tapline'
	$(INSTALL_DATA) '$(srcdir)/data/tapline-run.bash' '$(DESTDIR)$(completionsdir)/tapline-run'

# SystemTap's names, for #! lines and wrappers: a folder, a file there, and the link to it.
stap_links = '$(bindir)' tapline stap '$(bindir)' tapline-run staprun \
	'$(mandir)/man1' tapline.1 stap.1 '$(mandir)/man8' tapline-run.8 staprun.8 \
	'$(completionsdir)' tapline stap '$(completionsdir)' tapline-run staprun
for_each_stap_link = set -e -- $(stap_links); while test -n "$$1"; do \
	file=$$2 link='$(DESTDIR)'$$1/$$3; shift 3; $(1); done

# SystemTap's own files are never replaced or removed.
.PHONY: install-stap-links
install-stap-links: install
	@$(call for_each_stap_link,test "$$(readlink "$$link")" = $$file || $(LN_S) $$file "$$link")

uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)/tapsets' '$(DESTDIR)$(docdir)/reference'
	rm -f '$(DESTDIR)$(mandir)'/man3/tapset-*.3tapline \
		'$(DESTDIR)$(completionsdir)/tapline' '$(DESTDIR)$(completionsdir)/tapline-run'
	@$(call for_each_stap_link,test "$$(readlink "$$link")" != $$file || rm "$$link")

.PHONY: FORCE

include testsuite/Makefile.am
