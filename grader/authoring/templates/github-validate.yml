# Keep this repository private, and store the contents of .grader-secret as the repository secret
# GRADER_SECRET. Hidden mazes are not printed.
name: Validate
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install -r requirements.txt
      - run: grader validate .
        env:
          GRADER_SECRET: ${{ secrets.GRADER_SECRET }}
