"""What fills each slot, for the constructions that make it hard."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thetamap.core as thetamap
from thetamap.core.english.slots.extract import extract
from thetamap.core.graph import read_mrs


def slots(text):
    """For each verb, the phrase of each of its slots."""
    (sentence,) = thetamap.label_text(text, lines=True)
    return {
        verb.lemma: {each.slot: text[slice(*each.span)] for each in verb.arguments}
        for verb in sentence.parses[0].predicates
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The old vase was broken by the cat.",
            {"break": {"ARG1": "by the cat", "ARG2": "The old vase"}},
        ),
        (
            "Kim persuaded the guests to leave.",
            {
                "persuade": {"ARG1": "Kim", "ARG2": "the guests", "ARG3": "to leave"},
                "leave": {"ARG1": "the guests"},
            },
        ),
        (
            "The dog that chased the cat barked.",
            {
                "chase": {"ARG1": "The dog", "ARG2": "the cat"},
                "bark": {"ARG1": "The dog that chased the cat"},
            },
        ),
        (
            "Kim and Lee washed the car and dried the dishes.",
            {
                "wash": {"ARG1": "Kim and Lee", "ARG2": "the car"},
                "dry": {"ARG1": "Kim and Lee", "ARG2": "the dishes"},
            },
        ),
        ("She gave up the plan.", {"give": {"ARG1": "She", "ARG2": "the plan"}}),
        ("She gave the plan up.", {"give": {"ARG1": "She", "ARG2": "the plan"}}),
        ("We rely on the nurses.", {"rely": {"ARG1": "We", "ARG2": "on the nurses"}}),
        (
            "She began to sing.",
            {"begin": {"subject": "She", "ARG1": "to sing"}, "sing": {"ARG1": "She"}},
        ),
        ("They can't swim.", {"swim": {"ARG1": "They", "_can_v_modal": "ca", "neg": "n't"}}),
        ("Close the gate.", {"close": {"ARG2": "the gate"}}),
        ("Ada zorbled the file.", {"zorble": {"ARG1": "Ada", "ARG2": "the file"}}),
    ],
)
def test_phrases(text, expected):
    assert slots(text) == expected


def test_a_verb_has_any_number_of_modifiers():
    found = slots("Yesterday the owl probably slept quietly in the barn because it rained.")
    assert set(found["sleep"].values()) == {
        "Yesterday",
        "the owl",
        "probably",
        "quietly",
        "in the barn",
        "because it rained",
    }


def test_heads():
    text = "Kim and Lee said that the owl slept in the barn."
    verbs = thetamap.label_text(text)[0].parses[0].predicates
    heads = [[text[slice(*each.head)] for each in verb.arguments] for verb in verbs]
    assert heads == [["Kim", "slept"], ["owl", "barn"]]


@st.composite
def tangles(draw):
    """MRSs that no grammar would give: cycles, shared variables and overlapping spans."""
    names = st.sampled_from(
        ["_see_v_1", "_dog_n_1", "_in_p", "_and_c", "neg", "_can_v_modal", "nominalization"]
    )
    variables = st.builds("{}{}".format, st.sampled_from("xeh"), st.integers(1, 3))
    eps = []
    for _ in range(draw(st.integers(1, 8))):
        start, roles = draw(st.integers(0, 24)), [draw(variables) for _ in range(3)]
        arguments = " ".join(f"ARG{n}: {variable}" for n, variable in enumerate(roles))
        label = draw(st.integers(1, 3))
        eps.append(f"[ {draw(names)}<{start}:{start + 5}> LBL: h{label} {arguments} ]")
    return f"[ TOP: h0 RELS: < {' '.join(eps)} > HCONS: < h0 qeq h1 h2 qeq h3 > ]"


@given(tangles())
def test_any_mrs_gives_distinct_slots_inside_the_sentence(mrs):
    text = "dogs can't see in the dark"
    for verb in extract(read_mrs(mrs), text):
        assert len({(each.name, each.node, each.via) for each in verb.slots}) == len(verb.slots)
        assert all(
            0 <= each.span[0] < each.span[1] <= len(text) for each in verb.slots if each.span
        )
