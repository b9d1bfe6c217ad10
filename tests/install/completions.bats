#!/usr/bin/env bats
# The package's completions, in the real shells.
load ../cli/common

setup_file() {
    export SHARE=$BATS_FILE_TMPDIR/usr/share
    dpkg-deb --extract "$DEB" "$BATS_FILE_TMPDIR"
}

typed_in() { zsh -f "$BATS_TEST_DIRNAME/press-tab.zsh" "$@"; }

in_bash() {
    XDG_DATA_DIRS=$SHARE typed_in 'bash --norc -i' 'source /usr/share/bash-completion/bash_completion' "$@"
}

in_zsh() {
    typed_in 'zsh -f -i' "fpath+=($SHARE/zsh/vendor-completions); autoload compinit; compinit -u -D" "$@"
}

in_fish() {
    HOME=$BATS_TEST_TMPDIR XDG_DATA_DIRS=$SHARE typed_in 'fish -i' 'set fish_autosuggestion_enabled 0' "$@"
}

completes_in() {
    touch 'my settings.json' zebra.json
    local scene
    scene=$(taa synth --list | head -n 1)
    cat >cases <<END
res|[resolve]
--vers|[--version]
resolve --motion-bl|[resolve][--motion-blur]
resolve --no-che|[resolve][--no-check]
resolve --mode off|[resolve][--mode][offline]
resolve --mode=off|[resolve][--mode=offline]
resolve --engine bev|[resolve][--engine][bevy]
resolve --settings my|[resolve][--settings][my settings.json]
resolve -o a -o zeb|[resolve][-o][a][-o][zebra.json]
resolve --sharpen zeb|[resolve][--sharpen][zeb]
resolve zeb|[resolve][zebra.json]
diff --jun|[diff][--junit]
synth ${scene%?}|[synth][$scene]
END
    mapfile -t typed < <(cut -d '|' -f 1 cases)
    diff <(cut -d '|' -f 2 cases) <("in_$1" "${typed[@]}")
}

@test "bash completes commands, options, choices and files" {
    completes_in bash
}

@test "zsh completes commands, options, choices and files" {
    completes_in zsh
}

@test "fish completes commands, options, choices and files" {
    completes_in fish
}
