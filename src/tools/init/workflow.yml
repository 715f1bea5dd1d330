# Fails when out/ is not what the plans and the kit bake to, and says what differs. To accept a change, run
# `housegen bake` and commit out/.
#
# The settings are in this file, since a pull request from a fork is given no repository variables or secrets.
name: "housegen"
on: [pull_request, push]
env:
  # The git URL that your team installs housegen from, and the commit or tag that it uses.
  HOUSEGEN_GIT: ""
  HOUSEGEN_REV: ""
permissions:
  contents: read
jobs:
  town:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
        # The folder of housegen.json, from the top of the repository.
        working-directory: "."
    steps:
      - uses: actions/checkout@v7
        with:
          lfs: true
      - id: cache
        uses: actions/cache@v6
        with:
          path: ~/.cargo/bin/housegen
          key: housegen-${{ runner.os }}-${{ env.HOUSEGEN_REV }}
      - name: Install housegen
        if: steps.cache.outputs.cache-hit != 'true'
        # Outside the checkout, whose rust-toolchain.toml may name an older Rust.
        working-directory: ${{ runner.temp }}
        run: cargo install housegen --locked --git "${HOUSEGEN_GIT:?set it at the top of this workflow}" --rev "$HOUSEGEN_REV"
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
