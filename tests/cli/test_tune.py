import json
import os
import pty
import subprocess
import sys

import jsonschema
import pytest
from conftest import SOURCE, Program, entries_of

SMALL = "gemm:m=8,n=8,k=8,batch=64"
OTHER = "gemm:m=20,n=4,k=4,type=f32"
SCHEMA = json.loads((SOURCE / "results/table.schema.json").read_text())


def tune(kerf, *words, **options):
    return kerf("tune", "-o", "t.json", "--cache", "warm", *words, **options)


def match_of(kerf, workload):
    return kerf.json("lookup", "t.json", workload)["results"][0]["match"]


def test_tune_writes_a_valid_table_and_prints_the_winner(kerf):
    done = tune(kerf, SMALL)
    table = json.loads((kerf.folder / "t.json").read_text())
    jsonschema.validate(table, SCHEMA)
    [entry] = table["entries"]
    assert entry["device"]["name"] == kerf.json("devices")["devices"][0]["name"]
    assert 0 < entry["time_us"] <= entry["baseline_us"]
    assert entry["variant"] in done.stdout and "roofline" in done.stdout
    assert "\r" not in done.stderr and "\x1b" not in done.stderr


@pytest.mark.parametrize("path", sorted(SOURCE.glob("results/*/*.json")), ids=str)
def test_the_shipped_tables_are_valid(kerf, path):
    jsonschema.validate(json.loads(path.read_text()), SCHEMA)
    found = kerf.json("lookup", path, SMALL)["results"]
    assert len(found) == 1 and entries_of(path)


def test_tuning_again_keeps_finished_work(kerf):
    tune(kerf, SMALL)
    [first] = entries_of(kerf.folder / "t.json")
    assert "1 to tune" in tune(kerf, SMALL, OTHER, OTHER).stderr
    kept, added = entries_of(kerf.folder / "t.json")
    assert kept == first and added["problem"]["type"] == "f32"


def test_lookup_tells_how_it_matched(kerf):
    tune(kerf, SMALL)
    assert match_of(kerf, SMALL) == "exact"
    assert match_of(kerf, "gemm:m=8,n=8,k=8,batch=100") == "nearest"
    assert match_of(kerf, SMALL + ",deterministic=true") == "default"
    table = kerf.folder / "t.json"
    table.write_text(table.read_text().replace('"source":"', '"source":"old'))
    assert match_of(kerf, SMALL) == "stale"
    tune(kerf, SMALL)
    assert match_of(kerf, SMALL) == "exact"


def test_a_spent_budget_asks_for_another_run(kerf):
    assert "again" in tune(kerf, SMALL, "--budget", "1ms", status=75).stderr
    tune(kerf, SMALL)
    assert match_of(kerf, SMALL) == "exact"


def test_a_terminal_gets_a_status_line(kerf):
    ours, theirs = pty.openpty()
    words = [kerf.path, "tune", SMALL, OTHER, "-o", "t.json", "--cache", "warm"]
    subprocess.run(words, cwd=kerf.folder, stderr=theirs, stdout=subprocess.DEVNULL, check=True)
    shown = os.read(ours, 1 << 16).decode()
    assert "\x1b[K" in shown and " left" in shown


@pytest.mark.parametrize(
    "workload, cause",
    [
        ("gemm:m=8,n=8,k=8,trans_x=T", "unknown key 'trans_x'"),
        ("gem:m=8,n=8,k=8", "unknown family 'gem'"),
        ("gemm:m=2000000,n=2000000,k=8", "does not fit in memory"),
        ("missing.csv", "no such file"),
    ],
)
def test_bad_input_writes_nothing(kerf, workload, cause):
    assert cause in kerf.refusal("tune", SMALL, workload, "-o", "t.json")
    assert list(kerf.folder.iterdir()) == []


@pytest.mark.parametrize(
    "text, cause", [('{"schema_version": 1, "ent', "damaged"), ('{"schema_version": 9}', "newer")]
)
def test_a_bad_table_is_left_untouched(kerf, text, cause):
    (kerf.folder / "t.json").write_text(text)
    assert cause in kerf.refusal("tune", SMALL, "-o", "t.json")
    assert cause in kerf.refusal("lookup", "t.json", SMALL)
    assert (kerf.folder / "t.json").read_text() == text


def test_bench_writes_what_compare_py_reads(kerf):
    tune(kerf, SMALL)
    for name in "a.json", "b.json":
        flags = f"--benchmark_out={name}", "--benchmark_repetitions=2", "--benchmark_filter=f64"
        kerf("bench", SMALL, OTHER, "--table", "t.json", "--cache", "warm", *flags)
    first = json.loads((kerf.folder / "a.json").read_text())["benchmarks"][0]
    assert first["label"].startswith("exact") and first["baseline_us"] > 0
    compare = "/usr/share/benchmark/compare.py"
    if not os.path.exists(compare):
        pytest.skip("Google Benchmark's compare.py is not installed")
    words = [sys.executable, compare, "benchmarks", "a.json", "b.json"]
    report = subprocess.check_output(words, cwd=kerf.folder, text=True)
    assert first["name"] in report and "f32" not in report


def test_bench_refuses_an_unknown_flag(kerf):
    assert "--benchmark_nonsense" in kerf.refusal("bench", SMALL, "--benchmark_nonsense=1")


def test_the_example_runs_with_and_without_a_table(kerf):
    example = Program("gemm_example", kerf.folder)
    plain = dict(line.split(": ") for line in example().stdout.splitlines())
    tune(kerf, plain["problem"])
    tuned = dict(line.split(": ") for line in example("t.json").stdout.splitlines())
    assert (plain["match"], plain["last element"]) == ("default", "48")
    assert (tuned["match"], tuned["last element"]) == ("exact", "48")
