import json
import shutil
import stat
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pytest
from harness import SECRET, grader, write

from grader.assignment import secret
from grader.assignment.cases import Cases
from grader.assignment.config import Config
from grader.assignment.loading import SHIPPED, load, shipped_names
from grader.authoring import course_folder
from grader.authoring.schema import schema_text
from grader.core.errors import UsageError

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(autouse=True)
def no_secret_in_the_environment(monkeypatch):
    monkeypatch.delenv("GRADER_SECRET", raising=False)


def test_each_copy_has_its_own_private_secret(tmp_path):
    for name in "ab":
        course_folder.create(tmp_path / name, course_folder.copy_of("kui-rl", None))
    assert secret.find(tmp_path / "a") != secret.find(tmp_path / "b")
    assert stat.S_IMODE((tmp_path / "a" / secret.FILE).stat().st_mode) == 0o600
    assert load(str(tmp_path / "a")).config == load("kui-rl").config
    assert "grader check . rl_agent.py" in (tmp_path / "a" / "task.md").read_text()


def test_a_secret_in_the_environment_is_adopted(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    course_folder.create(tmp_path, course_folder.copy_of("kui-rl", None))
    monkeypatch.delenv("GRADER_SECRET")
    assert secret.find(tmp_path) == SECRET.encode()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_takes_the_fingerprint_but_no_secret(tmp_path):
    write(tmp_path, {".gitignore": "notes.txt", "notes.txt": "mine"})
    course_folder.create(tmp_path, course_folder.copy_of("kui-rl", None))
    course_folder.rotate(load(str(tmp_path)))
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard"]
    taken = subprocess.check_output(listing, cwd=tmp_path, text=True).split()
    assert {secret.FINGERPRINT_FILE, ".gitlab-ci.yml", ".github/workflows/validate.yml"} < {*taken}
    assert not [name for name in taken if secret.FILE in name or name == "notes.txt"]


def test_nothing_is_overwritten(tmp_path):
    write(tmp_path, {"task.md": "mine"})
    assert "task.md" in grader("init", tmp_path, "--from", "kui-rl", expect=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("task.md", "mine")]


def test_a_mistyped_name_gets_a_suggestion(tmp_path):
    assert "Did you mean 'kui-rl'" in grader("init", tmp_path, "--from", "kui_rl", expect=2).stderr


def test_rotation_changes_the_hidden_maze_and_keeps_the_old_secret(tmp_path):
    course_folder.create(tmp_path, course_folder.copy_of("kui-rl", None))
    assignment, old = load(str(tmp_path)), secret.find(tmp_path)
    grader("rotate", tmp_path, env={"GRADER_SECRET": None})
    new = secret.find(tmp_path)
    table = next(table for table in assignment.config.maze if table.name == "small")
    assert Cases(assignment, old).build(table).maze != Cases(assignment, new).build(table).maze
    assert secret.read(tmp_path / f"{secret.FILE}.{secret.fingerprint(old)}") == old


def test_a_shipped_assignment_gets_no_secret():
    with pytest.raises(UsageError, match="grader init"):
        course_folder.rotate(load("kui-rl"))


def test_the_published_schema_is_current():
    published = (DOCS / "assignment.schema.json").read_text(encoding="utf-8")
    assert published == schema_text(), "run: grader schema > docs/assignment.schema.json"


def test_the_schema_takes_every_shipped_assignment_and_no_mistyped_key():
    schema = json.loads(schema_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for name in shipped_names():
        settings = tomllib.loads((SHIPPED / name / "assignment.toml").read_text(encoding="utf-8"))
        validator.validate(settings)
        assert not validator.is_valid(settings | {"limits": {"second": 1}})
        mistyped = {"parameters": {"gama": 1}}
        if "part" in settings:  # An adapter may take parameters of any name.
            mistyped = {"part": [settings["part"][0] | {"schedule": {}}]}
        assert not validator.is_valid(settings | mistyped)


def test_the_manual_names_every_key():
    schema, pages = Config.model_json_schema(), ("settings.md", "own-checks.md")
    manual = "".join((DOCS / page).read_text(encoding="utf-8") for page in pages)
    keys = {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
    assert not {key for key in keys if f"`{key}`" not in manual}
