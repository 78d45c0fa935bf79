"""Edits to a program's text, and the lines that they are traced back to."""

from grader.repair.program.edits import Edit, Program, Splice

TEXT = "a = 1\nb = 2\nc = 3\n"


def edit(start, end, text):
    return Edit("f.py", (Splice(start, end, text),), "name", 1.0, (start,))


def test_an_earlier_edit_can_be_taken_back():
    program = Program({"f.py": TEXT}).then(edit(0, 0, "z = 0\n")).then(edit(22, 23, "4"))
    assert program.texts["f.py"] == "z = 0\na = 1\nb = 2\nc = 4\n"
    assert program.blamed_lines() == [3]
    assert program.without(0).texts["f.py"] == "a = 1\nb = 2\nc = 4\n"


def test_an_edit_cannot_be_taken_back_once_its_text_was_changed():
    program = Program({"f.py": TEXT}).then(edit(4, 5, "100")).then(edit(5, 6, "7"))
    assert program.without(0) is None


def test_moving_a_line_adds_no_words():
    moved = Edit("f.py", (Splice(0, 6, ""), Splice(18, 18, "a = 1\n")), "too-early", 1.0, (0,))
    assert Program({"f.py": TEXT}).then(moved).new_words() == 0
    assert Program({"f.py": TEXT}).then(edit(4, 5, "b + c")).new_words() == 3


def test_an_edit_of_text_that_an_earlier_edit_wrote_is_known_as_such():
    added = Program({"f.py": TEXT}).then(edit(6, 6, "z = 0\n"))
    assert added.then(edit(6, 6, "    ")).corrects_an_edit()
    assert not added.then(edit(12, 12, "    ")).corrects_an_edit()
