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

# Gives Cargo a standard library for the target $1: rustup's, else one made from conda-forge's packages.
# Callers may test its status, which turns `set -e` off, so each step below is checked.
add_target() {
    [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1" || add_from_conda "$1"
}

add_from_conda() {
    local target=$1 sysroot=$tools/sysroot variable=CARGO_TARGET_${1//-/_}_RUSTFLAGS
    local libraries=$sysroot/lib/rustlib/$target
    mkdir -p "$sysroot/lib/rustlib"
    if [[ -e $libraries ]]; then
        :
    elif [[ $target == *-msvc ]]; then
        conda_package "rust-std-$target" && ln -s "$tools/rust-std-$target/lib/rustlib/$target" "$libraries"
    else
        conda_package rust-src && build_standard_library "$target" "$libraries"
    fi || return
    export "${variable^^}=--sysroot $sysroot"
}

# Installs the package $1 at the compiler's version.
conda_package() {
    [[ -d $tools/$1/lib ]] || step micromamba create --quiet --yes --no-deps --prefix "$tools/$1" \
        --channel conda-forge "$1=$(rustc --version | cut -d ' ' -f 2)"
}

# Cargo builds the standard library for a crate that asks, so an empty crate asks.
build_standard_library() (
    target=$1 source=$tools/rust-src/lib/rustlib/src/rust/library crate=$tools/empty-crate
    mkdir -p "$crate/src" "$2.partial/lib"
    cd "$crate" || exit
    printf '%s\n' '[workspace]' '[package]' 'name = "empty"' 'edition = "2024"' >Cargo.toml
    touch src/lib.rs
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source CARGO_PROFILE_RELEASE_OPT_LEVEL=1
    step cargo build --release --target "$target" --target-dir built -Zbuild-std=std,panic_unwind,test || exit
    find "built/$target/release/deps" -name 'lib*' ! -name 'libempty*' -exec cp -t "$2.partial/lib" {} +
    if [[ $target == *-windows-gnu ]]; then
        for object in rsbegin rsend; do
            rustc --target "$target" --emit obj -o "$2.partial/lib/$object.o" "$source/rtstartup/$object.rs" || exit
        done
    fi
    mv "$2.partial" "$2"
)
