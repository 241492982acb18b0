# shellcheck shell=bash
# Builds what is stale, reporting on standard error only.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=ci/scripts/packages.sh
source "$ROOT/ci/scripts/packages.sh"

# build PRESET [TARGET...]
build() {
  local preset=$1 folder="$ROOT/build/$1"
  shift
  mkdir -p "$folder" || give_up "cannot write to $folder"
  (
    # Two commands in one pipeline must not build at once.
    flock 9
    if [[ ! -f $folder/build.ninja || $ROOT/CMakePresets.json -nt $folder/build.ninja ]]; then
      echo "stridewise: configuring build/$preset"
      cmake -S "$ROOT" --preset "$preset" --log-level=WARNING >/dev/null || exit
      touch "$folder/build.ninja"
    fi
    ninja -C "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" |
      { grep --line-buffered -vE '^ninja: (Entering|no work)|Re-checking (globbed|the commit)' || true; }
    exit "${PIPESTATUS[0]}"
  ) 9>"$folder/.lock" </dev/null >&2 || give_up "the build of build/$preset failed"
}
