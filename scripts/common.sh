# shellcheck shell=bash
# Functions shared by the scripts: package installation and building. They log to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034 # Used by the scripts that source this file.
{
  run_packages=(gcc g++ cmake ninja-build pkg-config libgmp-dev libjansson-dev libcadical-dev
    libcsv-dev gnuplot-nox)
  test_packages=(libcriterion-dev libopenmpi-dev python3-numpy iverilog groff-base acl)
  clang_packages=(clang libclang-rt-dev libomp-dev)
}
# Optional peers for `sortlab compare`. Older distribution releases lack some of them.
peer_packages=(libboost-dev libips4o-dev libtbb-dev libhwy-dev)

# Prints the given packages that are not installed. A program on the PATH counts as installed.
list_missing_packages() {
  local package
  for package in "$@"; do
    type -P "${package%-nox}" >/dev/null ||
      dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      echo "$package"
  done
}

run_as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs the given packages if they are missing, and the peer packages that apt offers.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "apt-get not found; assuming that equivalents of these packages are installed: $*" >&2
    return
  fi
  local requested_packages peer
  mapfile -t requested_packages < <(list_missing_packages "$@")
  if ((${#requested_packages[@]})); then
    echo "Missing: ${requested_packages[*]}" >&2
    run_as_root apt-get update -qq >&2
  fi
  for peer in $(list_missing_packages "${peer_packages[@]}"); do
    if apt-cache show "$peer" &>/dev/null; then requested_packages+=("$peer"); fi
  done
  ((${#requested_packages[@]})) || return 0
  echo "Installing: ${requested_packages[*]}" >&2
  run_as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${requested_packages[@]}" >&2
}

# build DIRECTORY TARGET [CMAKE_OPTION...]
build() {
  local directory=$root/$1 target=$2
  shift 2
  if [[ ! -f $directory/CMakeCache.txt ]]; then
    cmake -S "$root" -B "$directory" -G Ninja "$@" >&2
  elif (($#)); then
    cmake -S "$root" -B "$directory" --log-level=WARNING "$@" >&2
  fi
  cmake --build "$directory" --target "$target" --parallel "$(nproc)" >&2
}
