import csv
import json
import random

import jsonschema
import pytest
from conftest import SOURCE, entries_of

SHAPE = {
    "family": "gemm",
    "n": 8,
    "k": 8,
    "type": "f16",
    "trans_a": "T",
    "trans_b": "N",
    "batch": 1,
}


def write_table(kerf, name, times, device="card", noise=0.01, **fields):
    chance = random.Random(name)
    entries = []
    for m, time in enumerate(times, 1):
        samples = sorted(time * chance.gauss(1, noise) for _ in range(15))
        entry = {"problem": SHAPE | {"m": m}, "device": {"name": device}, "variant": "tiled"}
        entry |= {
            "config": {},
            "time_us": samples[7],
            "baseline_us": 2 * time,
            "floor_us": time / 2,
        }
        entries.append(entry | {"samples_us": samples, "cache": "cold"} | fields)
    (kerf.folder / name).write_text(json.dumps({"schema_version": 1, "entries": entries}))


def verdicts(kerf, *words, status=0):
    found = json.loads(kerf("compare", *words, "--json", status=status).stdout)
    return [result["verdict"] for result in found["results"]]


def test_each_problem_gets_its_verdict(kerf):
    write_table(kerf, "a", [500, 500, 500, 4, 500])
    write_table(kerf, "b", [450, 525, 502, 4.2])
    assert verdicts(kerf, "a", "b", status=1) == [
        "faster",
        "slower",
        "same",
        "undecided",
        "missing",
    ]
    assert verdicts(kerf, "a", "b", "--threshold", "20%")[:3] == ["same"] * 3


def test_many_noisy_repeats_pass_and_a_small_loss_in_all_fails(kerf):
    for name, time in ("a", 20), ("b", 20), ("c", 21):
        write_table(kerf, name, [time] * 500, noise=0.04)
    assert "slower" not in verdicts(kerf, "a", "b")
    kerf("compare", "a", "c", status=1)


def test_a_jump_at_the_power_limit_is_no_verdict(kerf):
    capped = {"throttle": "power_cap", "core_clock_mhz": 1500}
    write_table(kerf, "a", [500] * 20, provenance=capped)
    write_table(kerf, "b", [500] * 19 + [600], provenance=capped)
    assert verdicts(kerf, "a", "b")[-1] == "undecided"


def test_the_power_limit_reaches_two_problems_further(kerf):
    write_table(kerf, "a", [500] * 5)
    write_table(kerf, "b", [500, 500, 525, 525, 500])
    table = json.loads((kerf.folder / "b").read_text())
    table["entries"][0]["provenance"] = {"throttle": "power_cap", "core_clock_mhz": 1500}
    (kerf.folder / "b").write_text(json.dumps(table))
    assert verdicts(kerf, "a", "b", status=1)[2:4] == ["undecided", "slower"]


def test_unlike_runs_get_warnings_and_unrelated_ones_a_refusal(kerf):
    write_table(kerf, "a", [100], provenance={"effort": "model", "driver": "1"})
    write_table(kerf, "b", [100], "other", cache="warm", provenance={"effort": "random"})
    done = kerf("compare", "a", "b")
    assert "cache mode" in done.stderr and "tuning effort" in done.stderr
    assert "device: card in A, other in B" in done.stdout
    (kerf.folder / "c").write_text((kerf.folder / "a").read_text().replace("f16", "f32"))
    refusal = kerf.refusal("compare", "a", "c")
    assert "precision" in refusal and "no problem in common" in refusal


def test_bench_output_pairs_with_a_table_and_can_be_wrong(kerf):
    words = "gemm:m=9,n=9,k=9,deterministic=true", "spmv:matrix=stencil7_4", "--cache", "warm"
    kerf("tune", *words, "-o", "t.json")
    run = kerf.json("bench", *words, "--table", "t.json")
    run["benchmarks"][1]["error_occurred"] = True
    (kerf.folder / "run.json").write_text(json.dumps(run))
    first, second = verdicts(kerf, "t.json", "run.json", status=1)
    assert first != "missing" and second == "wrong"


