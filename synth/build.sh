#!/bin/sh
{{header}}
# Builds {{bitstream}} without Gatecade. Each variable below can name another copy of its tool.
set -eu
CDPATH= cd -- "$(dirname -- "$0")"
rm -f {{bitstream}}

{{commands}}
