#!/usr/bin/env bash
# Builds a moatless-mcp for this processor that needs no shared library, and copies it to OUT.
# It is linked with glibc rather than musl, so that it keeps the allocator that the server is tuned for.
set -euo pipefail
out=$(realpath -m "${1:?usage: static-linux.sh OUT}")
cd "$(dirname "$0")/.."

# usearch asks for the shared libstdc++. The linker takes the archive if it meets that first.
archives=${CARGO_TARGET_DIR:-$PWD/target}/static-archives
mkdir -p "$archives" "$(dirname "$out")"
ln -sf "$(c++ -print-file-name=libstdc++.a)" "$archives"

# These flags reach only the last link, so an ordinary release build is reused.
cargo rustc --release --locked --bin moatless-mcp -- -C target-feature=+crt-static -L "native=$archives"
cp "${CARGO_TARGET_DIR:-target}/release/moatless-mcp" "$out"

if readelf --dynamic "$out" | grep NEEDED; then
    echo "$out still needs the libraries above." >&2
    exit 1
fi