def test_names_stay_text_in_every_format(kerf):
    name = '=cmd|"<script>x</script>'
    write_table(kerf, "a", [100], name, problem={"family": name}, variant=name, flops=1, bytes=1)
    rows = list(csv.reader(kerf("compare", "a", "a", "--format", "csv").stdout.splitlines()))
    assert rows[1][0] == "'" + name
    assert r"=cmd\|" + r'"\<script\>' in kerf("compare", "a", "a", "--format", "markdown").stdout
    kerf("report", "a", "-o", "page.html")
    page = (kerf.folder / "page.html").read_text()
    assert "<script" not in page and "&lt;script&gt;" in page and "http" not in page


@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ","), ("\t", ",")])
def test_tunableop_results_are_imported_apart_and_never_dispatch(kerf, separator, mark):
    text = "Validator,GCN_ARCH_NAME,gfx942:xnack-\n"
    text += (
        "GemmTunableOp_Half_TN,tn_1_8_8,cblas,0.25\nGemmTunableOp_Half_TN,tn_2_8_8,Default,inf\n"
    )
    (kerf.folder / "t.csv").write_text(text.replace(",", separator).replace(".", mark))
    assert "t.csv:3: left out" in kerf("import", "t.csv", "-o", "amd", "--date", "April").stderr
    [entry] = entries_of(kerf.folder / "amd")
    assert (entry["problem"], entry["time_us"]) == (SHAPE | {"m": 1}, 250)
    schema = json.loads((SOURCE / "results/table.schema.json").read_text())
    jsonschema.validate(json.loads((kerf.folder / "amd").read_text()), schema)
    problem = "gemm:m=1,n=8,k=8,type=f16,trans_a=T"
    assert (
        kerf.json("lookup", "amd", problem, "--device", "gfx942")["results"][0]["match"]
        == "default"
    )

    write_table(kerf, "own", [100, 100], noise=0, provenance={"calls": 10})
    figures = kerf.json("report", "own", "amd", "-o", "page.html")
    whole, beside = ([d["time_us"] for d in race["devices"]] for race in figures["workloads"])
    assert (whole, beside) == ([2000], [1000, 2500])
    assert figures["families"][0]["speedup"] == {"tuned_vendor": 1, "portable": 2, "winner": 2}
    assert "April" in (kerf.folder / "page.html").read_text()


def test_a_report_adds_up_only_what_all_devices_have(kerf):
    write_table(kerf, "a", [10, 1000], "one", noise=0)
    write_table(kerf, "b", [20], "two", noise=0, baseline_us=None)
    figures = kerf.json("report", "a", "b")
    assert [device["time_us"] for device in figures["workloads"][0]["devices"]] == [10, 20]
    assert (figures["missing"], figures["failures"]) == (1, 1)


def test_ginkgos_results_pair_with_a_matrix_file(kerf, data):
    assert kerf.json("import", data / "amd/mi250x_ginkgo", "-o", "amd")["entries"] == 16
    kerf("tune", data / "matrices/zenios.mtx.gz", "-o", "own", "--cache", "warm")
    assert verdicts(kerf, "own", "amd", "--threshold", "1000").count("missing") == 15


@pytest.mark.parametrize("path", sorted(SOURCE.glob("results/*/*.json")), ids=str)
def test_the_shipped_tables_are_valid_and_kerfs_own(kerf, path):
    schema = json.loads((SOURCE / "results/table.schema.json").read_text())
    jsonschema.validate(json.loads(path.read_text()), schema)
    assert not any("imported" in entry for entry in entries_of(path))
    kerf("compare", path, path)


def test_a_table_of_a_hundred_thousand_entries_loads(kerf):
    entry = {
        "device": {"name": "card"},
        "variant": "v",
        "time_us": 1,
        "baseline_us": 1,
        "floor_us": 1,
    }
    entries = [entry | {"problem": SHAPE | {"m": m}, "config": {"m": m}} for m in range(100000)]
    (kerf.folder / "t.json").write_text(json.dumps({"schema_version": 1, "entries": entries}))
    problem = "gemm:m=99999,n=8,k=8,type=f16,trans_a=T"
    [answer] = kerf.json("lookup", "t.json", problem, "--device", "card")["results"]
    assert (answer["match"], answer["config"]) == ("exact", {"m": 99999})
