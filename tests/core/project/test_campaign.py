import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thetamap.core import outputs
from thetamap.core.errors import InputError, WouldLoseWork
from thetamap.core.project import edits, search
from thetamap.core.project.editing.veiling import veiled
from thetamap.core.project.relabelling.replacing import replace_sentences
from thetamap.core.project.sharing import (
    adjudication,
    agreement,
    collecting,
    exporting,
    handing_out,
)
from thetamap.core.project.sharing.judgements import Judgements
from thetamap.core.records import Argument, Label, Parse, Predicate, Sentence, replace
from thetamap.core.syntax import Syntax


def decisions(project):
    made = (each for sentence in project.sentences() for each in edits.decisions(sentence))
    return {(each.position, *each.target): each.value for each in made}


def waiting(project):
    return [each for each in adjudication.disputes(project) if not each.is_settled]


def collect(project, *people):
    return collecting.collect(project, [each.path for each in people])


@pytest.fixture
def hand_out(open_project, tmp_path):
    def hand_out(project, blind=False):
        shares = handing_out.divide(handing_out.pool(project), ["Ana", "Ben"], 1)
        paths = handing_out.hand_out(project, shares, tmp_path, outputs.check, blind=blind)
        return [open_project(each.stem) for each in paths]

    return hand_out


@pytest.fixture
def team(project, hand_out):
    return project, *hand_out(project)


@settings(max_examples=30)
@given(st.integers(4, 40), st.integers(2, 4), st.floats(0, 1), st.integers(4, 50), st.integers())
def test_each_sentence_goes_to_one_or_to_all(size, people, overlap, sample, seed):
    how = range(size), "ABCD"[:people], overlap, sample, seed
    shares = list(handing_out.divide(*how).values())
    everything, common = set().union(*shares), set(shares[0]).intersection(*shares)
    assert len(everything) == min(size, sample)
    assert abs(len(common) - overlap * len(everything)) <= 1
    assert sum(map(len, shares)) == len(everything) + (people - 1) * len(common)
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert list(handing_out.divide(*how).values()) == shares


@pytest.mark.parametrize("names", [[], ["Ana", "ana"], ["a/b"], ["Ana", "Ben", "Cai"]])
def test_names_that_cannot_be_served_are_refused(names):
    with pytest.raises(InputError):
        handing_out.divide(range(2), names, 0)


def test_no_decision_is_handed_out_and_no_work_is_written_over(
    project, open_project, hand_out, edit, tmp_path, sentences
):
    edit(project, "remove_argument", (0, 0, 2))
    edit(project, "add_argument", (3, 1), Argument("added", "it", (12, 14), (12, 14)))
    edit(project, "set_status", (2, 0, None, 1), "accepted")
    project.set_guidelines("Prefer Theme.")
    exporting.export(project, tmp_path / "copy.thetamap")  # Its records have the decisions in them.
    for lead in (project, open_project("copy")):
        ana, _ = hand_out(lead)
        assert (decisions(ana), ana.guidelines, ana.annotator) == ({}, "Prefer Theme.", "Ana")
        assert [each.parses for each in ana.sentences()] == [each.parses for each in sentences]
    with pytest.raises(WouldLoseWork):
        hand_out(project)


def test_collecting_again_updates_and_each_time_is_one_step(team, edit, verb):
    lead, ana, ben = team
    edit(ana, "set_status", (0,), "accepted")
    collect(lead, ana, ben)
    assert (first := decisions(lead)) == decisions(ana)
    assert collect(lead, ben, ana).changed == 0
    edit(ben, "set_label", (0, 0, 1), "role", "Theme")
    edit(ben, "set_status", (0,), "accepted")
    collect(lead, ben)
    assert (verb(lead, 0).status, verb(lead, 0).arguments[1].role.user) == ("new", None)
    assert lead.signatures(0, lead.sentence(0))[0, 0, "role"].author == "Ana, Ben"
    assert [each.layers for each in waiting(lead)] == [("role",)]
    lead.undo()
    assert (decisions(lead), waiting(lead)) == (first, [])
    lead.redo()
    edit(ana, "set_label", (0, 0, 1), "role", "Theme")
    collect(lead, ana)
    assert (decisions(lead), waiting(lead)) == (decisions(ben), [])
    for each in (ana, ben):
        while each.undo():
            pass
    collect(lead, ana, ben)
    assert decisions(lead) == {}
    while lead.undo():
        pass
    assert collecting.tallies(lead) == []


