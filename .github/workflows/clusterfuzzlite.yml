# Builds the harnesses in OSS-Fuzz's image, as .clusterfuzzlite/ says, and fuzzes a pull request.
name: ClusterFuzzLite

on:
  pull_request:
    paths: ['.clusterfuzzlite/**', 'CMakeLists.txt', 'ci/command/cmake/**', 'fuzz/**', 'lib/**', 'oracles/**']

permissions:
  actions: read
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address
          github-token: ${{ github.token }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: code-change
          sanitizer: address
          fuzz-seconds: 600
          github-token: ${{ github.token }}
