#!/usr/bin/env bash
# Tunes transposes and halos on all the job's tasks. Submit it again if it ends with status 75.
# Usage: sbatch --nodes=2 --ntasks-per-node=4 --gpus-per-node=4 transpose.sbatch TABLE WORKLOAD...
#SBATCH --job-name=kerf-transpose
#SBATCH --time=30
#SBATCH --signal=B:USR1@60

exec "${KERF:-kerf}" tune "${@:2}" -o "$1" --set "ranks=$SLURM_NTASKS" \
  --launcher "${KERF_LAUNCHER:-srun --kill-on-bad-exit}"
