name: Prepare to build
description: Restores the compiler's cache. The scripts in ci/ install and build what they need.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        git config --global --add safe.directory "$PWD"
        echo "CCACHE_DIR=$PWD/build/ccache" >> "$GITHUB_ENV"
    - uses: actions/cache@v5
      with:
        path: build/ccache
        key: ccache-${{ github.workflow }}-${{ github.sha }}
        restore-keys: ccache-
