# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Sourced by the shell code of every case.
set -euo pipefail

translate() {
	tapline -r "$KERNEL" "$@"
}

# compile NAME [OPTION]...: makes NAME.ko of NAME.stp.
compile() {
	translate -p4 -m "$1" "$1.stp" "${@:2}" >/dev/null
}

# await COMMAND...: until it succeeds. The limit on the whole case ends a hopeless wait.
await() {
	until "$@"; do
		sleep 0.1
	done
}

# start NAME COMMAND...: runs tapline or tapline-run in the background, with its output in NAME.out
# and NAME.err, until its probes are armed. Its pid is then in $!.
start() {
	local name=$1
	shift

	: >"$name.err"
	"$@" -v >"$name.out" 2>"$name.err" &
	until grep -q 'probes are armed' "$name.err"; do
		kill -0 $! || { cat "$name.err" >&2 && return 1; }
		sleep 0.1
	done
}

# status_of COMMAND...: runs it, and prints its status.
status_of() {
	local status=0

	"$@" || status=$?
	echo "status $status"
}

nothing_loaded() {
	! compgen -G '/proc/tapline-*' >/dev/null
}

# Prints what is armed, of kprobes and ftrace.
armed_probes() {
	cat /sys/kernel/debug/kprobes/list /sys/kernel/tracing/enabled_functions
}

# fake_kernel FOLDER: a copy of the kernel's files, as links, that a case can take parts from.
# TAPLINE_KERNELS then leads there, and it is called 9.9-fake.
fake_kernel() {
	local modules=$1/root/lib/modules/9.9-fake

	mkdir -p "$modules" "$1/root/usr/lib/debug/boot"
	cp -rs "$(realpath "$KERNEL_HEADERS")" "$modules/build"
	rm -f "$modules/build/vmlinux"
	TAPLINE_KERNELS=$(realpath "$1")
	export TAPLINE_KERNELS
}

# From here on, the kernel has no DWARF, and nor has a module from copy_subject.
hide_debuginfo() {
	export TAPLINE_DEBUGINFO_PATH=/nowhere
}

# Puts subject.ko, which is built once for each kernel, in the current folder.
copy_subject() {
	local folder=$FIXTURES/subject-$KERNEL

	(
		flock 9
		[[ -e $folder/done ]] && exit
		cp -r "$SUITE/fixtures/subject" "$folder"
		make -s -C "$KERNEL_HEADERS" M="$folder" CONFIG_DEBUG_INFO_BTF_MODULES= modules
		pahole -J --btf_base "$KERNEL_VMLINUX" "$folder/subject.ko"
		touch "$folder/done"
	) 9>"$folder.lock"
	cp "$folder/subject.ko" .
	[[ -z ${TAPLINE_DEBUGINFO_PATH-} ]] || strip --strip-debug subject.ko
}

# with_subject COMMAND...: in a guest, runs it while subject.ko is loaded.
with_subject() {
	local status=0

	load-module subject.ko ''
	"$@" || status=$?
	await unload-module subject
	return "$status"
}

is_served() {
	python3 -c 'import sys, urllib.request as r; r.urlopen(sys.argv[1])' \
		"$DEBUGINFOD_URLS/buildid/$(readelf -n "$1" | sed -n 's/.*Build ID: //p')/debuginfo" 2>/dev/null
}

# Copies subject.ko, and has a debuginfod on loopback serve its DWARF and the kernel's.
serve_debuginfo() {
	local port

	mkdir served
	(cd served && TAPLINE_DEBUGINFO_PATH='' copy_subject)
	copy_subject
	ln "$KERNEL_VMLINUX" served/vmlinux 2>/dev/null || cp "$KERNEL_VMLINUX" served/vmlinux
	port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
	debuginfod -p "$port" -d :memory: -F served 2>server.log &
	trap 'kill $!' EXIT
	export DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$PWD/fetched no_proxy=127.0.0.1
	await is_served subject.ko
	await is_served served/vmlinux
}
