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
	-ljansson -lxxhash -lzstd -liberty -lm -lpthread
stager_libraries = libstager.a libcommon.a -ldw -ldeflate -lZydis -lelf -ljansson -lseccomp -lunistring \
	-lxxhash -lz -lzstd -liberty -lm -lpthread

tapline_SOURCES = translator/main.c
tapline_LDADD = $(translator_libraries)

tapline_run_SOURCES = runtime/stager/main.c
tapline_run_LDADD = $(stager_libraries)

tapline_guest_init_SOURCES = translator/launch/guest_init.c
tapline_guest_init_LDADD = libcommon.a -liberty
tapline_guest_init_LDFLAGS = -static

include common/sources.am
include runtime/kernel/user/sources.am
include runtime/stager/sources.am
include translator/sources.am

# Installed as source, and compiled once for each kernel.
runtime_files = \
	$(user_runtime_files) \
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
	runtime/kernel/compat/fpu.h \
	runtime/kernel/compat/hrtimer.h \
	runtime/kernel/compat/inodes.h \
	runtime/kernel/compat/kretprobes.h \
	runtime/kernel/compat/modules.h \
	runtime/kernel/compat/moved.h \
	runtime/kernel/compat/rcu.h \
	runtime/kernel/compat/realtime.h \
	runtime/kernel/compat/syscore.h \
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
	runtime/kernel/hit_cost.c \
	runtime/kernel/hit_cost.h \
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
	runtime/kernel/providers/code_probe.h \
	runtime/kernel/providers/families.c \
	runtime/kernel/providers/ftrace.c \
	runtime/kernel/providers/ftrace.h \
	runtime/kernel/providers/guards.c \
	runtime/kernel/providers/guards.h \
	runtime/kernel/providers/kernel_calibration.c \
	runtime/kernel/providers/kernel_code.c \
	runtime/kernel/providers/kprobe_hooks.c \
	runtime/kernel/providers/kprobe_hooks.h \
	runtime/kernel/providers/lifecycle.c \
	runtime/kernel/providers/live_patches.c \
	runtime/kernel/providers/live_patches.h \
	runtime/kernel/providers/nesting.h \
	runtime/kernel/providers/netfilter.c \
	runtime/kernel/providers/optimiser.c \
	runtime/kernel/providers/optimiser.h \
	runtime/kernel/providers/paths.c \
	runtime/kernel/providers/paths.h \
	runtime/kernel/providers/perf.c \
	runtime/kernel/providers/process.c \
	runtime/kernel/providers/procfs.c \
	runtime/kernel/providers/profile.c \
	runtime/kernel/providers/returns.c \
	runtime/kernel/providers/returns.h \
	runtime/kernel/providers/syscall.c \
	runtime/kernel/providers/timer.c \
	runtime/kernel/providers/tracepoint.c \
	runtime/kernel/providers/user_code.c \
	runtime/kernel/providers/x86_kprobes.h \
	runtime/kernel/providers/x86_nesting.c \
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
	runtime/kernel/shards.c \
	runtime/kernel/shards.h \
	runtime/kernel/shelter.h \
	runtime/kernel/sleep.c \
	runtime/kernel/sleep.h \
	runtime/kernel/stacks.c \
	runtime/kernel/stacks.h \
	runtime/kernel/stat.c \
	runtime/kernel/stat.h \
	runtime/kernel/stock.c \
	runtime/kernel/stock.h \
	runtime/kernel/supplier.c \
	runtime/kernel/supplier.h \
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
	runtime/kernel/variables.c \
	runtime/kernel/variables.h \
	runtime/kernel/vectors.c \
	runtime/kernel/walk.c \
	runtime/kernel/walk.h \
	runtime/kernel/widths.h \
	runtime/kernel/x86.h \
	runtime/kernel/x86_multiply.h \
	runtime/kernel/x86_registers.h \
	runtime/recipe/floats.h \
	runtime/recipe/recipe.h \
	runtime/regex/regex.h \
	runtime/regex/search.c \
	runtime/report_abi.h \
	runtime/tables/checks.c \
	runtime/tables/checks.h \
	runtime/tables/inlines.h \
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
	NEWS \
	README.md \
	docs/counts.md \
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
