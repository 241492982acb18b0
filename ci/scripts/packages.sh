# shellcheck shell=bash
# Installs the Debian packages that are missing, or says exactly what to install.

# What the gate needs in order to be built and run.
# shellcheck disable=SC2034  # used by the scripts that source this file
GATE_PACKAGES=(
  cmake ninja-build ccache g++ clang-19 libclang-rt-19-dev lld-19 llvm-19
  libhwy-dev librapidcheck-dev libgtest-dev libcli11-dev libfmt-dev nlohmann-json3-dev
  libtomlplusplus-dev libpugixml-dev libpthreadpool-dev libmpfr-dev libflatbuffers-dev python3
)

# What the benchmark and its peers need besides.
# shellcheck disable=SC2034
BENCH_PACKAGES=(libbenchmark-dev libeigen3-dev libdnnl-dev)

# Ends the script with the status that means "could not run".
give_up() {
  echo "stridewise: $*" >&2
  exit 3
}

# need_packages NAME...
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "stridewise: this is not Debian; the build needs the likes of: $*" >&2
    return
  fi
  local installed package missing=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  local advice="please run: sudo apt-get update && sudo apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || give_up "$advice"
    as_root=(sudo "${as_root[@]}")
  fi
  echo "stridewise: installing ${missing[*]}" >&2
  {
    flock 8 # apt gives up if another script is installing
    "${as_root[@]}" apt-get update -qq &&
      "${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}"
  } 8<"${BASH_SOURCE[0]}" </dev/null >&2 || give_up "$advice"
}

# need_conda_package NAME VERSION: installs it from conda-forge in build/conda/NAME-VERSION.
need_conda_package() {
  local prefix=$ROOT/build/conda/$1-$2
  compgen -G "$prefix/conda-meta/$1-$2-*.json" >/dev/null && return
  command -v micromamba >/dev/null || give_up "please install micromamba, which fetches $1"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "$1=$2" >&2 || give_up "could not install $1 $2"
}
