name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # The oldest Node that `npm test` supports; it fetches the rest.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: bash scripts/install-test-programs.sh
      - name: Allow the user namespaces that the sandbox needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test

  # This job has never run. Until it has passed once, its failure does not fail the workflow.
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
