import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thetamap.core import formats
from thetamap.core.errors import Cancelled, InputError
from thetamap.core.project import TYPED, Place, bulk, edits, read, save, search
from thetamap.core.project.editing.overlay import ORPHAN
from thetamap.core.project.sharing import exporting, merging
from thetamap.core.records import AnnotatedSpan, Argument, Label, Proposition, Sentence, replace


def with_verbs(sentence, *verbs):
    return replace(sentence, parses=(replace(sentence.parses[0], predicates=verbs),))


def test_sentences_come_back_as_they_went_in(project, sentences):
    assert list(project.sentences()) == list(read(project.path)) == sentences
    assert [(row.status, row.certainty) for row in project.rows(0, 99)] == [
        *(("new", 0.7), ("new", 0.6), ("new", 0.97), ("new", 0.5)),
        *(("empty", None), ("error", None)),
    ]
    assert search.find(project, "", "certainty").sentences == [3, 1, 0, 2, 4, 5]
    assert [row.id for row in project.rows_of([3, 0])] == ["4", "1"]


def test_a_sentence_that_is_left_out_comes_back_with_its_edits(project, edit, verb, tmp_path):
    edit(project, "set_label", (1, 0, 0), "role", "Theme")
    project.apply(edits.leave_out(project.sentence(1)))
    assert exporting.export(project, tmp_path / "out.jsonl") == 5
    assert "2" not in [each.id for each in read(project.path)]
    assert search.find(project, "lemma:break").sentences == [0]
    assert search.find(project, "status:removed").sentences == [project.last_edited] == [1]
    project.apply(edits.leave_out(project.sentence(1), out=False))
    assert verb(project, 1).arguments[0].role.user == "Theme"


def test_history_survives_a_restart(open_project, edit, verb):
    project = open_project()
    edit(project, "set_label", (0, 0, 1), "role", "Theme")
    edit(project, "set_label", (0, 0, 1), "role", "Result")
    project.undo()
    project.close()
    project = open_project()
    assert verb(project, 0).arguments[1].role == Label("Patient", 0.95, user="Theme")
    assert project.redo_text == "Set role of “the vase” to Result"
    assert project.redo() == [0]
    assert verb(project, 0).arguments[1].role.value == "Result"
    assert [project.undo(), project.undo(), project.undo()] == [[0], [0], []]
    edit(project, "comment", (1, 0), "odd")
    assert project.redo_text is None
    assert verb(project, 0).arguments[1].role.source == "model"


def test_accepting_makes_the_labels_the_persons_for_good(project, sentences, edit, verb, relabel):
    edit(project, "set_status", (1,), "accepted")
    assert project.rows(1, 2)[0][3:5] == ("accepted", None)
    old = sentences[1].parses[0].predicates[0]
    relabel(project, with_verbs(sentences[1], replace(old, verb_class=Label("split-23.2", 0.9))))
    assert len(project) == len(sentences)
    assert verb(project, 1).verb_class == Label("split-23.2", 0.9, user="break-45.1")


def test_arguments_are_removed_restored_and_added(project, edit, verb):
    edit(project, "remove_argument", (0, 0, 2))
    assert [each.slot for each in verb(project, 0).arguments] == ["ARG1", "ARG2"]
    edit(project, "add_argument", (0, 0), verb(project, 0).removed[0])
    assert (len(verb(project, 0).arguments), verb(project, 0).removed) == (3, ())
    with pytest.raises(InputError, match="same head"):
        edit(project, "add_argument", (0, 0), Argument("added", head=(14, 18), span=(14, 18)))
    edit(project, "add_argument", (3, 1), Argument("added", "it", (12, 14), (12, 14)))
    edit(project, "set_label", (3, 1, 0), "role", "Theme")
    (added,) = verb(project, 3, 1).arguments
    assert (added.added, added.role.user, added.note) == (True, "Theme", "")


