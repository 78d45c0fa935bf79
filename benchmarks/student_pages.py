"""Opens students' pages in Firefox, in dark mode, at a phone's width and at a laptop's.

    python benchmarks/student_pages.py [OUTPUT_FOLDER ...]

By default it grades the examples of every shipped assignment. It prints how long and how large the
pages are, and fails if one is wider than the screen or if a slider cannot be worked by keyboard.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from marionette_driver import By
from marionette_driver.keys import Keys
from staff_pages import WIDTH, firefox, press
from timing import command

from grader.assignment.loading import SHIPPED, shipped_names

SCREENS = {"phone": (WIDTH, 844), "laptop": (1280, 720)}
MEASURE = """const top = document.querySelector(".cause.bad");
    const bottom = (what) => top?.querySelector(what)?.getBoundingClientRect().bottom ?? null;
    const { scrollWidth, clientWidth } = document.documentElement;
    const [line, step] = [bottom("mark"), bottom(".step dl")];
    return { height: document.body.offsetHeight, fits: scrollWidth <= clientWidth, line, step }"""


def graded_examples(folder):
    for name in shipped_names():
        command("grader", "grade", name, SHIPPED / name / "examples", "--out", folder / name)
        yield folder / name


def measured(browser, page):
    browser.navigate(page.resolve().as_uri())
    seen = browser.execute_script(MEASURE, sandbox=None)
    assert seen["fits"], f"{page} is wider than the screen"
    return seen


def report(browser, pages, screen):
    width, height = SCREENS[screen]
    browser.set_window_rect(width=width, height=height)
    seen = [measured(browser, page) for page in pages]
    lengths = [one["height"] / height for one in seen]
    longest, page = max(zip(lengths, pages, strict=True))
    print(f"On a {screen}: median {median(lengths):.1f} screens, at most {longest:.1f} ({page})")
    for what, name in (("line", "a marked line"), ("step", "a worked step")):
        ends = [one[what] for one in seen if one[what]]
        first = sum(end <= height for end in ends)
        print(f"  {len(ends)} open with {name}, and {first} have it on the first screen")


def work_the_slider(browser, page):
    def told_after(*keys):
        press(browser, *keys)
        return browser.find_element(By.CSS_SELECTOR, ".told").text

    browser.navigate(page.resolve().as_uri())
    browser.find_element(By.CSS_SELECTOR, ":has(> .slider) > summary").send_keys(Keys.ENTER)
    assert told_after(Keys.TAB, Keys.TAB, Keys.HOME) != told_after(Keys.RIGHT), page
    if "They first differ" in browser.find_element(By.CSS_SELECTOR, ":has(> .slider)").text:
        assert "but it should be" in told_after(Keys.TAB, Keys.TAB, Keys.ENTER), page
    else:
        assert told_after(Keys.END).endswith("which is right."), page


def main(folders):
    with tempfile.TemporaryDirectory() as scratch:
        folders = folders or list(graded_examples(Path(scratch)))
        pages = sorted(page for folder in folders for page in folder.glob("feedback/*.html"))
        sizes = [page.stat().st_size / 1000 for page in pages]
        print(f"{len(pages)} pages: median {median(sizes):.0f} kB, at most {max(sizes):.0f} kB")
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        with firefox(program, Path(scratch, "profile")) as browser:
            print(f"Firefox {browser.session_capabilities['browserVersion']}")
            for screen in SCREENS:
                report(browser, pages, screen)
            with_slider = [page for page in pages if b"data-training=" in page.read_bytes()]
            for page in with_slider:
                work_the_slider(browser, page)
            print(f"The sliders of {len(with_slider)} pages work by keyboard")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
