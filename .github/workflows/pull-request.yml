# Replays the regressions, and runs a short gate.
name: Pull request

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
    timeout-minutes: 45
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
      - uses: ./.github/actions/prepare
      - name: Replay
        run: ci/stridewise replay --report reports/replay corpus/regressions
      - name: Gate
        run: ci/stridewise gate --budget "$BUDGET" --report reports/gate
      - if: ${{ !cancelled() && hashFiles('reports/replay/summary.md') != '' }}
        uses: ./ci/command/templates/project/.github/actions/stridewise-report
        with:
          folder: reports/replay
          name: replay
      - if: ${{ !cancelled() && hashFiles('reports/gate/summary.md') != '' }}
        uses: ./ci/command/templates/project/.github/actions/stridewise-report
        with:
          folder: reports/gate
          name: gate
          code-scanning: ${{ vars.CODE_SCANNING == 'true' }}
