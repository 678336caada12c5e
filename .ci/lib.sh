# shellcheck shell=bash
# What the scripts in this folder share. They source it from the repository's root.

tools=${CARGO_TARGET_DIR:-$PWD/target}/ci-tools
# For builds that are only checked, or run for their logic. These take a fraction of the time.
# shellcheck disable=SC2034
unoptimised=(--config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false)

has() { command -v "$1" >/dev/null; }
step() { printf '\n==> %s\n' "$*"; "$@"; }

# Installs the Debian packages that it is given, if it is given any.
apt_install() {
    local as_root=()
    (($#)) || return 0
    if ! has apt-get; then
        echo "Install these first: $*" >&2
        exit 1
    fi
    ((EUID == 0)) || as_root=(sudo)
    step "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}
