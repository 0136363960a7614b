# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Guests that run sshd, for --remote. Each is reached through a port of the loopback interface, and
# can reach nothing itself.
guests=()
trap 'kill "${guests[@]}" 2>/dev/null' EXIT
ssh-keygen -q -t ed25519 -N '' -f host_key
ssh-keygen -q -t ed25519 -N '' -f user_key
echo "guest $(<host_key.pub)" >known_hosts
cat >ssh_config <<END
HostName 127.0.0.1
User root
IdentityFile $PWD/user_key
IdentitiesOnly yes
HostKeyAlias guest
UserKnownHostsFile $PWD/known_hosts
KexAlgorithms curve25519-sha256
END
export TAPLINE_SSH="ssh -F $PWD/ssh_config"

# name_host NAME: has ssh know it, at a free port, which is then in $port.
name_host() {
	port=$(free_port)
	printf 'Host %s\nPort %s\n' "$1" "$port" >>ssh_config
}

# boot_host NAME KERNEL
boot_host() {
	name_host "$1"
	mkdir "$1"
	(
		cd "$1" || exit
		KERNEL_MODULES=$("$BUILD/testsuite/in-guest" --describe "$2" | sed -n 's/^modules=//p')
		export KERNEL_MODULES
		copy_modules virtio_net
		add_qemu_options -netdev "user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:$port-:22" \
			-device virtio-net-pci,netdev=net,romfile=
		exec "$BUILD/testsuite/in-guest" "$2" bash "$SUITE/fixtures/ssh_host.sh" >log 2>&1
	) &
	guests+=("$!")
}

await_host() {
	await grep -qs 'Server listening' "$1/log"
}

# on HOST COMMAND
on() {
	ssh -F ssh_config "$@"
}

# Fails if a guest's kernel has complained.
stop_hosts() {
	local guest

	kill "${guests[@]}"
	for guest in "${guests[@]}"; do
		wait "$guest"
	done
	trap - EXIT
}
