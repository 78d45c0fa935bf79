"""The staff's pages on a class of 120 with teams, late work and a regrade, in a real browser.

They run in Chromium, in dark mode at a phone's width. `benchmarks/staff_pages.py` tries Firefox.
"""

import statistics

import pytest
from example_class import DEADLINE, HARD_NAMES, LATE, MISSING, NAMES, write_course
from harness import write
from pretend import Course, command, no_sandbox

from grader.grading import scoring

HOSTILE = '"></code></pre></script><script>console.log(1)</script><img src=x>'
SOURCES = [
    "quality = 1\n",
    f"quality = 0.8\n# {HOSTILE}{'W' * 150}\nq += target  # mistake: sign-error\nprint(q)\n",
    "quality = 1\ntable = {}  # flag: hard-coded\n",
    "quality = 0\nbest = 0  # mistake: no-discount\n",
    "quality = 1\n# Another way.\n",
]
FOLLOW_LINK = "to => new Promise((done) => { onhashchange = () => done(); location.hash = to })"
FIX = "--- rl_agent.py\n+++ rl_agent.py\n@@ -3 +3 @@\n-q += target\n+q = target\n"


def with_fixes(score_submission):
    def scored(student, cases, *more):
        result = score_submission(student, cases, *more)
        fixed = {"fix": FIX, "one_edit_from_full_marks": True}
        return result.model_copy(update=fixed) if result.earned == 0.5 else result

    return scored


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("staff"), tables=DEADLINE)
    with pytest.MonkeyPatch.context() as patch:
        no_sandbox(patch)
        patch.setattr(scoring, "score_submission", with_fixes(scoring.score_submission))
        command("grade", course.assignment, *write_course(course.folder, SOURCES, "rl_agent.py"))
        rows = "s009,3,,Illness,", "s002,,,,It is only a cache", "s007,,0,Copied,"
        course.sheet("out/adjustments.csv", "student,extension,override,comment,reviewed", *rows)
        course.grade(write(course.folder / "late", {"s003.py": SOURCES[0]}))
    return course


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context(color_scheme="dark", viewport={"width": 390, "height": 844}) as made:
        yield made


@pytest.fixture
def visit(context, course):
    """Opens a page. The last one must fit the screen, and none may log anything."""
    page, logged = context.new_page(), []
    page.on("console", lambda message: logged.append(message.text))
    page.on("pageerror", lambda error: logged.append(error))

    def opened(address="index.html"):
        page.goto(f"{course.out.as_uri()}/{address}")
        return page

    yield opened
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 28)"
    assert logged == []
    page.close()


def column(page, number=1):
    """The first line of a cell in each row that is shown."""
    cells = page.locator(f"#class tbody tr:not([hidden]) td:nth-child({number})")
    return cells.evaluate_all("cells => cells.map((cell) => cell.firstChild?.textContent ?? '')")


def follow(page, act):
    with page.expect_event("load"):
        act()


def test_everyone_is_listed_once_and_the_figures_are_those_of_the_grades(visit, course):
    page, rows = visit(), course.rows("grades.csv")
    assert sorted(column(page)) == sorted(NAMES)
    listed = sorted(pair for pair in zip(column(page), column(page, 3), strict=True))
    assert [one for one in listed if one[1][0].isdigit()] == sorted(
        (r["name"], r["score"]) for r in rows
    )
    scores = [float(row["score"]) for row in rows]
    figures = statistics.median(scores), statistics.mean(scores), scores.count(1), scores.count(0)
    shown = page.locator(".statistics dd").all_text_contents()
    assert list(map(float, shown)) == [round(figure, 2) for figure in figures]
    assert "report.pdf" in page.locator("#left-out").text_content()


def test_the_search_folds_accents_and_punctuation(visit):
    page = visit()
    queries = ["lukasz", "soren", "dukic", "yildiz", "weiss", "O'Brien"]
    expected = {query: [name] for query, name in zip(queries, HARD_NAMES, strict=False)}
    expected |= {"Novák, Jan": ["Jan Novák"] * 2, "S007@example.edu": ["Jan Novák"]}
    expected |= {"s119": [NAMES[119]], "pat-o-brien": [HARD_NAMES[5]], "sign-error": []}
    for query, names in expected.items():
        page.get_by_label("Search").fill(query)
        assert column(page) == names, query
    page.get_by_label("Search").fill("novak")
    assert len(set(page.locator("#class tbody tr:not([hidden])").all_text_contents())) == 2


