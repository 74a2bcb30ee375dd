#!/usr/bin/env bash
# Installs, on Debian or Ubuntu, whichever of the programs that the tests run are missing.
set -euo pipefail

missing=()
for pair in bwrap:bubblewrap tmux:tmux socat:socat rg:ripgrep pytest-3:python3-pytest cargo:cargo; do
  command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
