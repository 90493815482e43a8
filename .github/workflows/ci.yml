# Only the Linux steps have been run, and outside GitHub. Expect the first macOS and Windows runs to find faults.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The whole gate. The editor tests need code-server, which conda-forge builds for Linux and macOS.
  gate:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: '3.13'
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq --yes --no-install-recommends wine wine64
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: screenshots-${{ matrix.os }}
          path: .test-output/*.png
          include-hidden-files: true
          if-no-files-found: ignore
      - uses: actions/upload-artifact@v4
        if: runner.os == 'Linux'
        with:
          name: tracefix.vsix
          path: tracefix.vsix

  # code-server does not run on Windows, and most unit tests use a POSIX shell or signals. This job runs natively the
  # tests that the gate runs under Wine, and builds the package.
  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: '3.13'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm test -- windows
      - run: node dist/cli.js demo
      - run: npm run package
