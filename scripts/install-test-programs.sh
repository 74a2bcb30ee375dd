#!/usr/bin/env bash
# Installs, on Debian or Ubuntu, whichever of the programs that the tests run are missing.
set -euo pipefail

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")

# Neither Debian nor Ubuntu packages PowerShell; conda-forge does.
if ! command -v pwsh >/dev/null; then
  if command -v micromamba >/dev/null; then
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/pi-plan/powershell
    micromamba create -q -y -p "$prefix" -c conda-forge powershell
    "${as_root[@]}" ln -sf "$prefix/powershell/pwsh" /usr/local/bin/pwsh
  else
    echo "For the PowerShell tests, install pwsh, or install micromamba and run this again." >&2
  fi
fi

missing=()
for pair in java:default-jre-headless pip:python3-pip gcc:gcc make:make bwrap:bubblewrap tmux:tmux socat:socat rg:ripgrep pytest-3:python3-pytest cargo:cargo xz:xz-utils git-lfs:git-lfs Xvfb:xvfb xclip:xclip; do
  command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
done
((${#missing[@]})) || exit 0

"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
