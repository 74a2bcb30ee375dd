# Publishes the six packages: gh workflow run release.yml
# Nothing is pushed until all are published, so a run that fails can be started again.
name: Release

on: workflow_dispatch

permissions:
  contents: write

concurrency: release

jobs:
  release:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Allow the user namespaces that the sandbox needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - name: Turn the changesets into versions and changelogs
        run: |
          npm run setup -- release:version
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com"
          git add --all
          git commit --message "Release $(node -p 'require("./packages/plan-mode/package.json").version')"
      - name: Check each tarball with publint and in Pi, and publish
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set --workspaces=false "${registry#*:}:_authToken" "$NPM_TOKEN"
          npm run setup -- release:publish
      - run: git push --follow-tags
