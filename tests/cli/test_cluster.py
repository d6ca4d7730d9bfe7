import itertools
import json
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import Program, entries_of

SMALL = "faulty:m=8,n=8,k=8,batch=16"
QUICK = ("--cache", "warm")


@pytest.fixture
def faulty(tmp_path):
    return Program("kerf_faulty", tmp_path)


def with_faults(faults):
    return {"env": {**os.environ, "KERF_FAULTS": faults}}


def write_list(kerf, count):
    rows = "".join(f"{4 + i % 20},{4 + i // 20},8,300\n" for i in range(count))
    (kerf.folder / "list.csv").write_text("m,n,k,batch\n" + rows)


def start(kerf, *words, **options):
    words = [kerf.path, "tune", "list.csv", "-o", "t.json", *QUICK, *words]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(words, cwd=kerf.folder, **quiet, **options)


def events_of(kerf):
    files = (kerf.folder / "t.json.journal").glob("*.trials")
    return [json.loads(line) for file in files for line in file.read_text().split("\n")[:-1]]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def journals_of(kerf):
    return set(kerf.folder.glob("t.json.journal/*.trials"))


def test_aborts_stray_writes_and_hangs_are_survived_and_not_tried_again(faulty):
    words = "tune", SMALL, "-o", "t.json", *QUICK, "--trial-limit", "2s"
    faulty(*words, status=1, **with_faults("123"))
    assert len(entries_of(faulty.folder / "t.json")) == 1
    failures = faulty.json("status")["tables"][0]["failures"]
    causes = {failure["config"]["fault"]: failure["cause"] for failure in failures}
    assert causes.keys() == {1, 2, 3} and "Abort" in causes[1] and "limit of 2 s" in causes[3]

    (faulty.folder / "t.json").unlink()
    for results in faulty.folder.glob("t.json.journal/*.results"):
        results.unlink()
    faulty(*words, status=1, **with_faults("123"))
    assert sum(event["event"] == "died" for event in events_of(faulty)) == 3


def test_a_device_that_fails_everything_condemns_nothing(faulty):
    problems = [f"{SMALL},lda={8 + i}" for i in range(4)]
    done = faulty("tune", *problems, "-o", "t.json", *QUICK, status=1, **with_faults("all"))
    assert "everything fails" in done.stderr and "lda=11" not in done.stderr
    assert faulty.json("status")["tables"][0]["failures"] == []
    faulty("tune", *problems, "-o", "t.json", *QUICK)


