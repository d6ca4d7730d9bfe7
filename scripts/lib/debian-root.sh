# shellcheck shell=bash
# A Debian sid root with Kokkos 5 and ROCm, for building what the host's packages cannot.

root=${KERF_DEBIAN_ROOT:-/var/cache/kerf/sid}

root_packages=(
  cmake ninja-build g++ pkgconf libkokkos-dev libfmt-dev nlohmann-json3-dev libcli11-dev
  libbenchmark-dev libgtest-dev libgmock-dev libopenblas-dev libcsv-dev
  zlib1g-dev libbz2-dev libeigen3-dev libopenmpi-dev openmpi-bin python3-pytest python3-jsonschema
  hipcc libhipblas-dev libhipblaslt-dev libamd-smi-dev libroctx-dev librocthrust-dev
  libhipsparse-dev libfast-float-dev libfftw3-dev libhipfft-dev libmuparser-dev libsimdjson-dev
)

host_mirror() {
  # shellcheck disable=SC2016 # $(REPO_URI) is apt's placeholder, not the shell's
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | head -n 1
}

create_root() {
  local stamp=$root/.kerf-packages
  [[ -f $stamp && $(<"$stamp") == "${root_packages[*]}" ]] && return
  if [[ -e $root && ! -f $stamp ]]; then
    echo "$root exists and is not a root that this script made" >&2
    return 1
  fi
  install_packages mmdebstrap
  refresh_package_lists
  rm -rf --one-file-system "$root" "$root.partial"
  mkdir -p "$(dirname "$root")"
  # The libraries' precompiled kernels are gigabytes that linking never reads.
  mmdebstrap --variant=apt --include="${root_packages[*]}" \
    --aptopt="$(apt-config dump Acquire | grep -i -E 'proxy|Check-Valid-Until|Check-Date' || true)" \
    --dpkgopt='path-exclude=/usr/lib/*/rocblas/*' \
    --dpkgopt='path-exclude=/usr/lib/*/hipblaslt/*' \
    --dpkgopt='path-exclude=/usr/share/doc/*' \
    sid "$root.partial" "$(host_mirror)"
  # RCCL does not install, but its headers serve.
  chroot "$root.partial" sh -ec 'cd /tmp && apt-get update -qq && apt-get download -qq librccl-dev
    dpkg-deb -x librccl-dev*.deb rccl && mv rccl/usr/include/rccl /usr/include'
  # Kokkos's CMake files name two empty archives that its package leaves out.
  local name
  for name in kokkosalgorithms kokkossimd rccl; do
    echo '!<arch>' >"$root.partial/usr/lib/$(uname -m)-linux-gnu/lib$name.a"
  done
  echo "${root_packages[*]}" >"$root.partial/.kerf-packages"
  mv "$root.partial" "$root"
}

# Runs a command in the root, with the checkout at /src. The mounts end with the command.
in_root() {
  mkdir -p "$root/src"
  # shellcheck disable=SC2016 # expanded by the inner shell
  unshare --mount bash -ec '
    root=$1
    shift
    mount --bind "$PWD" "$root/src"
    mount --rbind /dev "$root/dev"
    mount --rbind /sys "$root/sys"
    mount -t proc proc "$root/proc"
    exec chroot "$root" env -i --chdir=/src PATH=/usr/bin:/usr/sbin HOME=/root "$@"
  ' in_root "$root" "$@"
}
