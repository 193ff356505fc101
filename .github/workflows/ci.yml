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
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 150
    env:
      XDG_CACHE_HOME: /cache
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates zstd bzip2 file dpkg-dev
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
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
          name: linux
          path: |
            build/*.tar.gz
            build/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: |
            build-windows/*.zip
            build-windows/*.whl
            build-windows/*.tgz
            build-windows/unit_tests.exe

  # The program is built on Linux, and tested here against the runner's Chrome.
  windows:
    needs: linux
    runs-on: windows-2025
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - uses: actions/download-artifact@v4
        with:
          name: windows
          path: build-windows
      - run: pip install pytest
      - run: pytest tests/desktop

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: tools/tiller --version
      - run: pip install pytest && TILLER_PROGRAM=build/tiller pytest tests/desktop
      - run: cmake --build build && cd build && cpack -G TGZ
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/*.tar.gz
