from zipfile import ZipFile

import pytest

from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.lexicon import semi, verbnet, wordnet


@pytest.mark.parametrize(
    ("written", "class_id"),
    [("72-1", "help-72-1"), ("13.1-1", "give-13.1-1"), (" Break-45.1 ", "break-45.1")],
)
def test_a_class_is_found_by_its_number_or_its_id(written, class_id):
    assert verbnet.load().resolve(written) == class_id


@pytest.mark.parametrize("written", ["72.1-1", "114-1"])
def test_a_class_of_another_version_is_refused_with_the_version_named(written):
    with pytest.raises(InputError, match=r"not a class of VerbNet 3\.2 .* VerbNet 3\.4"):
        verbnet.load().resolve(written)


def test_a_subclass_inherits_its_roles():
    assert {"Agent", "Theme", "Recipient"} <= verbnet.load().classes["give-13.1-1"].roles.keys()


@pytest.mark.parametrize(
    ("verb", "class_id", "successor"),
    [("help", "help-72-1", "help-72.1-1-1"), ("lodge", "lodge-46", "lodge-46-1")],
)
def test_a_class_has_its_successor_in_the_later_version(verb, class_id, successor):
    assert verbnet.load().successor(verb, class_id) == successor


def test_the_published_features():
    nouns = wordnet.load()
    assert nouns.path(nouns.senses("manager")[0])[4] == "living_thing"
    assert semi.supertype("_to_p") == semi.supertype("_with_p")


def test_the_shipped_tables_are_what_the_command_builds(command, data, tmp_path):
    assert command("train", "lexicon", "--data", data, "-o", tmp_path).status == 0
    assert len(list(tmp_path.iterdir())) == 6
    for built in tmp_path.iterdir():
        assert contents(built) == contents(resource(built.name)), built.name


def contents(path):
    """Unpacked, since builds of zlib differ."""
    with ZipFile(path) as archive:
        return {each.filename: each.CRC for each in archive.infolist()}
