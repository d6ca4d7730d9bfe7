# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this
# Installing and building, for the scripts one folder up. They run from the top of the checkout.

build_packages=(
  cmake ninja-build g++ libfmt-dev nlohmann-json3-dev libcli11-dev libbenchmark-dev libcsv-dev
  zlib1g-dev libbz2-dev libfast-float-dev libeigen3-dev libmuparser-dev libsimdjson-dev
)
cpu_packages=(libtrilinos-kokkos-dev libopenblas-dev libfftw3-dev libfftw3-mpi-dev)
test_packages=(
  gfortran pkgconf libgtest-dev libgmock-dev libbenchmark-tools python3-pytest python3-jsonschema python3-scipy
)
lint_packages=(clang-format-14 clang-tidy-14 shellcheck python3-venv git)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

refresh_package_lists() {
  # One unreachable third-party source must not stop us; a missing package still will.
  as_root apt-get update -qq || true
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if [[ -n ${KERF_NO_INSTALL:-} ]] || ! command -v apt-get >/dev/null; then
    echo "Not installing; expecting the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]} (KERF_NO_INSTALL=1 skips this)"
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_for PRESET [PACKAGE...]: GPU presets bring their own Kokkos and toolkit.
install_for() {
  local preset=$1
  shift
  if [[ $preset == cpu ]]; then set -- "${cpu_packages[@]}" "$@"; fi
  # A site's own MPI is the one to use.
  if ! command -v mpirun >/dev/null; then set -- libopenmpi-dev openmpi-bin "$@"; fi
  install_packages "${build_packages[@]}" "$@"
}

# build PRESET TARGET [CMAKE_OPTION...]
build() {
  local preset=$1 target=$2
  shift 2
  cmake --preset "$preset" "$@"
  cmake --build "build/$preset" --target "$target" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
