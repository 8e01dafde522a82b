#!/bin/sh
# Makes stand-ins for the python, postgres and redis images out of Debian's packages, for a machine
# that can pull none. Run it as root: build.sh podman|docker
set -eu
engine=$1
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase --include=ca-certificates bookworm "$root"
rm -rf "$root"/var/cache/apt/archives/*.deb "$root"/var/lib/apt/lists/* "$root"/usr/share/doc "$root"/usr/share/locale
# Behind a mirror, downloads must trust what this machine trusts.
cp -R /usr/local/share/ca-certificates "$root/usr/local/share/"
chroot "$root" update-ca-certificates
tar -C "$root" -c . | "$engine" import - localhost/stand-in:debian

for name in python postgres redis; do
    "$engine" build --network=host --target="$name" --tag="localhost/stand-in:$name" "$(dirname "$0")"
done
