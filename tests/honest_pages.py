"""Asserts that a page agrees with the result that it reports, going by what a reader sees."""

import re

LOOKS_WRONG = re.compile(
    r'class="mark"|class="(status|cause) (bad|part)|differ|loses|lost|not (a|the) best|never acted'
    r"|quality|are wrong"
)
LOOKS_RIGHT = re.compile(r"agree|optimal, or nearly|are right|best action in every")
_CASE = re.compile(r'<details class="fold" data-case="([^"]*)".*?</details>', re.DOTALL)
_CARD = re.compile(r'<details class="cause bad".*?</details>', re.DOTALL)
_FIGURE = re.compile(r"<figure.*?</figure>", re.DOTALL)


def assert_honest(page, result):
    """`result` is the submission as `harness.results` gives it."""
    body = re.sub(r"<(style|script)>.*?</\1>|<pre.*?</pre>", "", page, flags=re.DOTALL)
    cases = result["cases"]
    for found in _CASE.finditer(body):
        passed = cases[found[1]]["status"] == "passed"
        for figure in _FIGURE.findall(found[0]):
            assert not (LOOKS_WRONG if passed else LOOKS_RIGHT).search(_told(figure)), found[1]
    cards = _CARD.findall(body)
    for card in cards:
        assert not any(LOOKS_RIGHT.search(_told(figure)) for figure in _FIGURE.findall(card))
        assert "What to do." in card or "<mark" in page
    lost = re.findall(r'class="label">([\d.]+) points? lost', body)
    assert round(sum(map(float, lost)), 2) == round(result["max_score"] - result["score"], 2)
    if all(case["status"] == "passed" for case in cases.values()):
        assert not cards and not re.search(r'class="(mark|status (bad|part))"|first differ', body)


def _told(figure):
    """Its caption and its marks."""
    return " ".join(re.findall(r'<figcaption>.*?</figcaption>|class="mark"', figure))
