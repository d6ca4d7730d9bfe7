import os
import subprocess

import pytest
from conftest import BUILD, entries_of

GRID = "transpose:grid=48x36x30,type=c128,ranks=4"

pytestmark = pytest.mark.skipif(
    not (BUILD / "bin/transpose_tests").exists(), reason="this build has no MPI"
)


@pytest.fixture(autouse=True)
def small_machine(monkeypatch):
    for name in "MCA_rmaps_base_oversubscribe", "ALLOW_RUN_AS_ROOT", "ALLOW_RUN_AS_ROOT_CONFIRM":
        monkeypatch.setenv("OMPI_" + name, "1")
    monkeypatch.setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def launch(kerf, ranks, *words):
    words = ["mpirun", "-n", str(ranks), *words]
    return subprocess.run(words, cwd=kerf.folder, capture_output=True, text=True)


def test_tune_starts_its_own_ranks(kerf):
    problems = "halo:grid=9x9x9,width=1,ranks=2", "permute:grid=9x9x9,order=zyx", GRID
    assert len(kerf.json("tune", *problems, "-o", "t.json", "--cache", "warm")["entries"]) == 3
    assert entries_of(kerf.folder / "t.json")[-1]["provenance"]["slowest_rank"] in range(4)
    [timed] = kerf.json("bench", GRID, "--table", "t.json", "--cache", "warm")["benchmarks"]
    assert timed["label"].startswith("exact") and timed["baseline_us"] > 0
    if os.path.exists(BUILD / "bin/poisson_example"):
        solved = launch(kerf, 4, BUILD / "bin/poisson_example", "t.json")
        assert solved.returncode == 0 and "match: exact" in solved.stdout, solved.stdout


def test_tune_works_inside_a_launcher_and_through_a_named_one(kerf):
    words = "tune", "transpose:grid=2x9,ranks=2", "--cache", "warm", "-o"
    assert launch(kerf, 2, kerf.path, *words, "inside.json").stdout.count("roofline") == 1
    kerf(*words, "named.json", "--launcher", "mpirun -n 2")
    assert entries_of(kerf.folder / "inside.json") and entries_of(kerf.folder / "named.json")
    assert "needs 2 ranks, but 3" in kerf.refusal(*words, "x.json", "--launcher", "mpirun -n 3")


def test_a_huge_grid_is_counted_and_refused_before_allocating(kerf):
    [found] = kerf.json("inspect", "transpose:grid=2048x1024x1024,ranks=2")["problems"]
    assert found["elements"] == 2147483648
    huge = "transpose:grid=20480x10240x10240,ranks=2"
    assert "does not fit in memory" in kerf.refusal("tune", huge, "-o", "t.json")
