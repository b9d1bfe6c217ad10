# press-tab.zsh SHELL SETUP TEXT: starts SHELL on a terminal, runs SETUP, types "taa TEXT", tab and return,
# and prints the arguments that taa got as [a][b].
zmodload zsh/zpty
mkdir -p stand-in
printf '#!/bin/sh\nprintf "[%%s]" "$@" >>arguments\n' >stand-in/taa
chmod +x stand-in/taa
rm -f arguments
export PATH=$PWD/stand-in:$PATH TERM=vt100

zpty shell "timeout --foreground 60 $1"
zpty -w shell "$2; printf 'rea%s\n' dy"
zpty -r shell screen '*ready*'
zpty -w shell "taa $3"$'\t'
zpty -w shell exit
zpty -r shell >/dev/null
cat arguments
