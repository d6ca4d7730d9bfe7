#!/usr/bin/env bash
# Usage: sbatch merge.sbatch OUTPUT TABLE... [--exclude HOSTS]
#SBATCH --job-name=kerf-merge
#SBATCH --time=5

exec "${KERF:-kerf}" merge "${@:2}" -o "$1"
