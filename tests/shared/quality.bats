#!/usr/bin/env bats
# The margins over FSR 3.1 on the reference captures, by their own scorer.

load ../cli/common

# margins FLAG...: prints each capture's warm, cold and temporal margin in dB.
margins() {
    [ -z "$SANITIZE" ] || skip "the scores do not depend on the build"
    local name peer warm cold temporal
    while read -r name peer warm cold temporal; do
        [ "$peer" = fsr-3.1.4 ] || continue
        TAA_VALIDATE=0 "$TAA" resolve "$SHARED/captures/$name" -q -o "$name/####.exr" "$@" </dev/null
        "$SHARED/tools/score" "$SHARED/captures/$name" "$name/####.exr" |
            awk -v w="$warm" -v c="$cold" -v t="$temporal" '{ print $2 - w, $4 - c, $6 - t }'
    done <"$SHARED/captures/peers.tsv"
}

# at_least EACH_WARM MEAN_WARM MEAN_COLD MEAN_TEMPORAL
at_least() {
    cat table
    awk -v each="$1" -v w="$2" -v c="$3" -v t="$4" '{ behind += $1 < each; warm += $1; cold += $2; temporal += $3 }
        END { exit NR != 4 || behind || warm / NR < w || cold / NR < c || temporal / NR < t }' table
}

@test "real-time mode is 1 dB ahead, and behind on no capture" {
    margins >table
    at_least 0 1 0 0
}

@test "offline mode is 4 dB ahead, and 3 on every capture" {
    margins --mode offline >table
    at_least 3 4 3 3
}
