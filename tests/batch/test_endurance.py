from endurance import endure


def test_a_grader_killed_at_random_ends_with_the_same_scores(tmp_path):
    report = endure(tmp_path, students=60, kills=5)
    assert report["different"] == []
    assert (report["students"], report["pages"]) == (60, 60)
    assert report["kills"] >= 1
    assert report["distinct outcomes"] >= 8
    early, late = report["descriptors, first and last quarter"]
    assert late <= early + 2
    early, late = report["megabytes, first and last quarter"]
    assert late <= early + 20
