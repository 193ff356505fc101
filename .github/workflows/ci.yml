name: CI
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: '17 3 * * *'
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    env:
      XDG_CACHE_HOME: /cache
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates zstd
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: /cache
          key: build-${{ github.sha }}
          restore-keys: build-
      - run: .ci/run
      - if: github.event_name == 'schedule'
        run: tools/test full
      - run: tools/bundle && cd build && cpack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/*.tar.gz
            build/*.deb
