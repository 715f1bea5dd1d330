# Fails when out/ is not what the plans and the kit bake to, and says what differs. To accept a change, run
# `housegen bake` and commit out/.
#
# Set two repository variables: HOUSEGEN_GIT, the git URL that your team installs housegen from, and HOUSEGEN_REV, the
# commit or tag that it uses.
name: housegen
on: [pull_request, push]
permissions:
  contents: read
jobs:
  town:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    env:
      HOUSEGEN_GIT: ${{ vars.HOUSEGEN_GIT }}
      HOUSEGEN_REV: ${{ vars.HOUSEGEN_REV }}
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/housegen
          key: housegen-${{ runner.os }}-${{ vars.HOUSEGEN_REV }}
      - name: Install housegen
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install housegen --locked --git "${HOUSEGEN_GIT:?set this repository variable}" --rev "${HOUSEGEN_REV:?set this repository variable}"
      - name: Say what this pull request does to the town
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git fetch --depth 1 origin "$BASE"
          git archive --prefix base/ "$BASE" out | tar -x -C "$RUNNER_TEMP" || exit 0
          housegen diff "$RUNNER_TEMP/base/out" out --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
      - name: Check that out/ is up to date
        run: housegen bake --check
      - name: Walk into every room
        run: housegen bake --out "$RUNNER_TEMP/town" --verify --no-annotations
