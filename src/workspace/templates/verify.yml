# Holds every solution to its expectation. Failures are annotated on the solution's file, the
# matrix is in the job's summary, and the full report is an artifact.
name: Verify

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    # This image has C, C++, Go, Java, JavaScript, Python and Rust.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      # Change the key to move to a newer arbiter.
      - name: Restore arbiter
        id: restore
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/arbiter
          key: arbiter-1-${{ runner.os }}-${{ runner.arch }}

      - name: Install arbiter
        if: steps.restore.outputs.cache-hit != 'true'
        run: cargo install --locked arbiter-judge

      - name: Verify
        run: >-
          arbiter verify
          --report reports/summary.md
          --report reports/report.html
          --report reports/junit.xml

      - name: Write the job's summary
        if: ${{ !cancelled() && hashFiles('reports/summary.md') != '' }}
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: reports
          if-no-files-found: ignore
