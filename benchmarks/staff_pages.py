"""Works through the staff's pages in Firefox, by keyboard, in dark mode and at a phone's width.

    python benchmarks/staff_pages.py [PATH_TO_FIREFOX]

It grades a class of 120 on `q-learning` twice, and fails if anything is not as it should be. Then
it times the pages of 300 and of 3,000 students, whose runs are shared and so cost next to nothing.
"""

import contextlib
import resource
import shutil
import sys
import tempfile
from pathlib import Path

from example_class import DEADLINE, HARD_NAMES, LATE, NAMES, write_course
from marionette_driver import By, Wait
from marionette_driver.errors import JavascriptException, TimeoutException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from timing import command, seconds, shown

from grader.assignment.loading import SHIPPED

WIDTH = 390
QUERIES = ["lukasz", "soren", "dukic", "yildiz", "weiss", "O'Brien"]
SHOWN = """return [...document.querySelectorAll("#class tbody tr:not([hidden])")]
    .map((row) => row.cells[arguments[0]].firstChild?.textContent ?? "")"""
TIME_A_VIEW = """const [view, done] = arguments, began = performance.now();
    location.hash = view;
    onhashchange = () =>
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));"""


def graded_class(folder):
    assignment = shutil.copytree(SHIPPED / "q-learning", folder / "assignment")
    with open(assignment / "assignment.toml", "a", encoding="utf-8") as settings:
        settings.write(DEADLINE)
    sources = [path.read_text() for path in sorted(assignment.glob("examples/*.py"))]
    command("grader", "grade", assignment, *write_course(folder, sources, "agent.py"))
    sheet = f"student,extension,override,comment\n{LATE[0]},3,,Illness\ns001,,2,Appeal upheld\n"
    (folder / "out/adjustments.csv").write_text(sheet)
    command("grader", "regrade", folder / "out")
    return folder / "out"


@contextlib.contextmanager
def firefox(program, profile):
    """Its window is 500 px wide at least, unless the profile's own style sheet says otherwise."""
    (profile / "chrome").mkdir(parents=True)
    (profile / "chrome/userChrome.css").write_text(":root { min-width: 0 !important; }")
    prefs = {
        "layout.css.prefers-color-scheme.content-override": 0,  # Dark.
        "toolkit.legacyUserProfileCustomizations.stylesheets": True,
    }
    log = str(profile / "gecko.log")
    browser = Marionette(
        bin=program, profile=str(profile), prefs=prefs, headless=True, port=0, gecko_log=log
    )
    try:
        browser.start_session()
        browser.set_window_rect(width=WIDTH, height=900)
        yield browser
    finally:
        browser.quit(clean=True, in_app=False)


def press(browser, *keys):
    actions = browser.actions.sequence("key", "keyboard")
    for key in keys:
        actions.key_down(key).key_up(key)
    actions.perform()


def expect(browser, what, script, wanted, *arguments):
    def seen():
        return browser.execute_script(script, arguments, sandbox=None)

    with contextlib.suppress(TimeoutException):
        Wait(browser, 20, ignored_exceptions=JavascriptException).until(lambda _: seen() == wanted)
    assert seen() == wanted, f"Not true that {what}: {seen()}"
    print(f"ok  {what}")


def fits_and_is_dark(browser, page):
    script = """const { scrollWidth, clientWidth } = document.documentElement;
        const { backgroundColor } = getComputedStyle(document.body);
        return [innerWidth, scrollWidth <= clientWidth, backgroundColor]"""
    expect(browser, f"{page} fits, and is dark", script, [WIDTH, True, "rgb(22, 24, 28)"])


def search(browser):
    expect(browser, "everyone is listed once", f"{SHOWN}.sort()", sorted(NAMES), 0)
    for query, name in zip(QUERIES, HARD_NAMES, strict=False):
        press(browser, "/", *query)
        expect(browser, f"{query} finds {name}", SHOWN, [name], 0)
        browser.find_element(By.CSS_SELECTOR, "[type=reset]").click()


def go_through_the_late(browser):
    late, position = LATE[:0:-1], "return document.getElementById('position').textContent"
    press(browser, "/", Keys.TAB, " ")
    browser.find_element(By.CSS_SELECTOR, "[data-sort=id] button").send_keys(Keys.ENTER)
    press(browser, Keys.ENTER)
    expect(browser, "the late are listed by falling id", SHOWN, late, 1)
    press(browser, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    expect(browser, "Enter opens the first", position, f"1 of {len(late)} in your filter")
    press(browser, "n")
    expect(browser, "n opens the second", position, f"2 of {len(late)} in your filter")
    fits_and_is_dark(browser, "a student's page")
    for _ in range(2):
        browser.go_back()
    expect(browser, "Back keeps the filter and the order", SHOWN, late, 1)
    browser.refresh()
    expect(browser, "so does a reload", SHOWN, late, 1)
    checked = "return [...document.querySelectorAll('input:checked')].map((one) => one.value)"
    expect(browser, "the controls agree", checked, ["late"])


def follow_a_link(browser):
    link = browser.find_element(By.CSS_SELECTOR, "#lecture a[href^='#mistake']")
    count = link.get_property("textContent").split()[0]
    link.send_keys(Keys.ENTER)
    told = "return document.querySelector('output').value"
    expect(browser, "a mistake leads to its students", told, f"{count} of {len(NAMES)}")


def large_class(folder, students):
    """Returns its output folder, and the CPU seconds that a regrade takes."""
    sources = [path.read_text() for path in sorted(SHIPPED.glob("q-learning/examples/*.py"))]
    (folder / "class").mkdir(parents=True)
    for number in range(students):
        (folder / f"class/s{number:04}.py").write_text(sources[number % len(sources)])
    command("grader", "grade", "q-learning", folder / "class", "--out", folder / "out")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command("grader", "regrade", folder / "out")
    return folder / "out", sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def time_the_index(browser, out):
    browser.set_window_rect(width=1280, height=900)
    print(f"opening it: {shown(seconds(lambda: browser.navigate((out / 'index.html').as_uri())))}")
    for what, view in (("a search", "q=s12"), ("clearing it", ""), ("a sort", "sort=-score")):
        milliseconds = browser.execute_async_script(TIME_A_VIEW, [view], sandbox=None)
        print(f"{what}: {shown(milliseconds / 1000)}")


def main(program):
    with tempfile.TemporaryDirectory() as scratch:
        out = graded_class(Path(scratch))
        for students in (300, 3000):
            large, cpu = large_class(Path(scratch, str(students)), students)
            print(f"A regrade of {students:,}: {shown(cpu / students)} of CPU for each student")
        with firefox(program, Path(scratch, "profile")) as browser:
            print(f"Firefox {browser.session_capabilities['browserVersion']}")
            browser.navigate((out / "index.html").as_uri())
            fits_and_is_dark(browser, "the index")
            search(browser)
            go_through_the_late(browser)
            follow_a_link(browser)
            print("The index of 3,000")
            time_the_index(browser, large)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else shutil.which("firefox-esr") or shutil.which("firefox"))
