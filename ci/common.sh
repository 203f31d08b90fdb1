# shellcheck shell=bash
# Sourced by every script in this folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SERRATE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/serrate}
[[ $cache == /* ]] || { cache=$PWD/$cache && export SERRATE_CACHE=$cache; } # scripts change folder, and programs store it

export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} # so that builds of other revisions share its cache
export CCACHE_DEPEND=1 # a miss need not run the preprocessor first
export CCACHE_IGNOREOPTIONS='-Ioptimized/* -I_deps/*' # the folder of version.hpp, which alone differs in a consumer's build

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "$(basename "$0")" "$*" >&2
  exit 2
}

# Prints the comment that opens the calling script.
usage() { sed -n '/^# shellcheck/d; 2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# tool NAME [ARGUMENT...]: runs tools/NAME.py, from any folder.
tool() { PYTHONPATH=$root PYTHONSAFEPATH=1 python3 -m "tools.$1" "${@:2}"; }

# build PRESET [TARGET...]: configures build/PRESET and builds it.
build() {
  local preset=$1 log
  shift
  say "building ${*:-everything} in build/$preset"
  log=$(cd "$root" && cmake --preset "$preset" 2>&1) || die "CMake could not configure:"$'\n'"$log"
  cmake --build "$root/build/$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ${1:+--target "$@"} >&2
}

# python_env NAME REQUIREMENTS: makes a private Python environment once, and prints its folder.
python_env() {
  local folder=$cache/$1
  if ! cmp -s "$2" "$folder/requirements.txt"; then
    say "installing $(basename "$2") into $folder"
    python3 -m venv --clear "$folder" >&2 || return
    "$folder/bin/pip" install --quiet --requirement "$2" >&2 || return
    cp "$2" "$folder/requirements.txt"
  fi
  echo "$folder"
}
