# shellcheck shell=bash
# Unpacks packages of any Debian suite and architecture into private prefixes. Sourced after common.sh.

# shellcheck source=/dev/null
[[ -r /etc/os-release ]] && source /etc/os-release
is_supported_debian() { [[ ${ID:-} == debian && ${VERSION_ID:-} =~ ^1[23]$ ]]; }

# begin_unpacking ARCHITECTURE: waits for any other script that unpacks.
begin_unpacking() {
  architecture=$1
  mkdir -p "${cache:?}"
  exec 9>"$cache/setup.lock" && flock 9
  downloads=$(mktemp -d)
  trap 'rm -rf "$downloads"' EXIT
}

# private_apt PROGRAM ARGUMENT...: apt on the suite of the last use_suite, apart from the system's state.
private_apt() {
  "$1" -o Dir::Etc::SourceList="$downloads/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$downloads/lists" -o Dir::Cache="$downloads/cache" -o Dir::State::status=/dev/null \
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

use_suite() {
  local mirror
  # shellcheck disable=SC2016 # apt expands this format itself
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk -v suite="$VERSION_CODENAME" '($1 == suite || $1 ~ /^(old)*stable$/) && !found++ { print $2 }')
  [[ $mirror ]] || die "no apt source serves Debian $VERSION_CODENAME, so there is no mirror to take $1 from"
  mkdir -p "$downloads/lists/partial" "$downloads/cache/archives/partial"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$downloads/sources.list"
  private_apt apt-get update -qq --error-on=any
}

# unpack FOLDER PACKAGE...
unpack() {
  local package
  for package in "${@:2}"; do
    (cd "$downloads" && private_apt apt-get download -qq "$package")
    dpkg -x "$downloads/${package}_"*.deb "$1"
  done
}

# The package that a -dev package's libraries live in. Its name changes with each release.
runtime_of() { private_apt apt-cache depends "$1" | awk -v stem="${1%-dev}" '$1 == "Depends:" && index($2, stem) == 1 { print $2 }'; }

system_is_too_old_for() {
  local library needed
  for library in libc6 libstdc++6; do
    needed=$(dpkg-deb -f "$downloads/$1_"*.deb Depends | sed -n "s/.*$library (>= \([^)]*\)).*/\1/p")
    if dpkg --compare-versions "$(dpkg-query -W -f '${Version}' "$library:$architecture")" lt "${needed:-0}"; then
      return 0
    fi
  done
  return 1
}

unpack_highway() {
  use_suite trixie
  unpack "$1" libhwy-dev "$(runtime_of libhwy-dev)"
}

unpack_kokkos() {
  local runtime targets libraries archive loader system=()
  use_suite sid
  runtime=$(runtime_of libkokkos-dev)
  unpack "$1" libkokkos-dev "$runtime"
  targets=$(find "$1" -name KokkosTargets.cmake)
  libraries=${targets%/cmake/*}

  # The package names its headers by an absolute path, and lists two archives that it does not ship.
  # shellcheck disable=SC2016 # CMake expands this variable
  sed -i 's|\([";]\)/usr/include/kokkos|\1${_IMPORT_PREFIX}/include/kokkos|g' "$targets"
  for archive in "$libraries"/libkokkos{algorithms,simd}.a; do
    [[ -e $archive ]] || ar rc "$archive"
  done

  if [[ $architecture != $(dpkg --print-architecture) ]]; then
    system=(libc6 libstdc++6 libgcc-s1 libgomp1)
  elif system_is_too_old_for "$runtime"; then
    system=(libc6 libstdc++6)
  else
    return 0
  fi
  # Programs that link this Kokkos start through the newer C library's own loader.
  unpack "$1" "${system[@]}"
  loader=$(find "$libraries" -maxdepth 1 -name 'ld-linux*.so*')
  cat >>"$targets" <<END
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  "LINKER:--dynamic-linker=$loader" "LINKER:--disable-new-dtags"
  "LINKER:-rpath=$libraries" "LINKER:--allow-shlib-undefined")
END
}

# once NAME FOLDER: calls unpack_NAME FOLDER. The stamp is written last, so an interrupted run starts it again.
once() {
  [[ -e $2/$1.done ]] && return
  say "unpacking $1 into $2"
  mkdir -p "$2"
  "unpack_$1" "$2"
  touch "$2/$1.done"
}
