import gzip
import itertools
import json
import math
import shutil

import pytest
from conftest import SOURCE, Program, entries_of

TUNE = "tune", "w.json", "-o", "t.json", "--cache", "warm"
PRINTS_TIME = {"pattern": r"took (\S+) ms", "unit": "ms"}


def write_workload(kerf, script, **fields):
    (kerf.folder / "run.sh").write_text(script)
    workload = {"run": ["sh", "run.sh"], "time": PRINTS_TIME} | fields
    (kerf.folder / "w.json").write_text(json.dumps(workload))


def winner_of(kerf):
    [entry] = entries_of(kerf.folder / "t.json")
    return entry


def test_a_kernel_in_cpp_is_tuned_and_looked_up(tmp_path):
    stencil = Program("stencil_example", tmp_path)
    stencil("tune", "stencil:n=512", "-o", "t.json", "--cache", "warm")
    config = winner_of(stencil)["config"]
    expected = f"nearest tile_i={config['tile_i']},tile_j={config['tile_j']}\n"
    assert stencil("run", "t.json").stdout == expected


def test_the_example_program_is_tuned(kerf):
    shutil.copytree(SOURCE / "examples/program", kerf.folder / "own")
    kerf("tune", "command:file=own/transpose.json,n=64", "-o", "t.json", "--evaluations", "2")
    assert winner_of(kerf)["problem"]["n"] == 64


def test_failures_time_outs_and_wrong_results_never_win(kerf):
    script = """
        [ $KERF_x = 1 ] && { echo "took 1 ms"; echo no memory; exit 3; }
        [ $KERF_x = 2 ] && sleep 30
        [ $KERF_x = 3 ] || echo "took $((KERF_x * 10)) ms"
    """
    write_workload(
        kerf,
        script,
        parameters={"x": [9, 1, 2, 3, 4, 5, 6, 7, 8]},
        constraints=["x % 6 != 0", "(x > 0) + (x < 0) <= 1 or x > 99"],
        build=["test", "{x}", "!=", "4"],
        check=["test", "{x}", "!=", "5"],
        timeout_s=1,
    )
    kerf(*TUNE, status=1)
    entry = winner_of(kerf)
    assert (entry["config"], entry["time_us"], entry["baseline_us"]) == ({"x": 7}, 70000, 90000)
    t4 = kerf.json("export", "t.json")["results"]
    assert {result["configuration"]["x"]: result["invalidity"] for result in t4} == {
        1: "runtime",
        2: "timeout",
        3: "runtime",
        4: "compile",
        5: "correctness",
        7: "correct",
        8: "correct",
        9: "correct",
    }
    assert t4[0]["measurements"] == [{"name": "time", "value": 90, "unit": "ms"}]
    assert "status 3: no memory" in kerf("status").stdout


def test_values_stay_text_and_each_candidate_runs_its_own_build(kerf):
    odd = "a b; touch injected $(touch injected)"
    write_workload(
        kerf,
        'if [ "$(cat built)" = "$MODE" ]; then echo "took $((200 - ${#MODE}))e-1 ms"; fi',
        parameters={"mode": ["slow", "skipped" * 9, odd[:-1], odd], "scale": [0.5, 2.5]},
        constraints=[f"mode != '{'skipped' * 9}' and scale < 1"],
        build=["sh", "-c", 'printf %s "$1" > built', "sh", "{mode}"],
        environment={"MODE": "{mode}"},
    )
    kerf(*TUNE)
    assert winner_of(kerf)["config"] == {"mode": odd, "scale": "0.5"}
    assert kerf.json("lookup", "t.json", "w.json")["results"][0]["config"]["mode"] == odd
    assert not (kerf.folder / "injected").exists()


def test_a_budget_leaves_the_best_so_far_and_a_rerun_goes_on(kerf):
    slow = 'if [ $KERF_x = 2 -a ! -e seen ]; then touch seen; sleep 4; fi; echo "took $KERF_x ms"'
    write_workload(kerf, slow, parameters={"x": [9, 2, 1]}, sources=[])
    kerf(*TUNE, "--budget", "4s", status=75)
    assert winner_of(kerf)["config"] == {"x": 2} and winner_of(kerf)["provenance"]["unfinished"]
    kerf(*TUNE)
    assert winner_of(kerf)["config"] == {"x": 1}


