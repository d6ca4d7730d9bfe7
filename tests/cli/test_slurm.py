import json
import os
import shutil
import subprocess

import pytest
from conftest import BUILD, SOURCE, entries_of

JOBS = """
set -e
until_true() { until eval "$1"; do sleep 0.2; done; }
"$SLURM/submit-tuning" 2 t.json list.csv --cache warm
until_true '[[ -z $(squeue --noheader) ]]'
sbatch "$SLURM/bench.sbatch" t.json gemm:m=4,n=4,k=4
sbatch --ntasks=2 "$SLURM/transpose.sbatch" ranks.json transpose:grid=9x8x7 --cache warm
until_true '[[ -z $(squeue --noheader) ]]'

job=$(sbatch --parsable "$SLURM/tune.sbatch" long.json long.csv --cache warm)
until_true '[[ -e long.json ]]'
scancel --batch --signal=USR1 "$job"
until_true "scontrol show job $job | grep -q Restarts=1"
"""


def test_the_sbatch_scripts_on_a_real_slurm(kerf):
    if not shutil.which("slurmctld") or os.geteuid() != 0 or BUILD.name != "cpu":
        pytest.skip("needs Slurm's daemons, root, and the cpu preset")
    (kerf.folder / "list.csv").write_text("m,n,k\n4,4,4\n5,4,4\n6,4,4\n")
    (kerf.folder / "long.csv").write_text("m,n,k\n" + "".join(f"{m},9,9\n" for m in range(1, 9999)))
    own = {
        name: text for name, text in os.environ.items() if not name.startswith(("SLURM", "SBAT"))
    }
    own |= {"KERF": str(kerf.path), "SLURM": str(SOURCE / "scripts/slurm")}
    words = [SOURCE / "tests/cli/on-slurm", "bash", "-c", JOBS]
    subprocess.run(words, cwd=kerf.folder, env=own, check=True, timeout=180)

    table = json.loads((kerf.folder / "t.json").read_text())
    assert len(table["entries"]) == 3 and table["finished_shards"] == ["0/2", "1/2"]
    assert entries_of(kerf.folder / "ranks.json")[0]["problem"]["ranks"] == 2
    assert list(kerf.folder.glob("bench-*.json")) and list(kerf.folder.glob("checks/*.json"))
    assert entries_of(kerf.folder / "long.json")
