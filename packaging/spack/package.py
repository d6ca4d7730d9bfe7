# mypy: ignore-errors
# Spack injects its directives into a recipe, so no checker can see them.
# ruff: noqa: F403, F405
from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Kerf(CMakePackage, CudaPackage, ROCmPackage):
    """Benchmarks and tunes GEMM, sparse products and distributed transposes."""

    license("BSD-3-Clause")

    # There is no published archive. In a checkout: spack dev-build kerf@0.2.4
    version("0.2.4")

    variant("mpi", default=True, description="Transposes and halos")
    variant("fortran", default=True, description="The Fortran module")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.22:", type="build")
    depends_on("kokkos@4.2: cxxstd=20")
    depends_on("mpi", when="+mpi")
    for library in (
        "benchmark@1.6:",
        "bzip2",
        "cli11@2.1:",
        "eigen@3.4:",
        "fast-float",
        "fmt@9:",
        "libcsv",
        "muparser@2.3:",
        "nlohmann-json@3.11:",
        "simdjson@3:",
        "zlib-api",
    ):
        depends_on(library)

    with when("~cuda~rocm"):
        depends_on("kokkos ~cuda~rocm")
        depends_on("openblas")
    with when("+cuda"):
        depends_on("cuda@12:")
        depends_on("kokkos +wrapper", when="%gcc")
        for arch in CudaPackage.cuda_arch_values:
            depends_on(f"kokkos +cuda cuda_arch={arch}", when=f"cuda_arch={arch}")
        conflicts("cuda_arch=none", msg="kerf is built for one GPU architecture")
        conflicts("+rocm")
    with when("+rocm"):
        for library in "hip", "hipblas", "hipblaslt", "hipsparse", "amdsmi":
            depends_on(f"{library}@6.3:")
        for arch in ROCmPackage.amdgpu_targets:
            depends_on(f"kokkos +rocm amdgpu_target={arch}", when=f"amdgpu_target={arch}")
        conflicts("amdgpu_target=none", msg="kerf is built for one GPU architecture")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define_from_variant("KERF_USE_MPI", "mpi"),
            self.define_from_variant("KERF_USE_FORTRAN", "fortran"),
            self.define("KERF_HOST_ARCH", ""),  # Spack's compiler wrapper sets the target.
        ]
        if self.spec.satisfies("+rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return arguments
