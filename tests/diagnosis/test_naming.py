from grader.core.records import Record
from grader.findings.naming import SEVERAL, UNKNOWN, Mistake, name, worded

ONE, TWO = Mistake("one", "It does one.", "Hint one."), Mistake("two", "It does two.", "Hint two.")
STEP = (("State", "row 1, column 2"),)


def test_a_lone_match_is_named_however_many_ways_it_matches():
    finding = name([ONE.found("first"), ONE.found("second")], STEP)
    assert (finding.code, finding.detail, finding.evidence) == ("one", "first", STEP)


def test_several_matches_are_only_possibilities():
    finding = name([ONE.found("private"), TWO.found()], STEP)
    assert finding.code == SEVERAL
    assert "It does one. It does two." in finding.hint
    assert "private" not in finding.message + finding.hint


def test_no_match_says_so_and_shows_the_step():
    finding = name([], STEP)
    assert (finding.code, finding.evidence) == (UNKNOWN, STEP)


def test_a_stored_finding_has_no_sentences_and_is_worded_when_shown():
    counted = Mistake("counted", "It miscounts.", "Count again.", "It ran {ran} of {asked}.")
    stored = Record(findings=(counted.found(ran=3, asked=5),)).stored()
    assert "miscounts" not in stored and "again" not in stored
    shown = worded(Record.model_validate_json(stored).findings[0])
    assert (shown.message, shown.detail) == ("It miscounts.", "It ran 3 of 5.")
