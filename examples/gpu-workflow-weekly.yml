# Copy to .github/workflows/, beside gpu-workflow.yml. It starts that workflow each week, so that the
# artifact with the baseline and the history does not expire. After 60 quiet days in a public
# repository GitHub disables this file, and pushes are still checked.
name: Solver performance, weekly

on:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  actions: write

jobs:
  start:
    runs-on: ubuntu-latest
    steps:
      - run: gh workflow run "Solver performance" --repo "$GITHUB_REPOSITORY" --ref main
        env:
          GH_TOKEN: ${{ github.token }}