def test_realigning_takes_the_words_and_labels_of_the_span(open_project, sentences, edit, verb):
    span = AnnotatedSpan(((4, 10),), "ARG0", "Instrument")
    annotation = (Proposition("break", (11, 16), arguments=(span,)),)
    project = open_project(content=[replace(sentences[1], annotation=annotation)])
    assert edits.annotated_spans(project.sentence(0), Place(0, 0)) == (span,)
    edit(project, "realign", (0, 0, 0), span)
    (argument,) = verb(project, 0).arguments
    assert (argument.span, argument.role.gold, argument.propbank.user) == (
        *((4, 10), "Instrument", "ARG0"),
    )


def test_a_decision_is_shown_even_if_a_reparse_loses_its_place(
    project, sentences, edit, verb, relabel
):
    edit(project, "set_label", (0, 0, 2), "role", "Result")
    edit(project, "set_label", (1, 0), "class", "split-23.2")
    old = sentences[0].parses[0].predicates[0]
    shorter = with_verbs(sentences[0], replace(old, arguments=old.arguments[:2]))
    relabel(project, shorter, replace(sentences[1], parses=(), error="no parse"))
    kept = verb(project, 0).arguments[2]
    assert (kept.role.user, kept.note, kept.node) == ("Result", ORPHAN, old.arguments[2].node)
    assert verb(project, 1).verb_class.user == "split-23.2"
    edit(project, "set_label", (0, 0, 2), "role", None)
    assert len(verb(project, 0).arguments) == 2


@pytest.mark.parametrize("slot", ["ARG1", "ARG2"])
def test_arguments_with_one_head_are_edited_apart(open_project, sentences, edit, verb, slot):
    old = sentences[1].parses[0].predicates[0]
    twins = (*old.arguments, replace(old.arguments[0], slot=slot))
    project = open_project(content=[with_verbs(sentences[1], replace(old, arguments=twins))])
    edit(project, "set_label", (0, 0, 1), "role", "Theme")
    assert [each.role.value for each in verb(project, 0).arguments] == ["Patient", "Theme"]
    edit(project, "remove_argument", (0, 0, 0))
    assert [each.role.value for each in verb(project, 0).arguments] == ["Theme"]


def test_a_chosen_reading_is_known_by_what_it_says(project, sentences, relabel):
    low, high = sentences[2].parses
    project.apply(edits.choose_reading(project.sentence(2), 1))
    assert [parse.mrs for parse in project.sentence(2).parses] == [high.mrs, low.mrs]
    renumbered = replace(high, mrs=re.sub(r"\b([hxe])(\d+)", r"\g<1>7\2", high.mrs))
    relabel(project, replace(sentences[2], parses=(low, low, renumbered)))
    assert project.sentence(2).parses == (replace(renumbered, chosen=True), low, low)
    relabel(project, replace(sentences[2], parses=(low,)))
    assert project.sentence(2).parses == (replace(high, chosen=True), low)
    project.apply(edits.choose_reading(project.sentence(2), None))
    assert project.sentence(2).parses == (low,)


def test_editing_another_reading_chooses_it(project, edit, verb):
    edit(project, "set_label", (2, 0, 2, 1), "role", "Instrument")
    assert project.sentence(2).parses[0].chosen
    assert (verb(project, 2).arguments[2].role.user, verb(project, 2).arguments[2].note) == (
        *("Instrument", ""),
    )


def test_decisions_that_sentences_arrive_with_outlive_a_reparse(
    open_project, sentences, edit, relabel
):
    first = open_project("first")
    edit(first, "set_status", (1, 0), "accepted")
    edit(first, "remove_argument", (0, 0, 2))
    second = open_project("second", first.sentences())
    assert second.undo_text is None
    relabel(second, *sentences)
    assert list(second.sentences()) == list(first.sentences())


def test_a_verb_is_taught_its_corrections_also_after_reopening(open_project, edit):
    project = open_project()
    edit(project, "set_label", (0, 0), "class", "split-23.2")
    project.close()
    project = open_project()
    project.sentence(1)
    assert project.engine.taught == {"break": ["1"]}
    project.undo()
    project.sentence(1)
    assert project.engine.taught == {"break": []}


