import os
import shutil
import subprocess

import pytest
from conftest import BUILD, SOURCE, Program

PROBLEM = "gemm:m=8,n=8,k=8,batch=20000"

pytestmark = pytest.mark.skipif(
    not (BUILD / "bin/fortran_example").exists(), reason="the build has no Fortran"
)


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def try_as_a_user(prefix, folder):
    """The program tunes, and every interface then gives its answer."""
    kerf = Program("kerf", folder)
    kerf.path = prefix / "bin/kerf"
    kerf("tune", PROBLEM, "-o", "t.json", "--cache", "warm")
    [answer] = kerf.json("lookup", "t.json", PROBLEM)["results"]
    config = ",".join(f"{name}={value}" for name, value in answer["config"].items())
    runs = f"{answer['variant']} {config}".strip()

    project = shutil.copytree(SOURCE / "tests/cli/consumer", folder / "project")
    shutil.copytree(
        SOURCE / "examples", project, ignore=lambda *_: ["CMakeLists.txt"], dirs_exist_ok=True
    )
    run("cmake", "-G", "Ninja", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=project)
    run("cmake", "--build", "b", cwd=project)
    [pkgconfig] = prefix.glob("lib*/pkgconfig")
    settings = {"PKG_CONFIG_PATH": str(pkgconfig), "KERF_TABLE": str(folder / "t.json")}
    options = {"cwd": project, "env": {**os.environ, **settings}}

    def compile_with(compiler, source, package):
        flags = run("pkg-config", "--cflags", "--libs", package, **options).split()
        run(compiler, source, "-o", f"b/{package}", *flags, **options)
        return flags

    compile_with("cc", "gemm.c", "kerf")
    compile_with("gfortran", "gemm.f90", "kerf-fortran")
    for name in "gemm_cpp", "gemm_c", "gemm_f90", "kerf", "kerf-fortran":
        lines = [line.strip() for line in run(f"b/{name}", **options).splitlines()]
        assert lines[-3:] == ["match: exact", f"runs: {runs}", "last element: 48"]

    flags = compile_with("cc", "lookup.c", "kerf-lookup")
    assert not any("kokkos" in flag or "libmpi" in flag for flag in flags)
    assert run("b/kerf-lookup", folder / "t.json", PROBLEM, **options).strip() == runs


def test_the_package_works_wherever_it_is_unpacked(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path / "packed")
    [archive] = tmp_path.glob("packed/*.tar.gz")
    (tmp_path / "moved").mkdir()
    run("tar", "xf", archive, "--strip-components=1", "-C", tmp_path / "moved")
    try_as_a_user(tmp_path / "moved", tmp_path)

    installed = tmp_path / "moved/share/kerf/results"
    assert sorted(path.name for path in installed.glob("h?00")) == ["h100", "h200"]
    for path in (tmp_path / "moved").glob("lib*/[cp]*/**/*.*"):
        assert str(SOURCE) + "/" not in path.read_text()


@pytest.mark.skipif("KERF_TEST_CLONE" not in os.environ, reason="KERF_TEST_CLONE=1 builds a clone")
def test_a_clone_installs(tmp_path):
    run("git", "clone", SOURCE.as_uri(), tmp_path / "clone")
    run("cmake", "--preset", "cpu", cwd=tmp_path / "clone")
    run("cmake", "--build", "build/cpu", cwd=tmp_path / "clone")
    run("cmake", "--install", "build/cpu", "--prefix", tmp_path / "prefix", cwd=tmp_path / "clone")
    shutil.rmtree(tmp_path / "clone")
    try_as_a_user(tmp_path / "prefix", tmp_path)
