#!/bin/bash
# Every matrix of a folder, shared among eight GPUs:  sbatch examples/slurm-array.sh FOLDER
# Submitted again, whole or as in --array=1,4,6, each task runs only what its report lacks.
# When all have finished:
#   bench merge sweep.*-of-8.json --out=sweep.json
#SBATCH --job-name=solverbench
#SBATCH --array=0-7
#SBATCH --gpus=1
#SBATCH --cpus-per-task=8
#SBATCH --time=8:00:00
#SBATCH --requeue
shards=8 # The size of the whole array. Slurm only tells how many tasks were submitted this time.
exec bench --matrix="$1" --require-gpu --shard="$SLURM_ARRAY_TASK_ID/$shards" --resume \
  --out="sweep.$SLURM_ARRAY_TASK_ID-of-$shards.json"
