#!/usr/bin/env bash
# One shard of a tuning array, which requeues itself until its share is done. submit-tuning starts
# it. Usage: sbatch --array=0-7 tune.sbatch TABLE WORKLOAD...
#SBATCH --job-name=kerf-tune
#SBATCH --time=30
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60

"${KERF:-kerf}" tune "${@:2}" -o "$1" &
tuner=$!
trap 'kill -USR1 "$tuner"' USR1 TERM
# A signal ends the wait, but not the tuner.
while true; do
  wait "$tuner"
  status=$?
  kill -0 "$tuner" 2>/dev/null || break
done
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
