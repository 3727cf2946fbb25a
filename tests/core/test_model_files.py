"""Stored models open in every later release, and never under the wrong scheme.

The files in ``models-1`` are tiny models that version 0.1.0 trained, with the labels that it gave.
"""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import thetamap.core as thetamap
from thetamap.core.archive import ModelFormat, labelled_in, write_archive
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.pipeline.engine import Engine
from thetamap.core.settings import Settings

MODELS = Path(__file__).with_name("models-1")
KINDS = {"default": "en", "published": "en", "memory": "en", "spanish": "es"}


def saved_again(name, path):
    labeller = Engine(Settings(MODELS / f"{name}.model")).labeller(KINDS[name])
    labeller.model.save(path)
    return labeller


@pytest.mark.parametrize("name", KINDS)
def test_a_model_of_version_1_gives_the_labels_that_it_gave(name, cases, tmp_path):
    expected = pd.read_csv(MODELS / f"{name}.csv")
    labeller = saved_again(name, tmp_path / "again.model")
    for model in MODELS / f"{name}.model", tmp_path / "again.model":
        if name == "spanish":
            found = thetamap.label_files(cases / "treebanks" / "clauses.xml", model=model)
        else:
            found = thetamap.label_text(
                "Zoe broke the cup with a stick. The cup broke.", model=model
            )
        thetamap.to_dataframe(found).to_csv(tmp_path / "found.csv")
        table = pd.read_csv(tmp_path / "found.csv")[list(expected)]
        pd.testing.assert_frame_equal(table, expected, atol=0.01)
    with zipfile.ZipFile(tmp_path / "again.model") as archive:
        assert tuple(json.loads(archive.read("thetamap.json"))["scheme"]) == labeller.scheme.id


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize(
    ("header", "message"),
    [({"scheme": ["FrameNet", 1]}, "those of FrameNet, version 1"), ({"version": 99}, "newer")],
)
def test_a_model_of_another_scheme_or_a_later_format_is_refused(
    command, cases, tmp_path, name, header, message
):
    saved_again(name, tmp_path / "a.model")
    with zipfile.ZipFile(tmp_path / "a.model") as old, zipfile.ZipFile(tmp_path / "b", "w") as new:
        for member in old.namelist():
            content = old.read(member)
            is_header = member == "thetamap.json"
            new.writestr(member, json.dumps(json.loads(content) | header) if is_header else content)
    source = "treebanks/clauses.xml" if name == "spanish" else "labelled.jsonl"
    outcome = command("label", cases / source, "--model", tmp_path / "b")
    assert (outcome.status, outcome.output) == (1, "")
    assert message in outcome.messages


def test_a_parser_is_no_model_that_labels(command):
    outcome = command("label", "--text", "It rains.", "--model", resource("parser.model"))
    assert "holds a parser" in outcome.messages


def test_migrations_run_from_the_version_of_the_file(tmp_path):
    def rename(contents):
        contents.data, contents.scheme = [each.title() for each in contents.data], ("tags", 2)

    first = ModelFormat("toy", ("tags", 1), (labelled_in(("tags", 1)),))
    second = ModelFormat("toy", ("tags", 2), (*first.migrations, rename))
    write_archive(tmp_path / "1", "toy", 1, ["agent"], {})
    first.write(tmp_path / "2", ["agent"], {})
    second.write(tmp_path / "3", ["AGENT"], {})
    for name, expected in ("1", "Agent"), ("2", "Agent"), ("3", "AGENT"):
        with second.read(tmp_path / name) as (data, _):
            assert data == [expected]
    unmigrated = ModelFormat("toy", ("tags", 2), first.migrations)
    with pytest.raises(InputError, match="version 1, not of"), unmigrated.read(tmp_path / "2"):
        pass
