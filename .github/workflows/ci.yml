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
        script: [test, lint, cuda-check --install-nvcc, coverage, sanitize, bench-gate]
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
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && matrix.script == 'coverage' }}
        with:
          name: coverage
          path: |
            build/coverage/html
            build/coverage/cobertura.xml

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
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: sweep-${{ matrix.shard }}
          path: build/sweep.xml
