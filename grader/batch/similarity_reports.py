"""The sheet and the page that list alike submissions."""

import html
from collections.abc import Iterable, Sequence

from copydetect import compare_files
from copydetect.utils import highlight_overlap

from grader.batch.similarity import Pair
from grader.course.sheet import as_text, csv_text

_MOST_SHOWN = 100
_PAGE = """\
<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Similar submissions</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; margin: 2em; }}
summary {{ cursor: pointer; padding: .3em 0; }}
div {{ display: grid; grid-template-columns: 1fr 1fr; gap: 1em; }}
pre {{ background: #f5f5f5; font-size: 12px; margin: 0; padding: 1em; white-space: pre-wrap; }}
</style>
<h1>Similar submissions</h1>
<p>For staff. Short textbook algorithms look alike, so a match is a reason to read, not proof.
Starter code is not counted, and docstrings are left out.</p>
{pairs}
</html>
"""


def pairs_csv(pairs: Iterable[Pair]) -> str:
    rows = ([as_text(p.first.name), as_text(p.second.name), f"{p.share:.2f}"] for p in pairs)
    return csv_text([["first", "second", "similarity"], *rows])


def pairs_page(pairs: Sequence[Pair]) -> str:
    shown = [_side_by_side(pair) for pair in pairs[:_MOST_SHOWN]] or ["<p>No pair is alike.</p>"]
    if more := len(pairs[_MOST_SHOWN:]):
        shown.append(f"<p>similarity.csv lists {more:,} more.</p>")
    return _PAGE.format(pairs="\n".join(shown))


def _side_by_side(pair: Pair) -> str:
    works = pair.first, pair.second
    _, _, slices = compare_files(*(work.fingerprint for work in works))
    marked = (
        highlight_overlap(work.fingerprint.raw_code, own, "<mark>", "</mark>", escape_html=True)[0]
        for work, own in zip(works, slices, strict=True)
    )
    names = html.escape(f"{pair.first.name} and {pair.second.name}")
    code = "".join(f"<pre>{text}</pre>" for text in marked)
    return f"<details><summary>{pair.share:.0%}: {names}</summary><div>{code}</div></details>"
