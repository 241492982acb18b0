# Replays the regressions, and runs a short gate.
name: Stridewise pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  BUDGET: 60s

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    permissions:
      actions: read
      contents: read
      security-events: write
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
      - name: Replay
        run: stridewise replay --target build/my_kernels.so --baseline known.toml --report reports/replay corpus
      - name: Gate
        run: stridewise gate --target build/my_kernels.so --baseline known.toml --budget "$BUDGET" --report reports/gate
      - if: ${{ !cancelled() && hashFiles('reports/replay/summary.md') != '' }}
        uses: ./.github/actions/stridewise-report
        with:
          folder: reports/replay
          name: replay
      - if: ${{ !cancelled() && hashFiles('reports/gate/summary.md') != '' }}
        uses: ./.github/actions/stridewise-report
        with:
          folder: reports/gate
          name: gate
          code-scanning: ${{ vars.CODE_SCANNING == 'true' }}
