#!/usr/bin/env bats
# Help, mistakes, devices, and what reaches a terminal.
load common

commands() { taa --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'; }

# on_terminal COMMAND: what a shell command writes to an 80-column terminal.
on_terminal() { TERM=xterm script --quiet --command "stty cols 80; $1" /dev/null </dev/null; }

@test "--version and --help go to standard output, and no arguments are bad usage" {
    exits 0 --version
    [[ $output =~ ^taa\ [0-9]+\.[0-9]+\.[0-9]+$ && -z $stderr ]]
    exits 0 --help
    prints resolve diff inspect synth devices
    exits 2
    [[ -z $output ]]
    says Commands:
}

@test "each command's help opens with examples and fits 80 columns below them" {
    for command in $(commands); do
        exits 0 "$command" --nonsense --help
        [[ ${lines[1]} == Examples: ]]
        [[ -z $(sed '1,/^Usage:/d' <<<"$output" | awk 'length > 80') ]]
        [[ $(taa help "$command") == "$output" ]]
    done
}

@test "each command's man page has every option of its help, and is clean mdoc" {
    for command in $(commands); do
        page=$(dirname "$TAA")/share/taa-$command.1
        mandoc -T lint -W warning "$page"
        mapfile -t flags < <(taa "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z0-9-]*\).*/\2/p')
        ((${#flags[@]}))
        contains "$(mandoc -T ascii "$page" | sed 's/.\x08//g')" "${flags[@]}"
    done
}

@test "a mistyped command, option or value gets the nearest" {
    exits 2 resovle
    says 'did you mean resolve?'
    exits 2 resolve capture --sharpn 1
    says 'did you mean --sharpen?'
    exits 2 resolve capture --colour x
    says 'did you mean --color?'
    exits 2 resolve capture --mode ofline
    says 'realtime or offline'
    exits 2 resolve capture --sharpen 2
    says '--sharpen' '0 to 1'
    exits 2 resolve capture --engine unreel
    says '--engine' unreal
}

@test "devices marks the default, and --device picks by index or name" {
    exits 0 devices
    [[ $(grep -c '^\*' <<<"$output") == 1 ]]
    read -r _ index name _ < <(grep '^\*' <<<"$output")
    for device in "$index" "$name"; do
        exits 0 resolve "$PROJECT/testdata/tiny" -o 'out/#.png' --frames 1 --no-check --device "$device"
        says "using $name"
    done
    exits 2 resolve "$PROJECT/testdata/tiny" -o 'out/#.png' --device 'no such card'
    says 'no such card'
}

@test "a processor with no instructions for halves gives the same pictures" {
    # Mesa's setting makes lavapipe compile as for an old x86-64, and as it does on arm64.
    plain() { GALLIUM_OVERRIDE_CPU_CAPS=sse4.1 taa "$@" --device llvmpipe; }
    for mode in realtime offline; do
        options=("$PROJECT/testdata/tiny" --mode "$mode" --motion-blur 0.5 --frames 8)
        taa resolve "${options[@]}" -o "usual/$mode.####.exr" --device llvmpipe
        plain resolve "${options[@]}" -o "plain/$mode.####.exr"
    done
    plain diff usual plain --min-psnr 60
}

@test "with no Vulkan driver, the message names the package" {
    export VK_ICD_FILENAMES=$PWD/none.json VK_DRIVER_FILES=$PWD/none.json
    exits 3 devices
    says mesa-vulkan-drivers
    exits 3 resolve "$PROJECT/testdata/tiny" -o 'out/#.png'
    says mesa-vulkan-drivers
}

@test "control characters in a name cannot drive the terminal or forge a line" {
    exits 2 resolve $'é\e[2J\n\xc2\x9b\xff%s' -o 'out/#.png'
    says 'é\x1b[2J\x0a\xc2\x9b\xff%s'
    [[ $stderr != *$'\n'* ]]
}

@test "colour shows only on a terminal, and not under NO_COLOR" {
    unset NO_COLOR
    contains "$(on_terminal "'$TAA' nonsense")" $'\e[1;31m'
    [[ $(NO_COLOR=1 on_terminal "'$TAA' nonsense") == 'taa: error: '* ]]
    [[ $(taa nonsense 2>&1) != *$'\e'* ]]
}

@test "a terminal gets a bar that fits it, a log gets none, and --quiet gets nothing" {
    name=a-shot-with-a-name-so-long-that-it-would-not-leave-any-room-for-the-bar-and-figures
    cp -r "$PROJECT/testdata/tiny" $name
    bars=$(on_terminal "'$TAA' resolve $name --no-check -o 'out/#.png'" | tr '\r' '\n' | grep -E '\[[#.]+\] [0-9]+/[0-9]+ frames')
    [[ -z $(awk 'length > 79 + 3' <<<"$bars") ]] # with the 3 bytes that erase the rest of the line
    exits 0 resolve $name --no-check -o 'out/#.png'
    [[ -z $output && $stderr != *$'\r'* ]]
    [[ -z $(on_terminal "'$TAA' resolve $name --no-check -o 'out/#.png' --quiet") ]]
    exits 0 resolve $name --no-check -o 'out/#.png' --verbose
    says 'wrote out/1.png' 'GPU pass' 'CPU stage'
}

@test "frames are not sent to a terminal" {
    screen=$(on_terminal "'$TAA' resolve '$PROJECT/testdata/tiny' -o - --format y4m; echo status \$?")
    contains "$screen" 'is a terminal' 'status 2'
    [[ $screen != *YUV4MPEG* ]]
}

@test "output that cannot be written is a failure" {
    run -3 bash -c "'$TAA' --help >/dev/full"
    prints 'standard output' 'No space left'
}

@test "a number that is too large is told its upper bound" {
    exits 2 synth plaza -o capture --seed 4294967295
    says "at most 2147483647"
}
