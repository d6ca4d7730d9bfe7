import csv
import gzip

import pytest
from conftest import Program, entries_of

REAL = "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 3\n2 2 4\n2 3 12\n"
COMPLEX = "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 3 4\n"


def inspect(kerf, *words):
    return kerf.json("inspect", *words)["problems"][0]


@pytest.mark.parametrize("folder", ["matrices", "matrix_market_cases"])
def test_inspect_agrees_with_scipy(kerf, data, folder):
    for case in csv.DictReader((data / folder / "expected.csv").open()):
        path = data / folder / case["file"]
        if case["expect"] == "reject":
            assert case["file"] + ":" in kerf.refusal("inspect", path)
            continue
        found = inspect(kerf, path)
        for name in "rows", "cols", "nnz":
            assert not case[name] or found[name] == int(case[name]), path
        for name in "frobenius", "sum_real", "sum_imag":
            slack = 1e-12 * float(case["frobenius"])
            assert found[name] == pytest.approx(float(case[name]), rel=1e-12, abs=slack), path


def test_tiling_repeats_a_matrix_along_the_diagonal(kerf):
    (kerf.folder / "a.mtx.gz").write_bytes(gzip.compress(REAL.encode()))
    found = inspect(kerf, "spmv:matrix=a.mtx.gz,tile=4")
    assert [found[name] for name in ("rows", "cols", "nnz", "frobenius")] == [8, 12, 12, 26]
    assert (found["row_max"], found["row_mean"], found["row_std"]) == (2, 1.5, 0.5)


def test_cut_off_gzip_is_refused(kerf):
    (kerf.folder / "a.mtx.gz").write_bytes(gzip.compress(REAL.encode())[:-4])
    assert "a.mtx.gz:1: cannot read" in kerf.refusal("inspect", "a.mtx.gz")


@pytest.mark.parametrize(
    "name, rows, nnz",
    [("stencil7_10", 1000, 6400), ("stencil27_10", 1000, 28**3), ("fem3_10", 3000, 9 * 28**3)],
)
def test_generators(kerf, name, rows, nnz):
    found = inspect(kerf, f"spmv:matrix={name}")
    assert (found["rows"], found["nnz"]) == (rows, nnz)


def test_stored_hashes_keep_their_meaning(kerf):
    assert inspect(kerf, "spmv:matrix=rmat8")["structure"] == "989f93d5f4ccd5e5"


def test_a_complex_file_needs_a_complex_type(kerf):
    (kerf.folder / "z.mtx").write_text(COMPLEX)
    assert inspect(kerf, "z.mtx")["type"] == "c128"
    assert "complex values" in kerf.refusal("inspect", "z.mtx", "--set", "type=f64")


def test_a_matrix_past_the_limits_is_refused(kerf):
    assert "limit" in kerf.refusal("inspect", "spmv:matrix=stencil7_5,tile=99999999999")
    assert "no such file" in kerf.refusal("inspect", "spmv:matrix=missing.mtx")


def test_a_matrix_is_known_by_its_structure(kerf):
    def match_of(workload):
        return kerf.json("lookup", "t.json", workload)["results"][0]["match"]

    (kerf.folder / "a.mtx").write_text(REAL)
    (kerf.folder / "renamed.mtx").write_text(REAL.replace(" 12", " 7"))
    spmm = "spmm:matrix=fem3_5,columns=4,layout=row"
    kerf("tune", "a.mtx", "renamed.mtx", spmm, "-o", "t.json", "--cache", "warm")
    first, second = entries_of(kerf.folder / "t.json")
    assert {"setup_us", "extra_bytes", "break_even_calls"} <= second.keys()
    assert match_of("renamed.mtx") == "exact"
    assert match_of(spmm.replace("_5", "_6")) == "nearest"
    assert match_of(spmm.replace("fem3_5", "rmat9")) == "default"
    assert inspect(kerf, "t.json")["structure"] == first["problem"]["structure"]
    (kerf.folder / "a.mtx").write_text(REAL.replace("2 3 12", "1 3 12"))
    assert match_of("a.mtx") != "exact"


def test_the_example_takes_a_similar_matrixs_winner(kerf):
    entries = "".join(f"{i} {i + j}\n" for i in range(1, 60001) for j in range(3))
    banner = "%%MatrixMarket matrix coordinate pattern general\n60000 60002 180000\n"
    (kerf.folder / "band.mtx").write_text(banner + entries)
    kerf("tune", "band.mtx", "-o", "t.json", "--cache", "warm")
    printed = Program("spmv_example", kerf.folder)("t.json").stdout
    assert "match: nearest" in printed and "last element: 15" in printed
