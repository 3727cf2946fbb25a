import pytest

from thetamap.core import formats
from thetamap.core.project import Place, Project, edits, save
from thetamap.core.project.relabelling.replacing import replace_sentences


class FixedEngine:
    """Keeps the labels as they are, so that these tests do not depend on the shipped model."""

    def __init__(self):
        self.taught = {}

    def teach(self, lemma, sentences):
        self.taught[lemma] = [sentence.id for sentence in sentences]

    def refresh(self, sentence):
        return sentence


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("THETAMAP_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def sentences(cases):
    return list(formats.read([cases / "labelled.jsonl"]))


@pytest.fixture
def open_project(tmp_path, sentences):
    """Opens a project by name, and makes it first if need be."""
    opened = []

    def open_project(name="mine", content=sentences, engine=FixedEngine):
        path = tmp_path / f"{name}.thetamap"
        if not path.exists():
            save(content, path)
        opened.append(Project.open(path, engine and engine()))
        return opened[-1]

    yield open_project
    for each in opened:
        each.close()


@pytest.fixture
def project(open_project):
    return open_project()


@pytest.fixture(scope="session")
def edit():
    """``edit(project, "set_label", (0, 0, 1), "role", "Theme")``"""

    def edit(project, name, place, *arguments):
        place = Place(*place)
        step = getattr(edits, name)(project.sentence(place.sentence), place, *arguments)
        return project.apply(step)

    return edit


@pytest.fixture(scope="session")
def relabel():
    """Puts other records in the places of these sentences, as another model or parser would."""
    return lambda project, *sentences: replace_sentences(project, sentences, "Label again")


@pytest.fixture(scope="session")
def verb():
    return lambda project, number, at=0: project.sentence(number).parses[0].predicates[at]
