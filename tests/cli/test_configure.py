import re
import subprocess

import pytest
from conftest import BUILD, SOURCE

CACHE = (BUILD / "CMakeCache.txt").read_text()


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)$", CACHE, re.MULTILINE)[1]


def configure(folder, *options):
    same_tools = [f"-D{name}={cached(name)}" for name in ("Kokkos_DIR", "CMAKE_CXX_COMPILER")]
    words = ["cmake", "-S", SOURCE, "-B", folder, "-GNinja", "-DKERF_USE_MPI=OFF", *same_tools]
    done = subprocess.run([*words, *options], capture_output=True, text=True)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def test_the_summary_says_why_a_library_is_out(tmp_path):
    status, output = configure(tmp_path)
    assert status == 0 and re.search(r"out MPI \(.*\): KERF_USE_MPI is OFF", output)


def test_a_preset_that_disagrees_says_what_to_install(tmp_path):
    if cached("KERF_PRESET") == "volta":
        pytest.skip("this is the Kokkos that it asks for")
    status, output = configure(tmp_path, "-DKERF_PRESET=volta")
    assert status != 0 and "-DKokkos_ENABLE_CUDA=ON -DKokkos_ARCH_VOLTA70=ON" in output


def test_on_fails_loudly(tmp_path):
    status, output = configure(tmp_path, "-DKERF_USE_NVTX=ON", "-DKERF_USE_ROCTX=ON")
    assert status != 0 and "is ON, but" in output