@pytest.mark.parametrize("order", [("Ana", "Ben"), ("Ben", "Ana")])
def test_taking_an_analysis_gives_all_of_it(team, edit, order):
    lead, ana, ben = team
    edit(ana, "remove_argument", (0, 0, 2))
    edit(ben, "set_label", (0, 0), "class", "split-23.2")
    edit(ben, "set_status", (2, 0, None, 1), "accepted")
    edit(ana, "add_argument", (3, 1), Argument("added", "it", (12, 14), (12, 14)))
    edit(ben, "set_status", (3, 0), "rejected")
    for each in (ana, ben):
        for number in (0, 2, 3):
            edit(each, "set_status", (number,), "accepted")
    collect(lead, ana, ben)
    disputes, originals = waiting(lead), collecting.analyses_of(lead, 2)
    assert [each.place[:2] for each in disputes] == [(0, 0), (2, 0), (3, 0), (3, 1)]
    for name in order:
        for each in disputes:
            lead.apply(adjudication.take(lead, each.place.sentence, each.key, name))
        for number in (0, 2, 3):
            both = [p.sentence(number) for p in (lead, ana if name == "Ana" else ben)]
            ours, theirs = (Judgements(each, each.text) for each in both)
            items = ours.given.keys() | theirs.given.keys()
            assert {e: ours.value(e) for e in items} == {e: theirs.value(e) for e in items}
    assert (waiting(lead), collecting.analyses_of(lead, 2)) == ([], originals)
    settled = decisions(lead)
    edit(ana, "set_label", (0, 0, 0), "role", "Cause")
    collect(lead, ana)
    assert decisions(lead) == settled


def test_an_agreed_reading_is_taken_and_flags_and_comments_reach_the_lead(team, edit, verb):
    lead, ana, ben = team
    for each in (ana, ben):
        edit(each, "set_status", (2, 0, None, 1), "accepted")
        each.apply(edits.leave_out(each.sentence(1)))
    edit(ana, "set_status", (0, 0), "flagged")
    edit(ana, "comment", (0, 0), "Idiom?")
    ben.apply(edits.leave_out(ben.sentence(3)))
    edit(ana, "set_status", (3,), "accepted")
    assert collect(lead, ana, ben).problems == ["Sentence 4 is kept, though Ben left it out"]
    assert lead.sentence(2) == ana.sentence(2)
    assert (verb(lead, 0).status, verb(lead, 0).comment) == ("flagged", "Ana: Idiom?")
    assert [each.status for each in lead.rows(1, 4)] == ["removed", "accepted", "accepted"]


def test_analyses_follow_their_sentence_and_keep_it_when_it_goes(team, edit, sentences, tmp_path):
    lead, ana, ben = team
    edit(ana, "set_status", (0, 0), "rejected")
    edit(ben, "set_status", (0, 0), "accepted")
    collect(lead, ana, ben)
    files = {sentences[0].document: tmp_path / "corpus"}
    for kept in (sentences[::-1], sentences[1:]):
        again = [replace(each, position=at) for at, each in enumerate(kept)]
        replace_sentences(lead, again, "Read again", files=files)
        (dispute,) = waiting(lead)
        assert lead.sentence(dispute.place.sentence).text == sentences[0].text
    assert lead.sentence(dispute.place.sentence).document.endswith("(earlier)")


