name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates bzip2 python3-venv
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: tools/bundle && tools/package wheel
      - run: mv "$(tools/package npm)" "build/tiller-browser-${GITHUB_REF_NAME#v}-linux-$(uname -m).tgz"
      - name: Windows
        if: matrix.runner == 'ubuntu-24.04'
        run: |
          tools/package windows
          mv build-windows/*.zip build-windows/*.whl build
          mv build-windows/*.tgz "build/tiller-browser-${GITHUB_REF_NAME#v}-windows-x64.tgz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            build/*.tar.gz
            build/*.whl
            build/*.tgz
            build/*.zip

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: tools/tiller --version && cmake --build build && cd build && cpack -G TGZ
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/*.tar.gz

  draft:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
