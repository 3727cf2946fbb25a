import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core import api
from thetamap.core.pipeline import readings
from thetamap.core.pipeline.engine import Engine
from thetamap.core.pipeline.readings import LabelPosition
from thetamap.core.pipeline.readings.evaluation import Comparison
from thetamap.core.records import Argument, Label, Parse, Predicate, Sentence, replace
from thetamap.core.settings import Settings

TEXT = "We watch birds with lenses."
WE, WATCH, BIRDS, WITH, LENSES = (0, 2), (3, 8), (9, 14), (15, 19), (20, 26)


def reading(host, verb_class, score, evidence, noun="_bird_n_1"):
    label, variable = {"verb": ("h1", "e2"), "noun": ("h5", "x6")}[host]
    mrs = f"""[ TOP: h0 INDEX: e2 RELS: < [ pron<0:2> LBL: h3 ARG0: x4 ]
        [ _watch_v_1<3:8> LBL: h1 ARG0: e2 ARG1: x4 ARG2: x6 ] [ {noun}<9:14> LBL: h5 ARG0: x6 ]
        [ _with_p<15:19> LBL: {label} ARG0: e7 ARG1: {variable} ARG2: x9 ]
        [ _lens_n_1<20:26> LBL: h8 ARG0: x9 ] > HCONS: < h0 qeq h1 > ]"""
    arguments = [
        Argument("ARG1", head=WE, role=Label("Experiencer")),
        Argument("ARG2", head=BIRDS, role=Label("Stimulus")),
    ]
    if host == "verb":
        arguments.append(Argument("_with_p", head=LENSES, role=Label("Instrument"), via=3))
    verb = Predicate("watch", WATCH, verb_class=Label(verb_class), arguments=tuple(arguments))
    return Parse("builtin", score, mrs, predicates=(verb,), evidence=evidence)


SENTENCE = Sentence(
    "1",
    TEXT,
    parses=(
        reading("verb", "sight-30.2", -1.0, -4.0),
        reading("noun", "sight-30.2", -2.0, 0.0),
        reading("noun", "sight-30.2", -3.0, 0.0, noun="_bird_n_2"),
        reading("verb", "search-35.2", -4.0, 0.0),
    ),
)
DECISIONS = {decision.text: decision for decision in readings.decisions(SENTENCE)}


def test_evidence_can_outweigh_the_parser():
    assert readings.ranking(SENTENCE, 0) == [0, 1, 2, 3]
    assert readings.ranking(SENTENCE, 0.6) == [1, 2, 0, 3]
    assert readings.rerank(SENTENCE, 0.6).parses[0] is SENTENCE.parses[1]


def test_reranking_is_asked_for_and_leaves_a_chosen_reading_first():
    backwards = replace(SENTENCE, parses=SENTENCE.parses[::-1])
    for rerank, first in (False, -4.0), (True, -1.0):
        assert Engine(Settings(rerank=rerank)).label([backwards])[0].parses[0].score == first
    chosen = replace(SENTENCE.parses[3], chosen=True)
    ranked = readings.rerank(replace(SENTENCE, parses=(chosen, *SENTENCE.parses[:3])))
    assert ranked.parses[0] is chosen


def test_readings_without_scores_keep_their_order():
    parses = Parse("file", evidence=-9.0), Parse("file", 1.0, evidence=0.0)
    assert readings.ranking(Sentence("1", parses=parses), 1) == [0, 1]


def test_readings_with_the_same_classes_and_roles_fold_together():
    assert readings.fold(SENTENCE) == [[0], [1, 2], [3]]
    assert readings.fold(SENTENCE, [3, 2]) == [[3], [2]]


def test_differences_are_marked_on_both_sides():
    first, second, _, fourth = SENTENCE.parses
    assert readings.differences(first, second) == ({LabelPosition(0, 2)}, set())
    assert readings.differences(first, fourth) == (
        {LabelPosition(0, None)},
        {LabelPosition(0, None)},
    )


def test_decisions_say_in_words_what_tells_the_readings_apart():
    assert {text: sorted(each.readings) for text, each in DECISIONS.items()} == {
        "“with” attaches to “watch”": [0, 3],
        "“with” attaches to “birds”": [1, 2],
        "“watch” is sight-30.2": [0, 1, 2],
        "“watch” is search-35.2": [3],
        "“birds” is _bird_n_1": [0, 1, 3],
        "“birds” is _bird_n_2": [2],
    }
    assert DECISIONS["“with” attaches to “watch”"].spans == (WITH, WATCH)


def test_an_answer_narrows_the_readings_and_the_decisions():
    left = readings.narrow(SENTENCE, [DECISIONS["“with” attaches to “watch”"]])
    assert left == [0, 3]
    assert {each.kind for each in readings.decisions(SENTENCE, left)} == {"class"}
    assert readings.narrow(SENTENCE, rejected=[DECISIONS["“watch” is sight-30.2"]]) == [3]


def test_a_predicative_complement_is_told_from_an_adjunct(cases):
    stay = next(api.label_files(cases / "ace-output.txt"))
    assert {d.text: d.readings for d in readings.decisions(stay) if d.kind == "attachment"} == {
        "“in” attaches to “stayed”": {0},
        "“in” is a complement of “stayed”": {1},
    }


@pytest.fixture(scope="module")
def parsed():
    text = "We stayed in the hotel near the river with friends. I saw her duck under the table."
    return api.label_text(text, readings=10)


@given(st.data())
def test_true_answers_lead_to_any_reading(parsed, data):
    sentence = data.draw(st.sampled_from(parsed))
    wanted = data.draw(st.sampled_from(range(len(sentence.parses))))
    answers = {True: [], False: []}
    left = readings.narrow(sentence)
    assert len(left) > 1
    while still_open := readings.decisions(sentence, left):
        decision = data.draw(st.sampled_from(still_open))
        answers[wanted in decision.readings].append(decision)
        before, left = left, readings.narrow(sentence, answers[True], answers[False])
        assert len(left) < len(before)
    assert left == [wanted]


def test_shares_count_the_verbs_of_unparsed_sentences():
    comparison = Comparison([SENTENCE, Sentence("2")], [[0, 1, 2, 0], []], verbs=4)
    assert (comparison.share(0), comparison.share(0.6), comparison.oracle) == (0, 25, 50)
    assert comparison.gap_closed(comparison.best_weight) == 50
