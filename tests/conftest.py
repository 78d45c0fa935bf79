"""Settings of the whole suite."""

import gc
import os

os.environ.pop("GRADER_SECRET", None)  # Each test says which secret it wants.
# As the command does: the matrices are small, and idle threads would spin on the other core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)

LONGEST = """
    test_shipped test_validated test_one_engine test_tabular_learners test_courses test_store
    test_gradescope test_accidents test_exploration test_approximate_q test_endurance test_homework
    test_dyna_q test_kui_rl test_clock test_forager test_tutorial test_manual test_staff_pages
""".split()
"""These files start first, so that the short ones fill the end and the workers finish together."""


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))
    gc.freeze()  # All that is imported by now stays, so collections need not visit it.
