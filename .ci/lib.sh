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

# Gives Cargo a standard library for the target $1: rustup's, else conda-forge's, else one built from source.
add_target() {
    local target=$1 version sysroot=$tools/sysroot
    local libraries=$sysroot/lib/rustlib/$target
    [[ -d $(rustc --print target-libdir --target "$target") ]] && return
    if [[ ! -e $libraries ]]; then
        rustup target add "$target" && return
        version=$(rustc --version | cut -d ' ' -f 2)
        mkdir -p "$sysroot/lib/rustlib"
        if [[ $target == *-msvc ]]; then
            conda_package "rust-std-$target" "$version"
            ln -s "$tools/rust-std-$target/lib/rustlib/$target" "$libraries"
        else
            conda_package rust-src "$version"
            build_standard_library "$target" "$libraries"
        fi
    fi
    local variable=CARGO_TARGET_${target//-/_}_RUSTFLAGS
    export "${variable^^}=--sysroot $sysroot"
}

conda_package() {
    [[ -d $tools/$1/lib ]] ||
        step micromamba create --quiet --yes --no-deps --prefix "$tools/$1" --channel conda-forge "$1=$2"
}

# Cargo builds the standard library for a crate that asks, so an empty crate asks.
build_standard_library() (
    target=$1 source=$tools/rust-src/lib/rustlib/src/rust/library crate=$tools/empty-crate
    mkdir -p "$crate/src" "$2.partial/lib"
    cd "$crate" || exit
    printf '%s\n' '[workspace]' '[package]' 'name = "empty"' 'edition = "2024"' >Cargo.toml
    touch src/lib.rs
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source CARGO_PROFILE_RELEASE_OPT_LEVEL=1
    step cargo build --release --target "$target" --target-dir built -Zbuild-std=std,panic_unwind,test
    find "built/$target/release/deps" -name 'lib*' ! -name 'libempty*' -exec cp -t "$2.partial/lib" {} +
    if [[ $target == *-windows-gnu ]]; then
        for object in rsbegin rsend; do
            rustc --target "$target" --emit obj -o "$2.partial/lib/$object.o" "$source/rtstartup/$object.rs"
        done
    fi
    mv "$2.partial" "$2"
)
