#!/usr/bin/env bats
# Installations, used away from the checkout.
load ../cli/common

# works_from PREFIX
works_from() {
    local -x TAA=$1/bin/taa
    local page
    exits 0 synth "$(taa synth --list | head -n 1)" -o capture --size 96x54 --frames 4
    exits 0 resolve capture -o 'out/####.png'
    pngcheck -q out/000{1,2,3,4}.png
    for page in taa taa-{resolve,diff,inspect,synth,devices,capture}; do
        contains "$(man -M "$1/share/man" "$page")" "$page" DESCRIPTION
    done
    contains "$(MANWIDTH=100 man -M "$1/share/man" taa-resolve)" '--motion-blur SHUTTER'
    compgen -G "$1/share/taa/*blender*.py"
    compgen -G "$1/share/taa/*slurm*"
    compgen -G "$1/share/taa/*parallel*"
}

@test "the unpacked package renders and resolves a capture" {
    dpkg-deb --extract "$DEB" root
    works_from "$PWD/root/usr"
    grep -q 'MIT License' root/usr/share/doc/taa/copyright
}

@test "the package depends on every library that the program needs, and apt can install it" {
    dpkg-deb --extract "$DEB" root
    local depends library owner
    depends=$(dpkg-deb --field "$DEB" Depends)
    contains "$depends" libvulkan1 'mesa-vulkan-drivers | vulkan-icd'
    for library in $(objdump -p root/usr/bin/taa | awk '$1 == "NEEDED" { print $2 }'); do
        owner=$(dpkg-query --search "*/$(gcc -print-multiarch)/$library" | head -n 1)
        contains "$depends" "${owner%%:*}"
    done
    apt-get install --simulate --no-install-recommends "$DEB"
}

@test "a clone installs under PREFIX in DESTDIR, works once it is gone, and uninstalls" {
    git clone --quiet "file://$PROJECT" clone
    local make=(env -u MAKEFLAGS make -C clone PREFIX=/opt/tools "DESTDIR=$PWD/staged here")
    "${make[@]}" install
    [[ -z $(git -C clone status --porcelain) ]]
    cp -r 'staged here' kept
    "${make[@]}" uninstall
    [[ -z $(find 'staged here' -type f) ]]
    rm -rf clone
    works_from "$PWD/kept/opt/tools"
}