def test_losing_a_disputed_word_is_reported(team, edit, sentences, relabel):
    lead, ana, ben = team
    edit(ana, "set_label", (0, 0, 2), "role", "Theme")
    edit(ben, "remove_argument", (0, 0, 2))
    collect(lead, ana, ben)
    before = collecting.analyses_of(lead, 0)
    shorter = sentences[0].text[: before[0].edits[0].argument.head[0]] + "saw."
    notes = relabel(lead, replace(sentences[0], text=shorter, parses=()), *sentences[1:]).notes
    assert [name in note for name, note in zip(("Ana", "Ben"), notes, strict=True)] == [True] * 2
    assert (waiting(lead), collecting.analyses_of(lead, 0)) == ([], before)


def test_files_that_are_no_annotators_are_refused(team, open_project, sentences, tmp_path):
    lead, ana, _ = team
    other = open_project("other", [replace(sentences[0], text="Other.", document="x", parses=())])
    exporting.export(ana, tmp_path / "ana.jsonl")
    for path in (lead.path, other.path, tmp_path / "ana.jsonl"):
        with pytest.raises(InputError):
            collecting.collect(lead, [ana.path, path])
    assert lead.undo_text is None


def test_an_older_copy_does_not_replace_newer_work(team, edit, verb, tmp_path):
    lead, ana, _ = team
    edit(ana, "set_label", (0, 0, 1), "role", "Theme")
    older = shutil.copy(ana.path, tmp_path / "older.thetamap")
    edit(ana, "set_label", (0, 0, 1), "role", "Result")
    collect(lead, ana)
    (problem,) = collecting.collect(lead, [older]).problems
    assert ("older" in problem, verb(lead, 0).arguments[1].role.user) == (True, "Result")


def suggestions(project):
    verbs = (v for each in project.sentences() for p in each.parses for v in p.predicates)
    labels = (label for verb in verbs for _, _, label in edits.labels(verb))
    return [each for each in labels if each != Label(user=each.user)]


def test_a_blind_project_gives_no_suggestion_whatever_is_done_to_it(
    project, hand_out, open_project, edit, verb, relabel, sentences, tmp_path
):
    ana, ben = hand_out(project, blind=True)
    assert suggestions(project)
    edit(ana, "set_label", (0, 0, 0), "role", "Cause")
    ana.append([replace(sentences[1], document="more")])
    relabel(ana, replace(sentences[0], id="again"))
    exporting.export(ana, tmp_path / "copy.thetamap")
    ana.undo()
    for each in (ana, open_project("copy")):
        assert suggestions(each) == []
        for query in ("role:Patient", "class:break", "p>0", "is:annotated", "is:backoff"):
            assert list(search.find(each, query)) == []
        assert {row.certainty for row in each.rows(0, len(each))} == {None}
    edit(ana, "set_status", (0, 0), "accepted")
    assert sorted(decisions(ana).values()) == ["Cause", "accepted"]
    assert [(each.user, each.model) for each in suggestions(ana)] == [("Cause", "Agent")]
    edit(ben, "set_label", (0, 0, 0), "role", "Cause")
    collect(project, ana, ben)
    assert [each.role.value for each in verb(project, 0).arguments] == ["Cause"]
    assert agreement.compare(collecting.shared_work(project)).blind == (True, True)
    assert agreement.compare([project, ana.path]).blind == (False, True)


def test_a_blind_clause_does_not_say_which_phrases_are_arguments():
    found = Argument("suj", role=Label("agt")), Argument("cd", role=Label("pat", user="tem"))
    parse = Parse(
        "treebank", syntax=Syntax((), ()), predicates=(Predicate("ver", arguments=found),)
    )
    (verb,) = veiled(Sentence("1", language="es", parses=(parse,))).parses[0].predicates
    assert verb.arguments == (Argument("cd", role=Label(user="tem")),)
