# Every check that a release must pass, and then its packages.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  release:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged # the bare Debian 13 needs mounts of its own
    timeout-minutes: 360
    steps:
      - name: Install git
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - name: Install micromamba, which fetches PyTorch
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Test
        run: ci/test
      - name: Check
        run: ci/release
      - if: ${{ !cancelled() && hashFiles('build/verdict/summary.md') != '' }}
        uses: ./ci/command/templates/project/.github/actions/stridewise-report
        with:
          folder: build/verdict
          name: release
      - name: Pack
        run: ci/package build/packages
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: build/packages
          if-no-files-found: error
