name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CCACHE_DIR: /var/cache/ccache
  CCACHE_MAXSIZE: 500M

jobs:
  gate:
    if: github.event_name != 'schedule'
    name: ${{ matrix.script }} on Debian ${{ matrix.debian }}
    strategy:
      fail-fast: false
      matrix:
        # The benchmark gate's baseline is from Debian 12's compiler.
        debian: [12]
        script: [test, lint, cuda-check --install-nvcc, coverage, sanitize, races, bench-gate]
        include:
          - { debian: 13, script: test }
    runs-on: ubuntu-latest
    container: debian:${{ matrix.debian }}
    timeout-minutes: 45
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-${{ matrix.debian }}-${{ matrix.script }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.debian }}-${{ matrix.script }}-
      - run: ci/${{ matrix.script }}
      - name: Show the summary
        if: ${{ always() && (matrix.script == 'coverage' || matrix.script == 'bench-gate') }}
        run: cat build/verdicts/*.md >>"$GITHUB_STEP_SUMMARY" || echo "The gate did not start." >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ always() && (matrix.script == 'coverage' || matrix.script == 'bench-gate') }}
        with:
          name: verdict-${{ matrix.script }}
          path: build/verdicts
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && matrix.script == 'coverage' }}
        with:
          name: coverage
          path: |
            build/coverage/html
            build/coverage/cobertura.xml

  compare:
    if: github.event_name == 'pull_request'
    name: bench-compare
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge, whose first parent is the base
      - uses: actions/cache@v4
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-12-bench-compare-${{ github.sha }}
          restore-keys: |
            ccache-12-bench-compare-
            ccache-12-bench-gate-
      # A shared runner can show only a gross slowdown, and its noise is no fault of the pull request.
      - name: Time the large workloads against the base
        run: |
          status=0
          ci/bench-compare HEAD^1 --filter '/large$' --threshold 25 || status=$?
          ((status == 3)) || exit "$status"
          echo "::warning title=bench-compare is undecided::The runner was too busy to tell. Run the job again."
      - name: Show the summary
        if: ${{ always() }}
        run: cat build/verdicts/*.md >>"$GITHUB_STEP_SUMMARY" || echo "The gate did not start." >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ always() }}
        with:
          name: verdict-bench-compare
          path: build/verdicts

  sweep:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      # Each run of the workflow has a block of seeds of its own, and a rerun repeats it.
      - name: Sweep fresh seeds
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          first=$((GITHUB_RUN_NUMBER * 1000000))
          ci/test --seeds "$first-$((first + 999999))" --minutes 40 --shard "$SHARD"
      - name: Show the summary
        if: ${{ always() }}
        run: cat build/verdicts/*.md >>"$GITHUB_STEP_SUMMARY" || echo "The gate did not start." >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ always() }}
        with:
          name: verdict-sweep-${{ matrix.shard }}
          path: build/verdicts
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: sweep-${{ matrix.shard }}
          path: build/sweep.xml

  mutants:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
      - run: ci/mutants
