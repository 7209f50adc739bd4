# Runs the evals on three shards, merges them into one report, and gates on the whole.
name: Evals

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  # In your own project: proofrun/reporter
  REPORTER: ./dist/harness/playwright/reporter.js

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps chromium
      # A shard sees only some of an eval's trials, so its exit code decides nothing.
      - name: Run this shard
        continue-on-error: true
        run: npx playwright test --shard=${{ matrix.shard }}/${{ strategy.job-total }} --reporter="blob,$REPORTER"
        # To judge a model instead of the playbooks:
        # env:
        #   PROOFRUN_MODEL: anthropic:claude-sonnet-5-6
        #   PROOFRUN_REQUIRE: live
        #   ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: blob-${{ matrix.shard }}
          path: blob-report
          if-no-files-found: error
          overwrite: true
          retention-days: 1

  gate:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      PROOFRUN_RUN: merged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: blob-*
          path: blobs
          merge-multiple: true
      - uses: actions/cache/restore@v4
        with:
          path: reports/history.jsonl
          key: proofrun-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: proofrun-history-
      - name: Merge
        run: |
          npx playwright merge-reports --reporter="$REPORTER" blobs
          cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        with:
          path: reports/history.jsonl
          key: proofrun-history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: reports
          overwrite: true
      # merge-reports exits 0 whatever the verdict.
      - name: Gate
        run: npx proofrun stats "$PROOFRUN_RUN"
