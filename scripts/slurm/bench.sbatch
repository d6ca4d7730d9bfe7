#!/usr/bin/env bash
# Times a table's winners into bench-JOB.json, and leaves the node's record in checks/.
# Usage: sbatch --gpus=1 bench.sbatch TABLE WORKLOAD...
#SBATCH --job-name=kerf-bench
#SBATCH --time=30
set -e

"${KERF:-kerf}" check -o checks
exec "${KERF:-kerf}" bench "${@:2}" --table "$1" --benchmark_out="bench-$SLURM_JOB_ID.json"
