# For your own project, as .github/workflows/browser-tests.yml. Set the variable TILLER_ARCHIVE_URL to where you keep
# the archive that tools/bundle makes, and BASE_URL to your site.
name: Browser tests
on: [push]
permissions:
  contents: read
env:
  ARCHIVE: ${{ vars.TILLER_ARCHIVE_URL }}

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - run: mkdir ~/tiller && curl -fsSL "$ARCHIVE" | tar -xz -C ~/tiller --strip-components 1
      - run: ~/tiller/bin/tiller test tests --shard ${{ matrix.shard }}/3 --frozen --junit results.xml
        env:
          TILLER_BASE_URL: ${{ vars.BASE_URL }}
          TILLER_SECRET_PASSWORD: ${{ secrets.TEST_PASSWORD }}
          # Ubuntu 24.04 does not let programs make the user namespaces that the sandbox needs.
          TILLER_SANDBOX: "false"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: .tiller
          include-hidden-files: true

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - run: mkdir ~/tiller && curl -fsSL "$ARCHIVE" | tar -xz -C ~/tiller --strip-components 1
      - run: ~/tiller/bin/tiller report shard-* -o report.html
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.html
