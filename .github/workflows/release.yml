# A tag such as v0.1.0 builds every package for each platform, and drafts a release with them.
# Run by hand, it only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      # Otherwise the program would need the Visual C++ Redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # On Linux this builds in a container, so that the binaries need only glibc 2.28.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out wheels
      - name: Install the wheel and search with it
        run: |
          python -m pip install --no-index --find-links wheels moatless-mcp
          moatless-mcp-server --version
          moatless-mcp search "edit a client's configuration file" | tee hits.txt
          grep -q src/cli/clients hits.txt
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(moatless-mcp --version)" = "moatless-mcp ${GITHUB_REF_NAME#v}"
      - name: Take the wheel's binaries
        run: |
          python -m zipfile -e wheels/*.whl unpacked
          mv unpacked/*.data/scripts "moatless-mcp-$TARGET"
          chmod +x "moatless-mcp-$TARGET"/*
      - name: On Linux, replace the server with one that needs no shared library
        if: runner.os == 'Linux'
        env:
          # The container leaves its own target folder to another user.
          CARGO_TARGET_DIR: ${{ runner.temp }}/static
        run: |
          rustup toolchain install
          packaging/static-linux.sh "moatless-mcp-$TARGET/moatless-mcp"
          "moatless-mcp-$TARGET/moatless-mcp" search "edit a client's configuration file" >hits.txt
          grep -q src/cli/clients hits.txt
      - name: Archive them
        run: |
          name=moatless-mcp-$TARGET
          cp LICENSE README.md "$name"
          mkdir dist
          cp wheels/*.whl dist
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -c "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  packages:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: archives
          merge-multiple: true
      - name: Pack for npm, Claude Desktop, Claude Code and the MCP registry
        working-directory: archives
        run: |
          for archive in *.tar.gz; do tar -xzf "$archive"; done
          unzip -q ./*.zip
          shopt -s extglob
          binaries=()
          for binary in moatless-mcp-*/moatless-mcp?(.exe); do
            folder=${binary%/*}
            binaries+=("${folder#moatless-mcp-}=$binary")
          done
          ../packaging/build.py --repository "$GITHUB_REPOSITORY" "${binaries[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [check, packages]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - uses: actions/attest-build-provenance@v3
        with:
          subject-path: dist/*
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum moatless* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*

  # Off until the repository is a trusted publisher on PyPI and this variable is set.
  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: find dist -type f ! -name '*.whl' -delete
      - uses: pypa/gh-action-pypi-publish@release/v1
