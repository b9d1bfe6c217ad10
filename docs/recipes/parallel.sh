#!/bin/sh
# Resolves a list of shots with GNU parallel. Run it again to finish what a failure or an interruption left.
#
#   parallel.sh SHOTS OPTION...          SHOTS is a file with one capture a line
#   JOBS=4 parallel.sh shots.txt -o 'out/{shot}/r.####.exr' --mode offline
#
# JOBS (2) is how many run at once, and CHUNKS (1) the parts that each shot is cut into. Options for parallel
# itself, such as --joblog or --sshlogin, go in PARALLEL.
set -eu
if [ $# -lt 2 ] || [ ! -f "$1" ]; then
    echo "usage: $0 SHOTS -o PATTERN [OPTION]..." >&2
    exit 2
fi
# Without a byte order mark, carriage returns and blank lines.
shots=$(sed '1s/^\xef\xbb\xbf//; s/\r$//; /^[[:space:]]*$/d' "$1")
shift
: "${shots:?the list is empty}" "${JOBS:=2}" "${CHUNKS:=1}"

# Separate jobs cannot see that they would overwrite each other, so check the whole list first.
case $CHUNKS:"$* " in
1:*) ;;
*.[yY]4[mM]\ * | *--format*)
    echo "$0: the chunks of a shot would overwrite each other's stream; write PNG or EXR, or use CHUNKS=1" >&2
    exit 2
    ;;
esac
printf '%s\n' "$shots" | xargs -d '\n' taa resolve --dry-run "$@" -- || exit 2

# shellcheck disable=SC2046,SC1083  # one argument for each chunk; {1} and {2} are parallel's
printf '%s\n' "$shots" | parallel --jobs "$JOBS" --quote --tagstring "{1} {2}/$CHUNKS" \
    taa resolve --resume --chunk "{2}/$CHUNKS" "$@" -- {1} :::: - ::: $(seq "$CHUNKS")
