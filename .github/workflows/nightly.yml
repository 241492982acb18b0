# Fuzzes on several machines, from the corpus that earlier nights grew, and keeps what they add.
name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

concurrency: ${{ github.workflow }}

env:
  BUDGET: 30m

defaults:
  run:
    shell: bash

jobs:
  # Shards merge only if they judged one build, from one corpus.
  inputs:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install git
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - name: Build
        run: ci/package inputs
      - uses: actions/cache/restore@v5
        with:
          path: kept
          key: stridewise-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: stridewise-corpus-
      - uses: actions/upload-artifact@v6
        with:
          name: inputs
          path: |
            inputs/*.deb
            kept
          overwrite: true

  fuzz:
    needs: inputs
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Install git
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: inputs
      - name: Install Stridewise
        run: apt-get install -qq -y ./inputs/*.deb llvm-19
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          mkdir -p kept "shards/$SHARD"
          cp -r kept "shards/$SHARD/corpus"
          stridewise fuzz --budget "$BUDGET" --shard "$SHARD/$SHARDS" \
            --corpus "shards/$SHARD/corpus" --save "shards/$SHARD/corpus" --report "shards/$SHARD"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  merge:
    needs: [inputs, fuzz]
    if: ${{ !cancelled() && needs.inputs.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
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
      - uses: actions/download-artifact@v7
        with:
          name: inputs
      - name: Install Stridewise
        run: apt-get install -qq -y ./inputs/*.deb llvm-19
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Join the corpora
        run: |
          stridewise corpus add --to kept shards
          stridewise corpus minimize --target native kept
          rm -f kept/*.removed
      - uses: actions/cache/save@v5
        with:
          path: kept
          key: stridewise-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep a copy, since a cache may be evicted
        uses: actions/upload-artifact@v6
        with:
          name: corpus
          path: kept
          overwrite: true
      - name: Merge the reports
        if: ${{ !cancelled() }}
        run: stridewise merge --report reports/nightly shards
      - if: ${{ !cancelled() && hashFiles('reports/nightly/summary.md') != '' }}
        uses: ./ci/command/templates/project/.github/actions/stridewise-report
        with:
          folder: reports/nightly
          name: nightly
          code-scanning: ${{ vars.CODE_SCANNING == 'true' }}
