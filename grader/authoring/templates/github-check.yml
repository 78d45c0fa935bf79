name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install -r requirements.txt
      - run: grader check . . --out report --junit report/junit.xml --github
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: feedback
          path: report
