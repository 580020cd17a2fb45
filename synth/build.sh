#!/bin/sh
{{header}}
# Builds the bitstream without Gatecade. Each GATECADE_ variable can name another copy of its tool.
set -eu
CDPATH= cd -- "$(dirname -- "$0")"
products='{{products}}'
edited='{{edited}}'
receipt={{top}}.receipt
title='# Written for Gatecade, which may replace these files.'

# One build in this folder at a time.
if command -v flock >/dev/null; then
    exec 9<.
    flock 9 || :
fi

refuse() {
    echo "error: $1 exists, and Gatecade did not write it, or it has changed since; move or delete it" >&2
    exit 1
}

# The tools' files have no header of ours, so the receipt holds their checksums.
is_listed() {
    grep -qsFx "$(cksum $1)" $receipt
}
[ ! -s $receipt ] || grep -qFx "$title" $receipt || refuse $receipt
for file in $products; do
    [ ! -L $file ] || refuse $file
    [ ! -s $file ] || is_listed $file || refuse $file
done
rm -f $products

# A source that the tools rewrite stays ours only if nobody else has changed it.
ours=$products
for file in $edited; do
    if is_listed $file; then ours="$ours $file"; fi
done

record() {
    for file in $ours; do
        if [ -f $file ] && ! is_listed $file; then cksum $file >>$receipt; fi
    done
}
[ -s $receipt ] || echo "$title" >$receipt
trap record EXIT
trap 'exit 1' HUP INT TERM

# yosys cannot work in a temporary folder whose name needs quotes.
case ${TMPDIR:-} in *[!A-Za-z0-9/._-]*) TMPDIR=. ;; esac

{{commands}}

for file in {{results}}; do
    [ -s $file ] || { echo "error: the tools did not write $file" >&2; exit 1; }
done
