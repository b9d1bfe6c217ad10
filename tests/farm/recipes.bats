#!/usr/bin/env bats
# The recipes of docs/farms.md on real schedulers; `make check-farm` starts Slurm.
load ../cli/common
load ../cli/shots

# Three shots with awkward names, in a list saved on Windows, and their frames from one plain run.
make_shots() {
    PATH=${TAA%/*}:$PATH
    panning_capture "it's a \$HOME; take" 5
    panning_capture ./-night 7 4
    printf '\xef\xbb\xbfshot\r\n\r\n%s\r\n-night' "it's a \$HOME; take" >shots.txt
    exits 0 resolve -o 'whole/{shot}/r ####.exr' "$@" -- shot "it's a \$HOME; take" -night
}

recipe() { "$PROJECT/docs/recipes/$1.sh" shots.txt "${@:2}"; }

gives_the_whole_run_and_resumes() {
    make_shots "${@:2}"
    export CHUNKS=3 CPUS=1 SBATCH_WAIT=1
    recipe "$1" -o 'out/{shot}/r ####.exr' "${@:2}"
    diff -r whole out
    rm 'out/shot/r 0008.exr'
    touch marker
    recipe "$1" -o 'out/{shot}/r ####.exr' "${@:2}"
    diff -r whole out
    [[ $(find out -type f -newer marker) == 'out/shot/r 0008.exr' ]]
}

reports_a_failure_and_does_the_rest() {
    make_shots
    export CPUS=1 SBATCH_WAIT=1
    run -2 recipe "$1" -o 'out/####.exr'
    contains "$output" "{shot}"
    CHUNKS=2 run -2 recipe "$1" -o 'out/{shot}.y4m'
    contains "$output" overwrite
    mkdir out
    touch out/shot
    run ! recipe "$1" -o 'out/{shot}/r ####.exr'
    diff -r --exclude shot whole out
}

@test "GNU parallel, real-time mode" { gives_the_whole_run_and_resumes parallel; }
@test "GNU parallel, offline mode" { gives_the_whole_run_and_resumes parallel "${OFFLINE[@]}"; }
@test "GNU parallel, a failing shot" { reports_a_failure_and_does_the_rest parallel; }
@test "Slurm, real-time mode" { gives_the_whole_run_and_resumes slurm; }
@test "Slurm, offline mode" { gives_the_whole_run_and_resumes slurm "${OFFLINE[@]}"; }
@test "Slurm, a failing shot" { reports_a_failure_and_does_the_rest slurm; }
