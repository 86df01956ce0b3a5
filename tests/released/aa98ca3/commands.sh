#!/usr/bin/env bash
# Command lines with every flag of the release's tools. Usage: commands.sh BIN_DIRECTORY
#
# They check exit statuses, and samples within the stated accuracy. Standard error, and the tags of
# a y4m header beyond those named, are free to change.
set -uo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$(cd "$1" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
export CLFRAME_SHAPE=general # it needs the fewest programs
failures=0

fail() {
    echo "line ${BASH_LINENO[-2]}: $*" >&2
    failures=$((failures + 1))
}

# Runs a command, with its output in the files `out` and `err`.
exits() {
    "${@:2}" >out 2>err
    local status=$?
    ((status == $1)) || fail "exit status $status, not $1, from ${*:2}: $(<err)"
}

ok() { exits 0 "$@"; }

has() { grep -aqE -- "$2" "$1" || fail "$1 lacks $2"; }

bytes() { printf '%b' "$(printf '\\%03o' "$@")"; }

# ends FILE TYPE DISTANCE VALUE...: the file's last samples, of od's TYPE, are near the values.
ends() {
    local found
    found=$(tail -c $((${2:1} * ($# - 3))) "$1" | od -An -v -t "$2" | xargs)
    awk -v found="$found" -v wanted="${*:4}" -v distance="$3" 'BEGIN {
        n = split(wanted, w)
        if (split(found, f) != n) exit 1
        for (i = 1; i <= n; ++i) if (!((f[i] - w[i]) ^ 2 <= distance ^ 2)) exit 1
    }' || fail "$1 ends in $found, not ${*:4}"
}

near() { ends "$1" u1 1 "${@:2}"; }
exact() { ends "$1" u1 0 "${@:2}"; }

echo 'P2 4 1 255 0 40 80 200' >ramp.pgm
echo 'P2 2 2 255 1 2 3 4' >square.pgm
echo 'P2 2 2 255 255 0 255 255' >mask.pgm
echo 'P3 2 1 255 255 51 0 0 102 255' >two.ppm
bytes 255 0 0 >red.rgb
bytes 255 51 0 0 102 255 >two.rgb
bytes 81 81 81 81 90 240 >red.nv12

for tool in clframe clframe-info clframe-bench; do
    ok "$tool" --version
    has out '[0-9]+\.[0-9]+\.[0-9]+'
    ok "$tool" --help
    has out '--version'
    ok "$tool" -h
    exits 2 "$tool" --no-such-option
done
ok clframe resize --help
has out '--filter'

# Resampling

ok clframe resize ramp.pgm o.pgm --size 2x1
near o.pgm 20.5 133.22
ok clframe resize ramp.pgm o.pgm --size 2x1 --filter nearest
near o.pgm 40 200
ok clframe resize ramp.pgm o.pgm --size 2x1 --filter area --edge renormalize
near o.pgm 20 140
ok clframe resize ramp.pgm o.pgm --size 2x1 --filter bilinear --edge clamp
near o.pgm 25 135
ok clframe resize ramp.pgm o.pgm --size=2x1 --filter bicubic --no-antialias --edge mirror
near o.pgm 17.5 142.5
ok clframe resize --filter lanczos --crop 1,0,2,1 -- ramp.pgm o.pgm
near o.pgm 40 80
ok clframe resize square.pgm o.y4m --size -1x6
has o.y4m '^YUV4MPEG2.* W6 H6 '
ok clframe scale square.pgm - --size 4x-1
has out '^YUV4MPEG2.* W4 H4 '
ok clframe scale ramp.pgm o.pgm --crop 2,0,2,1 --size 1x1
near o.pgm 140

# Formats and tags

ok clframe convert red.rgb o.raw --in-format rgb24 --in-size 1x1 --format nv12 --matrix bt709 --range limited --siting left
near o.raw 62.56 102.34 240
ok clframe convert red.rgb o.raw --in-format rgb24 --in-size 1x1 --format nv12 --matrix bt2020 --range full --siting center
near o.raw 66.99 92.39 255
ok clframe convert - - --in-format nv12 --in-size 2x2 --in-matrix bt601 --in-range limited --in-siting topleft \
    --format rgb24 --filter nearest <red.nv12
near out 254.44 0 0
ok clframe resize red.nv12 o.rgb --in-format nv12 --in-size 2x2 --format rgb24
near o.rgb 254.44 0 0
ok clframe convert ramp.pgm o.raw --format gray16le --depth-rule shift
ends o.raw u2 0 0 10240 20480 51200
ok clframe convert ramp.pgm o.raw --format gray16le --depth-rule scale
ends o.raw u2 8 0 10280 20560 51400

# The release wrote siting.y4m: 4:2:2 of 4x1, with centred chroma whose U is 64, 192.
has "$here/siting.y4m" ' XCLFRAME_SITING=center'
ok clframe convert "$here/siting.y4m" o.raw --format yuv444p
near o.raw 64 96 160 192 128 128 128 128
ok clframe convert "$here/siting.y4m" o.raw --format yuv444p --in-siting left
near o.raw 64 128 192 192 128 128 128 128
ok clframe flip "$here/siting.y4m" again.y4m
ok clframe convert - o.raw --format yuv444p <again.y4m
near o.raw 64 96 160 192 128 128 128 128

# Moving, and file types

ok clframe mirror square.pgm o.pgm --axis vertical
exact o.pgm 1 2 3 4 3 4 1 2
ok clframe mirror square.pgm o.pgm --axis horizontal
exact o.pgm 1 2 2 1 3 4 4 3
ok clframe flip square.pgm o.png --axis horizontal
has o.png 'PNG'
ok clframe flip o.png o.pnm
exact o.pnm 4 3 2 1
ok clframe rotate square.pgm o.pgm
exact o.pgm 3 1 4 2
ok clframe rotate o.pgm o.pgm --angle 270
exact o.pgm 1 2 3 4
echo 'P2 2 1 255 100 100' >flat.pgm
for extension in jpg jpeg; do
    ok clframe flip flat.pgm "o.$extension"
    ok clframe flip "o.$extension" o.pgm
    near o.pgm 100 100
done
ok clframe flip two.ppm o.ppm
exact o.ppm 255 51 0 0 102 255

ok clframe transform square.pgm o.pgm --with mask.pgm --mask mask.pgm --expr 'abs(a - b) * gain + n / 2' \
    --param gain=0.5 --param n:int=3
exact o.pgm 128 2 127 126

# Tensors

ok clframe tensor two.ppm o.npy --fit stretch --layout nchw --dtype f32 --order rgb
has o.npy "'<f4'.*\(1, 3, 1, 2\)"
ends o.npy f4 0.001 1 0 0.2 0.4 0 1
ok clframe tensor two.ppm o.npy --crop 0,0,1,1 --crop 1,0,1,1 --size 2x1 --fit letterbox --pad 51 --mean 0.5,0,0 \
    --std 1,2,4 --filter bilinear --no-antialias --edge clamp --report report.json
has o.npy '\(2, 3, 1, 2\)'
ends o.npy f4 0.001 -0.5 -0.3 0.2 0.1 0.25 0.05
for key in items content scale offset; do has report.json "\"$key\""; done
ok clframe tensor two.rgb o.npy --in-format rgb24 --in-size 2x1 --layout nhwc --dtype u8 --order bgr
near o.npy 0 51 255 255 102 0
ok clframe tensor red.rgb o.npy --in-format rgb24 --in-size 1x1 --dtype f16 --mean 0 --std 1
has o.npy "'<f2'"
ends o.npy u2 2 15360 0 0

# Running

ok clframe-info --list
has out 'default'
ok clframe invert square.pgm o.pgm --cache-dir cache --timings --report report.json
exact o.pgm 254 253 252 251
has err 'kernel'
for key in device kernel frames launches programs_built programs_loaded build_ms upload_ms kernel_ms download_ms wall_ms; do
    has report.json "\"$key\""
done
device=$(sed -nE 's/.*"device": *"([^"]*)".*/\1/p' report.json)
ok clframe invert square.pgm o.pgm --device "$device" --cache-dir cache --report report.json
has report.json '"programs_built": *0'
ok clframe invert square.pgm o.pgm --cache-dir cache --no-cache --report report.json
has report.json '"programs_loaded": *0'
exits 1 clframe invert absent.pgm o.pgm
exits 2 clframe resize square.pgm o.pgm
exits 3 clframe invert square.pgm o.pgm --device 'no such device'

# clframe-info

ok clframe-info --device "$device"
grep -qF -- "$device" out || fail "the report lacks $device"
ok clframe-info --json --no-cache
for key in platforms name devices; do has out "\"$key\""; done
ok clframe-info --formats
has out '^p010le '
ok clframe-info --cache --cache-dir cache
has out '[1-9][0-9]* entr'
ok clframe-info --clear-cache --cache-dir cache
ok clframe-info --cache --cache-dir cache
has out ' 0 entr'
# The self-test itself takes a minute, and has a test of its own.
exits 3 clframe-info --selftest --device 'no such device'

# clframe-bench

ok clframe-bench --list --peers --filter '^host cost' --filter tensor
has out '^host cost'
has out 'tensor'
ok clframe-bench --device "$device" --filter '^host cost' --no-peers --batch 1 --seconds 0 --json --chart chart.svg
for key in device cases name median_us; do has out "\"$key\""; done
has chart.svg '<svg'

exit $((failures != 0))
