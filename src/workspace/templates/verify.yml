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

env:
  # Where arbiter is built from: the address of its git repository, and a commit's full hash.
  # Change the commit to move to a newer arbiter.
  ARBITER_GIT: "{url}"
  ARBITER_COMMIT: "{commit}"

jobs:
  verify:
    # This image has C, C++, Go, Java, JavaScript, Python and Rust.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # Whatever is not known to be something else may be a solution.
      - name: Look for solutions
        id: look
        run: |
          others='(^|/)\.|\.md$|^(LICENSE[^/]*|arbiter\.toml)$|^(templates|testdata)/|^problems/[^/]*/(problem\.toml|(checker|interactor)\.[^/]*)$'
          if [ -n "$(git -c core.quotePath=false ls-files | sed -E "\#$others#d")" ]; then
            echo "found=true" >> "$GITHUB_OUTPUT"
          else
            echo "::notice::There are no solutions yet, so nothing was verified."
          fi

      - name: Restore arbiter
        id: restore
        if: steps.look.outputs.found
        uses: actions/cache/restore@v5
        with:
          path: ~/.arbiter
          key: arbiter-${{ env.ARBITER_COMMIT }}-${{ runner.os }}-${{ runner.arch }}

      - name: Install arbiter
        if: steps.look.outputs.found && steps.restore.outputs.cache-hit != 'true'
        run: |
          if [[ -z $ARBITER_GIT || ! $ARBITER_COMMIT =~ ^[0-9a-f]{40}$ ]]; then
            echo "::error::In .github/workflows/verify.yml, set ARBITER_GIT to the address of arbiter's git repository, and ARBITER_COMMIT to a commit's full hash."
            exit 1
          fi
          cargo install --locked --git "$ARBITER_GIT" --rev "$ARBITER_COMMIT" --root ~/.arbiter arbiter-judge

      # Now, since a cache that is saved at the job's end is lost when a solution fails.
      - name: Save arbiter
        if: steps.look.outputs.found && steps.restore.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.arbiter
          key: ${{ steps.restore.outputs.cache-primary-key }}

      - name: Install PyPy if anything names it
        if: steps.look.outputs.found
        run: |
          if ! command -v pypy3 && git grep -qIi pypy -- ':!.github' ':!*.md'; then
            sudo apt-get update -qq
            sudo apt-get install -y -qq --no-install-recommends pypy3
          fi

      - name: Verify
        if: steps.look.outputs.found
        run: >-
          ~/.arbiter/bin/arbiter verify .
          --report .reports/summary.md
          --report .reports/report.html
          --report .reports/junit.xml

      - name: Write the job's summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f .reports/summary.md ]; then
            cat .reports/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: reports
          path: .reports
          include-hidden-files: true
          if-no-files-found: ignore
