# A long gate, on the kernels under sanitizers and then as they are shipped.
name: Stridewise release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  BUDGET: 20m

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Install git
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install Stridewise
        run: stridewise/install
      - name: Build
        run: |
          cmake -B build -DCMAKE_CXX_COMPILER=clang++-19
          cmake --build build --parallel "$(nproc)"
      - name: Gate, under sanitizers
        run: |
          stridewise gate --target build/my_kernels.so --baseline known.toml --budget "$BUDGET" \
            --report reports/sanitized
      - name: Build as shipped
        run: |
          cmake -B build/shipped -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Release -DSTRIDEWISE_INSTRUMENT=OFF
          cmake --build build/shipped --parallel "$(nproc)"
      - name: Gate, as shipped
        run: |
          stridewise gate --target build/shipped/my_kernels.so --baseline known.toml --budget "$BUDGET" \
            --report reports/shipped
      - if: ${{ !cancelled() && hashFiles('reports/sanitized/summary.md') != '' }}
        uses: ./.github/actions/stridewise-report
        with:
          folder: reports/sanitized
          name: sanitized
      - if: ${{ !cancelled() && hashFiles('reports/shipped/summary.md') != '' }}
        uses: ./.github/actions/stridewise-report
        with:
          folder: reports/shipped
          name: shipped
