# Copy to .github/workflows/. It needs a self-hosted Linux runner with a GPU, and with bench and the
# GitHub CLI (gh) on its PATH.
#
# Each run is compared with the last accepted one. A run is accepted if it passes, so a regression
# keeps failing until it is fixed, or until you start the workflow by hand with "accept".
#
# There is no pull_request trigger, because it would run a fork's code on your machine. A pull
# request can add one, so in a public repository also require approval for all outside contributors,
# under Settings > Actions. To try a branch of your own, start the workflow on it by hand.
#
# Do not add a schedule: GitHub would disable this whole workflow after 60 quiet days in a public
# repository. gpu-workflow-weekly.yml starts it instead.
name: Solver performance

on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      accept:
        description: Make this run the baseline, even if it is slower
        type: boolean
        default: false

permissions:
  actions: read
  contents: read

concurrency: solver-performance

jobs:
  bench:
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    env:
      ACCEPT: ${{ inputs.accept == true }}
    steps:
      - uses: actions/checkout@v4

      - name: Fetch the baseline and the history from main
        id: fetch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          rm -rf reports-kept new.json*
          runs=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch main --status completed \
            --limit 20 --json databaseId,event \
            --jq '.[] | select(.event | startswith("pull_request") | not) | .databaseId')
          for run in $runs; do
            if gh run download "$run" --name reports --dir reports-kept; then break; fi
          done
          if [ ! -f reports-kept/accepted.json ]; then
            if [ -n "$runs" ] && [ "$ACCEPT" != true ]; then
              echo "::error::No accepted report was found. Start the workflow by hand with accept."
              exit 1
            fi
            echo "::warning::There is no baseline yet, so nothing is compared."
            echo "There is no baseline yet, so nothing was compared." >>"$GITHUB_STEP_SUMMARY"
          fi
          mkdir -p reports-kept/history

      # Build your plug-in before this step, and add its --plugin.
      - name: Run, compare, and measure each suspect again
        run: |
          flags=(--filter=gtsv --require-gpu --out=new.json)
          baseline=reports-kept/accepted.json
          if [ "$ACCEPT" = true ]; then
            echo "This run is accepted by hand, whatever its times." >>"$GITHUB_STEP_SUMMARY"
          elif [ -f $baseline ]; then
            flags+=("--baseline=$baseline")
          fi
          status=0
          bench "${flags[@]}" || status=$?
          if [ -f $baseline ]; then
            bench compare $baseline new.json --format=markdown >>"$GITHUB_STEP_SUMMARY" || true
          fi
          if [ -f new.json ]; then cp new.json "reports-kept/history/$GITHUB_RUN_ID.json"; fi
          if [ $status = 0 ]; then cp new.json $baseline; fi
          exit $status

      - name: Look for steps and drift in the last 100 runs
        if: ${{ !cancelled() && hashFiles('new.json') != '' }}
        run: |
          find reports-kept/history -name '*.json' | sort -V | head -n -100 | xargs -r rm
          bench history reports-kept/history

      - name: Keep the baseline and the history
        if: ${{ !cancelled() && steps.fetch.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: reports-kept
          overwrite: true
