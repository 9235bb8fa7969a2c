#!/bin/bash
# boot.sh UNPACKED: the first process of fresh namespaces. Its mounts are its own, and its end is the daemons' end.
set -eu
[ $$ = 1 ] || { echo "boot.sh must run under unshare" >&2; exit 1; }
unpacked=$1
here=$(dirname "$0")

mkdir -p "$unpacked/usr/sbin" "$unpacked/etc/slurm"
# Installing would make these links. A daemon goes by the name that it is started under.
for daemon in slurmctld slurmd slurmstepd; do
    if [ -e "$unpacked/usr/sbin/$daemon-wlm" ]; then
        ln -sf "$daemon-wlm" "$unpacked/usr/sbin/$daemon"
    fi
done
printf '127.0.0.1 localhost\n127.0.0.2 node\n' >"$unpacked/etc/hosts"
for folder in /usr /etc; do
    mount -t overlay overlay -o "lowerdir=$unpacked$folder:$folder" "$folder"
done
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /etc/slurm
cp "$here"/*.conf /etc/slurm
mkdir /run/munge /run/slurmctld /run/slurmd
for number in 0 1; do
    mknod "/run/gpu$number" c 1 3
done

hostname node
ip link set lo up
# With 127.0.0.1 alone, getaddrinfo takes the machine to have no IPv4.
ip address add 127.0.0.2/8 dev lo

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
for _ in $(seq 60); do
    if [ "$(sinfo --noheader --format %t)" = idle ]; then
        echo ready
        # Until the test closes its end, or dies.
        read -r || exit 0
    fi
    sleep 1
done
cat /run/*.log >&2