def test_each_filter_keeps_exactly_its_students(visit):
    flagged = {f"s{n:03}" for n in (*range(2, 90, 5), 96, 111)}
    expected = {
        "show=late": set(LATE) - {"s009"},
        "show=flagged": flagged,
        "show=undecided": flagged - {"s002", "s007"},
        "show=changed": {"s003", "s007", "s009"},
        "show=near-miss": {f"s{n:03}" for n in (*range(1, 90, 5), 93, 108)},
        "show=late&show=flagged": {"s027", "s072"},
        "mistake=no-discount": {f"s{n:03}" for n in (*range(8, 90, 5), 99)},
        "mistake=error": set(),
    }
    page = visit("index.html#show=changed")
    assert page.get_by_label("Changed").is_checked()
    for view, ids in expected.items():
        page.evaluate(FOLLOW_LINK, view)
        assert set(column(page, 2)) == ids, view
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Missing").check()
    assert sorted(column(page)) == sorted(NAMES[-len(MISSING) :])


def test_the_keyboard_goes_through_a_filter_and_back(visit):
    page = visit()
    for key in ("/", "Tab", "Space"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Id").focus()
    for key in ("Enter", "Enter", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    late = LATE[:0:-1]
    assert column(page, 2) == late
    follow(page, lambda: page.keyboard.press("Enter"))
    follow(page, lambda: page.keyboard.press("n"))
    assert page.url.endswith(f"/staff/{late[1]}.html#show=late&sort=-id")
    assert page.locator("#position").text_content() == "2 of 8 in your filter"
    follow(page, lambda: page.keyboard.press("p"))
    assert page.locator("#previous").is_hidden()
    follow(page, page.get_by_role("link", name="Class", exact=True).click)
    assert column(page, 2) == late
    page.get_by_label("Search").fill("oak")
    follow(page, page.locator("#class tbody tr:not([hidden]) a").click)
    page.evaluate("history.back()")
    page.wait_for_selector("#class")
    assert (page.get_by_label("Search").input_value(), column(page)) == ("oak", ["Ben Oak"])


def test_a_team_is_one_stop(visit):
    page = visit("staff/s090.html#q=team")
    assert page.locator("#position").text_content().endswith("of 8 in your filter")
    assert page.locator(".facts").text_content().count("@example.edu") == 3


def test_the_lecture_has_an_example_of_each_mistake_and_leads_to_its_students(visit):
    page = visit()
    lessons = page.locator("#lecture .mistake")
    assert lessons.locator("summary b").all_text_contents() == ["24 students", "20 students"]
    assert [text.strip()[1:5] for text in lessons.locator("mark").all_text_contents()] == [
        "q +=",
        "best",
    ]
    lessons.first.get_by_role("link", name="24 students").click()
    page.get_by_text("24 of 120").wait_for()
    assert page.get_by_label("Mistake").input_value() == "sign-error"
    assert page.locator("img").count() == 0


def test_a_page_has_the_code_as_text_with_the_finding_and_the_fix_in_place(visit):
    page = visit("staff/s036.html")
    rows = page.locator("#code .code > *").evaluate_all(
        "all => all.map((one) => [one.tagName, one.textContent])"
    )
    assert [tag for tag, _ in rows] == ["SPAN", "SPAN", "DEL", "INS", "SPAN", "SPAN"]
    assert HOSTILE in rows[1][1]
    assert rows[3][1] == "+q = target"
    assert "makes the mistake sign-error" in rows[4][1]
    assert page.locator("img").count() == 0
    facts = page.locator(".facts").text_content()
    assert "16 Mar 2027, 09:30 CET, 1 day 9 hours late, which counts as 2 days" in facts
    assert "14 Mar 2027, 23:59 CET" in facts


def test_a_page_has_each_change_and_each_decision(visit):
    page = visit("staff/s009.html")
    assert "17 Mar 2027, 23:59 CET, extended from 14 Mar" in page.locator(".facts").text_content()
    assert "An extension changed" in page.locator("#changes").text_content()
    assert "0.8 → 1" in page.locator("#changes").text_content()
    undecided = visit("staff/s012.html").locator("#flags").text_content()
    assert all(text in undecided for text in ("Undecided", "adjustments.csv", "grader regrade"))
    assert "It is only a cache" in visit("staff/s002.html").locator("#flags").text_content()
    assert "cache" not in visit("feedback/s002.html").locator("main").text_content()
    assert "Score set to 0: Copied" in visit().locator("#look").text_content()


def test_the_pages_can_be_read_without_scripts(browser, course):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((course.out / "index.html").as_uri())
        assert page.locator("#filters").is_hidden()
        assert page.locator("#class tbody tr").count() == 120
        page.locator("#class a").first.click()
        page.locator("#next").click()
        assert page.locator("h1").text_content() == "Ada Birch"
