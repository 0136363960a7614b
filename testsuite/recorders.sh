# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# For cases with one recorder, of script.ko.

# tell FILE TEXT: writes to one of its procfs files.
tell() {
	printf %s "$2" >"/proc/systemtap/script/$1"
}

is_in_state() {
	[[ $(tapline-run --list | cut -f3) == "$1" ]]
}

# has_unread BYTES
has_unread() {
	[[ $(tapline-run --list | cut -f4) == "$1" ]]
}

nothing_recorded() {
	nothing_loaded && ! compgen -G '/run/tapline/*' >/dev/null
}
