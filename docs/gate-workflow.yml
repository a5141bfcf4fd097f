# An example for .github/workflows/. Change the build step, the compiler and the folder of tests to yours.
name: Validate transformations

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install mlir-prove from its checkout
        run: pip install ./third_party/mlir-prove
      - name: Build the compiler
        run: cmake -B build && cmake --build build --target my-opt
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/mlir-prove
          key: mlir-prove-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: mlir-prove-${{ matrix.shard }}-
      - name: Run the gate
        run: |
          mlir-prove gate test --opt build/bin/my-opt --baseline test/baseline.jsonl --shard "$SHARD/4" \
            --markdown "$GITHUB_STEP_SUMMARY" --sarif report/gate.sarif --junit report/junit.xml \
            --html report/index.html --save report/counterexamples
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: ~/.cache/mlir-prove
          key: mlir-prove-${{ matrix.shard }}-${{ github.sha }}
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('report/gate.sarif') != '' }}
        with:
          sarif_file: report/gate.sarif
          category: mlir-prove-${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: mlir-prove-${{ matrix.shard }}
          path: report
