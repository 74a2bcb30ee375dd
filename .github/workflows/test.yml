name: Test

on:
  push:
    branches: [main]
  pull_request:
  # A change in Pi can open the gate, so the newest one is tried each week.
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # The oldest Node that `npm test` supports; it fetches the rest.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Allow the user namespaces that the sandbox needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Move to the newest Pi
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: npm run setup -- use-newest-pi
      - run: .ci/run

  # The next two jobs have never run. Until one has passed, its failure does not fail the workflow.
  macos:
    runs-on: macos-15
    timeout-minutes: 45
    continue-on-error: true
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: brew install tmux ripgrep socat xz git-lfs
      # Without CI, the tests that need bubblewrap are skipped and do not fail.
      - run: env -u CI npm test

  # Most tests need a POSIX system, so this runs those of pure code, and then the whole loop in the demo.
  windows:
    runs-on: windows-2025
    timeout-minutes: 30
    continue-on-error: true
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm install --global "$(node -p 'require("./package.json").packageManager')"
      - run: pnpm install --frozen-lockfile '--config.skills.dirs=[]'
      - run: pnpm turbo run build typecheck
      - run: pnpm vitest run packages/core/test/plan/ packages/core/test/machine/ packages/core/test/gate/
      - run: pnpm launch --demo
