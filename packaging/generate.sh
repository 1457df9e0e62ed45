#!/bin/sh
# Writes the files of a release that come from the code: shell completions, and the licences of what is linked in.
set -eu
cd "$(dirname "$0")/.."
out=packaging/generated
mkdir -p $out/completions
export CGO_ENABLED=0 GOFLAGS=-trimpath

go run ./cmd/render completions bash >$out/completions/render.bash
go run ./cmd/render completions zsh >$out/completions/_render
go run ./cmd/render completions fish >$out/completions/render.fish

modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/render)
printf '%s\n' "Go $(go env GOROOT)" "$modules" | sort -u | while read -r name folder; do
	printf '==== %s\n\n' "$name"
	find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
	echo
done >$out/NOTICES
