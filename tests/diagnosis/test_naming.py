from grader.diagnosis.naming import SEVERAL, UNKNOWN, Mistake, name

ONE, TWO = Mistake("one", "It does one.", "Hint one."), Mistake("two", "It does two.", "Hint two.")
STEP = (("State", "row 1, column 2"),)


def test_a_lone_match_is_named_however_many_ways_it_matches():
    finding = name([ONE.found("first"), ONE.found("second")], "The table", STEP)
    assert (finding.code, finding.detail, finding.evidence) == ("one", "first", STEP)


def test_several_matches_are_only_possibilities():
    finding = name([ONE.found("private"), TWO.found()], "The table", STEP)
    assert finding.code == SEVERAL
    assert "one, two" in finding.message
    assert "private" not in finding.message + finding.hint


def test_no_match_says_so_and_shows_the_step():
    finding = name([], "The table", STEP)
    assert (finding.code, finding.evidence) == (UNKNOWN, STEP)