def test_a_changed_source_is_timed_again_and_an_old_time_is_never_read(kerf):
    fields = {"parameters": {"x": [2, 1]}, "time": {"file": "time.txt", "unit": "s"}}
    write_workload(kerf, "[ $KERF_x = 1 ] || { sleep 0.02; echo 2 > time.txt; }", **fields)
    kerf(*TUNE)
    assert winner_of(kerf)["config"] == {"x": 2}
    assert "0 to tune" in kerf(*TUNE).stderr
    write_workload(kerf, "sleep 0.02; echo $KERF_x > time.txt", **fields)
    kerf(*TUNE)
    assert winner_of(kerf)["time_us"] == 1e6


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"run": "sh run.sh"}, "no shell"),
        ({"run": ["echo", "{y}"]}, "{y} is no parameter"),
        ({"constraints": ["x = 1"]}, "=="),
        ({"constraints": ["0 < x < 2"]}, "chain"),
        ({"constraints": ["y > 1"]}, '"y"'),
        ({"constraints": ["x > 5"]}, "meets the constraints"),
        ({"constraint": []}, "did you mean 'constraints'"),
        ({"parameters": {"x": []}}, "needs a list"),
        ({"default": {"x": 3}}, "x=3"),
        ({"time": {"pattern": "took", "unit": "ms"}}, "one group"),
    ],
)
def test_a_mistake_in_the_workload_is_named(kerf, change, cause):
    write_workload(kerf, "", **({"parameters": {"x": [1, 2]}} | change))
    refusal = kerf.refusal(*TUNE)
    assert "w.json" in refusal and cause in refusal


def test_a_cache_replays_alike_plain_packed_and_unclosed(kerf):
    values = {"a": [1, 2, 4, 8, 16, 32], "b": [1, 2, 3, 4, 5, 6], "c": ["x", "y"]}
    text = (
        json.dumps({"tune_params_keys": list(values), "tune_params": values})[:-1] + ', "cache": {'
    )
    for a, b, c in itertools.product(*values.values()):
        time = "RuntimeFailedConfig" if b == 1 else 1 + abs(a - 8) + abs(b - 4) + (c == "x")
        if a * b < 150:
            text += f'\n"{a},{b},{c}": {json.dumps({"a": a, "b": b, "c": c, "time": time})},'
    (kerf.folder / "plain.json").write_text(text[:-1] + "}\n}")
    (kerf.folder / "packed.json.gz").write_bytes(gzip.compress((text[:-1] + "}\n}").encode()))
    (kerf.folder / "unclosed.json").write_text(text)
    (kerf.folder / "torn.json").write_text(text + '\n"32,6,x": {"a": 3')
    names = "plain.json", "packed.json.gz", "unclosed.json", "torn.json"
    results = [kerf.json("replay", name, "--seeds", "5") for name in names]
    [(configs, best, evaluations)] = {
        (r["configs"], r["best_us"], r["within_1pct"]) for r in results
    }
    assert (configs, best) == (68, 1000) and evaluations < 25
    swept = kerf.json("replay", "plain.json", "--strategy", "exhaustive", "--seeds", "1")
    assert swept["within_5pct"] == 3 * 12 + 3 * 2 + 2


def test_the_search_needs_a_third_of_the_genetic_algorithms_evaluations(kerf, data):
    ratios = []
    for line in (data / "search_spaces/kernel_tuner.csv").read_text().splitlines():
        space, strategy, cap, theirs, _ = line.split(",")
        if strategy == "genetic_algorithm":
            own = kerf.json("replay", data / f"search_spaces/{space}.json.gz")["within_5pct"]
            ratios.append(float(theirs if theirs.isdigit() else cap) / own)
    assert math.prod(ratios) > 3 ** len(ratios) and min(ratios) > 1 / 1.5
