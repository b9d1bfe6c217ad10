# press-tab.zsh SHELL SETUP TEXT...: starts SHELL on a terminal and runs SETUP. For each TEXT it types
# "taa TEXT", tab and return, and prints a line of the arguments that taa got, as [a][b].
zmodload zsh/zpty
mkdir -p stand-in
print -l '#!/bin/sh' '{ printf "[%s]" "$@"; echo; } >>arguments' 'echo recorded' >stand-in/taa
chmod +x stand-in/taa
rm -f arguments
export PATH=$PWD/stand-in:$PATH TERM=vt100

zpty shell "timeout --foreground 60 $1"
zpty -w shell "$2; printf 'rea%s\n' dy"
zpty -r shell screen '*ready*'
for text in "${@:3}"; do
    zpty -w shell "taa $text"$'\t'
    zpty -r shell screen '*recorded*'
done
zpty -w shell "exec true"
cat arguments
