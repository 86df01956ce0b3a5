#!/usr/bin/env bash
# What tools.md shows, and a y4m of each stored version. Usage: commands.sh BIN_DIRECTORY
#
# Standard error, and the tags of a y4m header beyond those named, are free to change.
set -euo pipefail
trap 'echo "line $LINENO failed" >&2' ERR

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$(cd "$1" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

exits() {
    local status=0
    "${@:2}" 2>/dev/null || status=$?
    ((status == $1))
}

has() { grep -aqE -- "$2" "$1"; }

# ends FILE TYPE DISTANCE VALUE...: the file's last samples, of od's TYPE, are near the values.
ends() {
    tail -c $((${2:1} * ($# - 3))) "$1" | od -An -v -t "$2" | xargs | awk -v wanted="${*:4}" -v distance="$3" '{
        n = split(wanted, w)
        for (i = 1; i <= n; ++i) if (NF != n || !(($i - w[i]) ^ 2 <= distance ^ 2)) { print; exit 1 }
    }'
}

near() { ends "$1" u1 1 "${@:2}"; }

echo 'P2 4 1 255 0 40 80 200' >ramp.pgm
echo 'P2 2 2 255 1 2 3 4' >square.pgm
echo 'P2 1 1 255 200' >dot.pgm
echo 'P3 2 1 255 255 51 0 0 102 255' >two.ppm
printf 'QQQQZ\360' >red.nv12
printf 'YUV4MPEG2 W1 H4 F25:1 It Cmono\nFRAME\nAAAA' >fields.y4m

clframe resize ramp.pgm o.y4m --size 2x-1 --filter area --timings --report report.json
near o.y4m 20 140
has report.json '"frames": *1'
clframe scale - - --in-format nv12 --in-size 2x2 --size 1x1 --format rgb24 <red.nv12 >o.rgb
near o.rgb 254.4 0 0
clframe rotate square.pgm o.png --angle 90
clframe transform o.png o.pgm --with square.pgm --expr 'abs(a - b) > t ? 255 : 0' --param t=1
near o.pgm 255 0 0 255
clframe deinterlace fields.y4m - --rate field | clframe overlay - o.y4m --with dot.pgm --at 0,3
has o.y4m ' F50:1 Ip '
near o.y4m 65 65 65 200
clframe tensor two.ppm o.npy --size 2x3 --fit letterbox --pad 51 --filter bilinear --mean 0,0,0.5 --std 0.5
has o.npy "'<f4'.*\(1, 3, 3, 2\)"
ends o.npy f4 0.002 -0.6 -0.6 -1 1 -0.6 -0.6
exits 1 clframe invert absent.pgm o.pgm
exits 2 clframe resize square.pgm o.pgm
exits 3 clframe invert square.pgm o.pgm --device 'no such device'
clframe-info --json >info.json
has info.json '"platforms"'

# 4:2:2 of 4x1, whose U is 64, 192. XCLFRAME_SITING says that its chroma is centred.
clframe convert "$here/aa98ca3.y4m" o.raw --format yuv444p
near o.raw 64 96 160 192 128 128 128 128

# 10-bit gray of 203 nits. XCLF says BT.2020's matrix, top-left chroma, PQ, P3 and 4,000 nits.
clframe flip "$here/289acaa.y4m" o.y4m
for field in m9 s2 t16 p12 l4000; do has o.y4m " XCLF=[a-z0-9]*$field"; done
clframe convert "$here/289acaa.y4m" o.ppm --format rgb24 --transfer srgb
near o.ppm 208 208 208
