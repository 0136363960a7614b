# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# For the cases that install Tapline.

# clone_checkout FOLDER: from ./origin, which gets the source as it is now, committed or not.
clone_checkout() {
	git init -q origin
	"$SUITE/../scripts/copy-checkout" origin
	git -C origin add -A
	git -C origin -c user.name=test -c user.email=test@example.org commit -qm test
	git clone -q "file://$PWD/origin" "$1"
}

time_lines() {
	tapline --vm="$KERNEL" --example linetimes kernel do_unlinkat -c 'touch /run/file; rm /run/file' |
		grep '^do_unlinkat: '
}

# build_revision COMMIT: makes ./older/tapline from the history.
build_revision() {
	mkdir source older
	git -C "$SUITE/.." archive "$1" | tar -xC source
	(cd older && autoreconf -i ../source && ../source/configure CFLAGS=-O0 && make -j"$(nproc)") &>build.log ||
		{ tail build.log >&2 && return 1; }
}