def test_typed_sentences_and_namesakes_get_places_of_their_own(project, sentences):
    typed = Sentence("", "Hello.", document=TYPED)
    assert project.append([typed, typed, replace(sentences[0], text="x" * 40)]) == [6, 7, 8]
    rows = project.rows(6, 9)
    assert [(row.id, row.document) for row in rows] == [
        *(("typed-1", TYPED), ("typed-2", TYPED), ("1", "demo (2)")),
    ]


def test_saving_over_a_project_keeps_its_edits(project, sentences, edit, verb):
    edit(project, "set_label", (0, 0), "class", "split-23.2")
    edit(project, "set_label", (1, 0), "class", "hurt-40.8.3-1-1")
    # A line has come in at the top of the corpus, and the second sentence has gone.
    changed = [sentences[2], sentences[0], sentences[3]]
    save((replace(each, position=at) for at, each in enumerate(changed)), project.path)
    assert project.changed_elsewhere()
    assert [row.id for row in project.rows(0, 9)] == ["3", "1", "4", "2"]
    users = [verb(project, number).verb_class.user for number in range(4)]
    assert users == [None, "split-23.2", None, "hurt-40.8.3-1-1"]
    project.undo()
    assert [row.id for row in project.rows(0, 9)] == list("123456")
    assert project.undo() == [1]


def test_a_bulk_edit_is_previewed_and_is_one_step(project, edit, verb):
    edit(project, "set_label", (0, 0, 1), "role", "Result")
    hits = search.find(project, "lemma:break propbank:ARG1")
    plan = bulk.plan(project, hits, "role", "Theme")
    assert ([(c.filler, c.old) for c in plan.changes], plan.kept) == (
        [("The window", "Patient")],
        1,
    )
    assert verb(project, 1).arguments[0].role.user is None
    project.apply(bulk.plan(project, hits, "role", "Theme", overwrite=True).step)
    assert list(search.find(project, "role:Theme")) == list(hits)
    assert project.undo() == [0, 1]
    assert not search.find(project, "role:Theme")
    with pytest.raises(InputError, match="not arguments"):
        bulk.plan(project, search.find(project, "lemma:break"), "role", "Theme")


def test_a_cancelled_step_leaves_nothing(project, sentences):
    def cancel(stage, done, total):
        if done == 2:
            raise Cancelled

    plan = bulk.plan(project, search.find(project, ""), "status", "accepted")
    with pytest.raises(Cancelled):
        project.apply(plan.step, cancel)
    assert (list(read(project.path)), project.undo_text) == (sentences, None)


ACTIONS = st.tuples(
    st.sampled_from(
        [
            *(("set_label", "role", "Theme"), ("set_label", "role", None), ("comment", "why?")),
            *(("set_label", "class", ""), ("set_label", "propbank", "ARG3"), ("remove_argument",)),
            *(("set_status", status) for status in ("accepted", "flagged", "rejected", "new")),
        ]
    ),
    st.tuples(st.integers(0, 3), st.just(0), st.integers(0, 2), st.integers(0, 1)),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ACTIONS, min_size=3, max_size=15))
def test_any_edits_export_without_loss_and_undo_exactly(project, edit, tmp_path, actions):
    def state():
        return list(project.sentences()), project.rows(0, 9), list(search.find(project, "slot:*"))

    states = [state()]
    for (name, *arguments), place in actions:
        if Place(*place).items(project.sentence(place[0]))[1] and edit(
            project, name, place, *arguments
        ):
            states.append(state())
    formats.write(project.sentences(), tmp_path / "all.jsonl")
    assert list(formats.read([tmp_path / "all.jsonl"])) == states.pop()[0]
    assert merging.plan(project, tmp_path / "all.jsonl")[1:] == ([], [], [])
    while states:
        project.undo()
        assert state() == states.pop()
