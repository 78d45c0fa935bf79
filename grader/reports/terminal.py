"""What `grader check` prints."""

from grader.disclosure import View


def print_check(view: View) -> None:
    for case in view.cases:
        one = case.result
        print(one.name, one.status, one.quality, one.steps, one.findings, case.failure, case.output)