def test_a_hundred_kills_cost_a_trial_each_at_most(kerf):
    write_list(kerf, 100)
    chance = random.Random(1)
    for _ in range(100):
        before = journals_of(kerf)
        run = start(kerf, start_new_session=True)
        wait_until(lambda: journals_of(kerf) != before or run.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.03))
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        if (kerf.folder / "t.json").exists():
            entries_of(kerf.folder / "t.json")
    assert start(kerf).wait() == 0
    [status] = kerf.json("status", "t.json")["tables"]
    assert status["entries"] == 100 and status["failures"] == []
    assert sum("status" in event for event in events_of(kerf)) == status["trials"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_leaves_a_usable_table(kerf, number):
    write_list(kerf, 400)
    run = start(kerf)
    wait_until((kerf.folder / "t.json").exists)
    run.send_signal(number)
    assert run.wait() == 75
    [shard] = kerf.json("status")["tables"][0]["shards"]
    assert 0 < shard["tuned"] == len(entries_of(kerf.folder / "t.json")) < shard["problems"]


def test_slurms_end_time_stops_the_run(kerf):
    write_list(kerf, 2000)
    ending = {**os.environ, "SLURM_JOB_END_TIME": str(int(time.time()) + 2)}
    assert start(kerf, env=ending).wait() == 75


def test_no_worker_outlives_its_supervisor(kerf):
    write_list(kerf, 2000)
    run = start(kerf)
    wait_until(lambda: journals_of(kerf))
    worker = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()[0]
    run.kill()
    run.wait()

    def has_ended():
        try:
            return "zombie" in Path(f"/proc/{worker}/status").read_text()
        except OSError:
            return True

    wait_until(has_ended)
    assert kerf.json("status")["tables"][0]["entries"] < 2000


def test_the_heaviest_problem_goes_first(kerf):
    (kerf.folder / "list.csv").write_text("m,n,k,calls\n40,40,40,1\n8,8,8,1000000\n")
    assert "[1/2" in next(
        line
        for line in kerf("tune", "list.csv", "-o", "t.json", *QUICK).stderr.splitlines()
        if "m=8," in line
    )


def test_a_full_disk_leaves_the_old_table(kerf):
    kerf("tune", "gemm:m=4,n=4,k=4", "-o", "t.json", *QUICK)
    before = (kerf.folder / "t.json").read_text()

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    words = "tune", "gemm:m=5,n=4,k=4", "-o", "t.json", *QUICK
    assert "cannot write" in kerf(*words, status=2, preexec_fn=fill_disk).stderr
    assert (kerf.folder / "t.json").read_text() == before
    kerf(*words)


def test_four_shards_share_a_table_and_one_is_killed(kerf):
    write_list(kerf, 80)
    runs = [start(kerf, "--shard", f"{i}/4", start_new_session=True) for i in range(4)]
    wait_until(lambda: journals_of(kerf))
    os.killpg(runs[2].pid, signal.SIGKILL)
    assert [run.wait() for run in runs] == [0, 0, -signal.SIGKILL, 0]
    assert "shards: 2/4\n" in kerf("merge", "t.json", "-o", "early.json", status=1).stderr
    array = {"SLURM_ARRAY_TASK_ID": "3", "SLURM_ARRAY_TASK_MIN": "1", "SLURM_ARRAY_TASK_COUNT": "4"}
    assert start(kerf, env={**os.environ, **array}).wait() == 0
    assert kerf.json("merge", "t.json", "-o", "all.json")["entries"] == 80


def test_a_changed_variant_is_timed_alone(kerf):
    words = "tune", "gemm:m=8,n=8,k=8,batch=64", "-o", "t.json", *QUICK
    kerf(*words)
    [journal] = journals_of(kerf)
    for path in kerf.folder.rglob("*.*"):
        if path.is_file():
            text = path.read_text().replace('"direct":{"source":"', '"direct":{"source":"old')
            path.write_text(text.replace('"variants":"', '"variants":"old'))
    kerf(*words)
    journal.unlink()
    events = events_of(kerf)
    screened = [begin for begin, end in itertools.pairwise(events) if "status" in end]
    assert {begin["candidates"][0]["variant"] for begin in screened} == {"direct"}


def test_reading_writes_nothing(kerf):
    kerf("tune", "gemm:m=4,n=4,k=4", "-o", "t.json", *QUICK)
    before = {path: path.stat().st_mtime_ns for path in [kerf.folder, *kerf.folder.rglob("*")]}
    kerf("lookup", "t.json", "gemm:m=4,n=4,k=5")
    kerf("status", "t.json")
    assert before == {path: path.stat().st_mtime_ns for path in before}


def write_table(kerf, name, device, host, time_us):
    entry = {"problem": {"family": "gemm", "m": 1}, "device": {"name": device}, "variant": "v"}
    entry |= {"config": {}, "time_us": time_us, "baseline_us": 9, "floor_us": 1}
    entry["provenance"] = {"host": host}
    (kerf.folder / name).write_text(json.dumps({"schema_version": 1, "entries": [entry]}))


def test_merging_ignores_order_repeats_and_luck(kerf):
    for name, device, time_us in (
        ("a", "H100", 4),
        ("b", "H100", 5),
        ("c", "H100", 8),
        ("d", "X", 1),
    ):
        write_table(kerf, name, device, "host-" + name, time_us)
    kerf("merge", *"abcd", "-o", "one.json")
    kerf("merge", *"daaacb", "one.json", "-o", "two.json")
    assert (kerf.folder / "one.json").read_text() == (kerf.folder / "two.json").read_text()
    assert [entry["time_us"] for entry in entries_of(kerf.folder / "one.json")] == [5, 1]
    kerf("merge", *"abcd", "--exclude", "host-b,host-c", "-o", "three.json")
    assert [entry["time_us"] for entry in entries_of(kerf.folder / "three.json")] == [4, 1]


def test_check_names_the_one_slow_device_among_many(kerf):
    record = kerf.json("check", "-o", "own")
    assert record["is_correct"] and min(record["probes"].values()) > 0
    assert "cannot tell" in kerf("check", "own").stderr

    chance = random.Random(1)
    (kerf.folder / "many").mkdir()

    def write_record(number, speed):
        probes = {name: rate * chance.gauss(speed, 0.01) for name, rate in record["probes"].items()}
        own = record | {"host": f"node{number}", "uuid": str(number), "probes": probes}
        (kerf.folder / "many" / f"{number}.json").write_text(json.dumps(own))

    for number in range(32):
        write_record(number, 1)
    assert kerf("check", "many").stdout == "\n"
    write_record(17, 0.9)
    assert kerf("check", "many", status=1).stdout == "node17\n"
