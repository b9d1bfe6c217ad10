#!/bin/sh
# Resolves a list of shots as a Slurm job array. Run it again to finish what a failure or a time limit left.
#
#   slurm.sh SHOTS OPTION...             SHOTS is a file with one capture a line
#   CHUNKS=8 SBATCH_GRES=gpu:1 slurm.sh shots.txt -o 'out/{shot}/r.####.exr' --mode offline
#
# CHUNKS (1) is the parts that each shot is cut into, and CPUS (8) the cores of each task. sbatch takes its own
# options from SBATCH_PARTITION, SBATCH_GRES, SBATCH_TIMELIMIT, SBATCH_WAIT and the like.
#SBATCH --job-name=taa
#SBATCH --output=taa-%A_%a.log
#SBATCH --requeue
set -eu

# The script submits itself. Its tasks get the list as it was then, and each resolves one chunk of one shot.
if [ -n "${TAA_SHOTS-}" ]; then
    shot=$(printf '%s\n' "$TAA_SHOTS" | sed -n "$((SLURM_ARRAY_TASK_ID / CHUNKS + 1))p")
    exec taa resolve --resume --chunk "$((SLURM_ARRAY_TASK_ID % CHUNKS + 1))/$CHUNKS" \
        --threads "$SLURM_CPUS_PER_TASK" "$@" -- "$shot"
fi

if [ $# -lt 2 ] || [ ! -f "$1" ]; then
    echo "usage: $0 SHOTS -o PATTERN [OPTION]..." >&2
    exit 2
fi
# Without a byte order mark, carriage returns and blank lines.
TAA_SHOTS=$(sed '1s/^\xef\xbb\xbf//; s/\r$//; /^[[:space:]]*$/d' "$1")
shift
: "${TAA_SHOTS:?the list is empty}" "${CHUNKS:=1}" "${CPUS:=8}"

# Separate tasks cannot see that they would overwrite each other, so check the whole list first.
case $CHUNKS:"$* " in
1:*) ;;
*.[yY]4[mM]\ * | *--format*)
    echo "$0: the chunks of a shot would overwrite each other's stream; write PNG or EXR, or use CHUNKS=1" >&2
    exit 2
    ;;
esac
printf '%s\n' "$TAA_SHOTS" | xargs -d '\n' taa resolve --dry-run "$@" -- || exit 2

export TAA_SHOTS CHUNKS
tasks=$(($(printf '%s\n' "$TAA_SHOTS" | wc -l) * CHUNKS))
exec sbatch --export=ALL --array="0-$((tasks - 1))" --cpus-per-task="$CPUS" "$0" "$@"
