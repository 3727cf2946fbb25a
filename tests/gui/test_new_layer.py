"""A layer that is only declared in a scheme is shown and corrected like the others."""

import pytest

from thetamap.core import schemes
from thetamap.core.english.labeller import EnglishLabeller
from thetamap.core.records import Label, replace
from thetamap.core.schemes import Layer

TELICITY = Layer("telicity", "telicity", "verb", {"Telic": "has an end", "Atelic": "has none"})
REFERENT = Layer("referent", "referent", "argument")


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    scheme = schemes.ENGLISH.with_layers([TELICITY, REFERENT])
    monkeypatch.setitem(schemes.SCHEMES, "en", scheme)
    monkeypatch.setattr(EnglishLabeller, "scheme", scheme)


def column(user, title):
    table = user.panes.alignment.table
    (at,) = [at for at, each in enumerate(table.model().columns) if title in each.title]
    return [row[at] for row in table.texts()]


def test_they_have_columns_and_keys_and_can_be_corrected(user):
    assert column(user, "Telicity") == column(user, "Referent") == ["no telicity", "–", "–"]
    user.press("Left", "Return")
    assert [row[1:3] for row in user.focus.parent().table.texts()] == [
        ["Atelic", "has none"],
        ["Telic", "has an end"],
        ["none", "no such label"],
    ]
    user.press("2")
    user.enter("Shift+R", "Ada")  # R is the role's. This layer takes any text.
    assert column(user, "Referent") == ["Telic", "Ada", "–"]
    assert user.state.argument.label("referent").user == "Ada"
    user.enter("R", "pivot")
    assert column(user, "Role")[1] == "Pivot"
    user.press("Z", "Z")
    assert column(user, "Referent") == ["Telic", "–", "–"]


def test_they_are_edited_in_bulk_and_counted(user):
    user.enter("Ctrl+F", "lemma:break slot:ARG2")
    user.press("Ctrl+B")
    user.dialog.field.setCurrentText("Referent")
    user.type("thing")
    user.wait(user.dialog.ok.isEnabled)
    user.confirm()
    user.press("6")
    user.panes.overview.layer.buttons["Referent"].click()
    user.wait()
    user.click_spot(user.panes.overview.canvas, ("ARG2", "thing"))
    assert ("referent:thing" in user.window.results.query, len(user.window.results)) == (True, 3)


def test_the_queue_asks_about_their_predictions(start, corpus, monkeypatch):
    def guess(sentence):
        (parse,) = sentence.parses
        verb = parse.predicates[0].with_label("telicity", Label("Telic", 0.01))
        return replace(sentence, parses=(replace(parse, predicates=(verb,)),))

    label = EnglishLabeller.label
    monkeypatch.setattr(EnglishLabeller, "label", lambda *given: list(map(guess, label(*given))))
    user = start().open(corpus)
    user.press("Q")
    assert "Telic telicity" in user.panes.sidebar.table.texts()[0][2]
    user.press("A", "K")
    assert user.state.verb.label("telicity").user == "Telic"


def test_a_language_without_them_has_neither_their_columns_nor_their_commands(start, cases):
    user = start().open(cases / "treebanks")
    assert len(user.panes.alignment.table.model().columns) == 7
    enabled = [user.window.commands[f"change_{name}"].isEnabled() for name in ("role", "referent")]
    assert enabled == [True, False]
