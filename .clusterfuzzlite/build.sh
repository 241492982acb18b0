#!/usr/bin/env bash
# Builds every harness into $OUT under the OSS-Fuzz contract, each with its seeds, dictionary and
# options. CMake takes CC, CXX, CFLAGS and CXXFLAGS from the environment, and adds no sanitizer.
set -euo pipefail
cd -P "$SRC/stridewise"
build=$WORK/stridewise

cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE= \
  -DSTRIDEWISE_ADAPTER=ON -DSTRIDEWISE_STATIC_DISPATCH=ON -DSTRIDEWISE_FUZZING_ENGINE="$LIB_FUZZING_ENGINE"
cmake --build "$build" --target fuzzers --parallel "$(nproc)"

# The cases of the files, one a line, without comments.
cases_of() { sed -e 's/ *#.*//' -e '/^\s*$/d' "$@"; }

# write_seeds HARNESS FOLDER
write_seeds() {
  local byte operator
  case $1 in
    dim_order | tensor_lifetime) # the last byte picks the rank, or the first step
      for byte in {0..18}; do
        head -c 256 /dev/zero | tr '\0' "\\$(printf %o "$byte")" >"$2/$byte"
      done
      ;;
    case_parser) cases_of corpus/seeds/*.cases | split --lines=1 - "$2/" ;;
    *)
      operator=$(cases_of "corpus/seeds/$1.cases" | awk 'NR == 1 { print $1 }')
      cases_of "corpus/seeds/$1.cases" corpus/regressions/*.cases |
        awk -v operator="$operator" '$1 == operator' | split --lines=1 - "$2/"
      ;;
  esac
}

# print_dictionary HARNESS SEED_FOLDER
print_dictionary() {
  if [[ $1 == dim_order || $1 == tensor_lifetime ]]; then
    cat fuzz/harnesses/metadata.dict
  else
    cat fuzz/harnesses/cases.dict
    grep -rhoE '^\S+| \w+=' "$2" | sort -u | sed 's/.*/"&"/'
  fi
}

for program in "$build"/fuzzers/fuzz_*; do
  name=${program##*/fuzz_}
  seeds=$build/seeds/$name
  rm -rf "$seeds" "$OUT/fuzz_${name}_seed_corpus.zip"
  mkdir -p "$seeds"
  write_seeds "$name" "$seeds"
  cp "$program" "$OUT/"
  zip --quiet --junk-paths "$OUT/fuzz_${name}_seed_corpus.zip" "$seeds"/*
  print_dictionary "$name" "$seeds" >"$OUT/fuzz_$name.dict"
  cp fuzz/harnesses/harness.options "$OUT/fuzz_$name.options"
done
