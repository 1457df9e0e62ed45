#!/usr/bin/env bash
# Builds a release, runs its archive and its Debian package, and removes the package again.
# It needs GoReleaser, and Debian or Ubuntu on amd64. With --built, it checks what is already in dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
if dpkg -s trigon &>/dev/null; then
	echo "trigon is installed, and this check would remove it" >&2
	exit 1
fi
((EUID != 0)) || sudo() { "$@"; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

[[ ${1-} == --built ]] || goreleaser release --snapshot --clean
ls dist/trigon_*_{linux,darwin}_{amd64,arm64}.tar.gz dist/trigon_*_windows_{amd64,arm64}.zip dist/trigon_*_linux_{amd64,arm64}.deb
(cd dist && sha256sum --check --quiet checksums.txt)

tar -xzf dist/trigon_*_linux_amd64.tar.gz -C "$work"
"$work/render" --version | grep -E '^render v[0-9]'
go version -m "$work/render" | grep CGO_ENABLED=0
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >"$work/model.obj"
"$work/render" "$work/model.obj" --size 128 -o "$work/archive.png"

remove() { sudo apt-get remove -y trigon; }
sudo apt-get install -y ./dist/trigon_*_linux_amd64.deb
trap 'rm -rf "$work"; remove' EXIT

# The thumbnailer's command, as a file manager fills it in.
read -ra thumbnailer < <(sed -n "s|%s|128|; s|%i|$work/model.obj|; s|%o|$work/thumbnail|; s|^Exec=||p" /usr/share/thumbnailers/trigon.thumbnailer)
PATH=/usr/bin "${thumbnailer[@]}"
/usr/bin/render diff "$work/archive.png" "$work/thumbnail"
grep model/x-ply /usr/share/mime/globs2
/usr/bin/render completions bash | cmp - /usr/share/bash-completion/completions/render
/usr/bin/render completions zsh | cmp - /usr/share/zsh/vendor-completions/_render
/usr/bin/render completions fish | cmp - /usr/share/fish/vendor_completions.d/render.fish
echo passed
