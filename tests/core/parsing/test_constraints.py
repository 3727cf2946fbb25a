"""Parsing under a person's constraints."""

import re

import msgspec
import networkx as nx
import pytest
from delphin import dmrs, mrs
from delphin.codecs import simplemrs
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core.constraints import BelongsTo, Constraint, IsVerb, NoSuchReading, OnePhrase
from thetamap.core.errors import Cancelled, InputError
from thetamap.core.parsing.builtin.parser import BuiltinParser
from thetamap.core.pipeline.engine import shared_engine
from thetamap.core.records import Sentence
from thetamap.core.settings import Settings

RECIPE, BIRD = "Season the fillet with salt.", "She watched the bird with a telescope."
# A verb, a phrase, or a phrase and its word; then the verbs with their arguments.
CASES = [
    (RECIPE, ["Season"], "season: the fillet, with salt"),
    (RECIPE, ["Season", ("with salt", "fillet")], "season: the fillet with salt"),
    (f"1. {RECIPE}", ["Season"], "season: the fillet, with salt"),
    ("Water plants twice a week.", ["Water"], "water: plants, twice a week"),
    ("The old man the boats.", ["man"], "man: The old, the boats"),
    ("They sponge-washed the car.", ["sponge-washed"], "sponge-wash: They, the car"),
    ("She co-wrote it.", ["wrote"], "cowrite: She, it"),
    (BIRD, [("the bird with a telescope",)], "watch: She, the bird with a telescope"),
    (BIRD, [("with a telescope.", "bird")], "watch: She, the bird with a telescope"),
    ("Peel and slice the onions.", [("the onions", "Peel")], "peel: the onions; slice: the onions"),
    ("He said she left today.", [("today", "said")], "say: He, she left, today; leave: she"),
    (
        "I texted him the address.",
        [("him", "texted"), ("the address", "texted")],
        "text: I, the address, him",
    ),
]


def constraint(text, said):
    def span(words):
        return re.search(rf"\b{re.escape(words)}(?!\w)", text).span()

    if isinstance(said, str):
        return IsVerb(span(said))
    return (OnePhrase if len(said) == 1 else BelongsTo)(*map(span, said))


def label(text, *said, language="en"):
    constraints = [constraint(text, each) for each in said]
    return shared_engine(Settings()).label_under(Sentence("1", text, language), constraints)


@pytest.mark.parametrize(("text", "said", "expected"), CASES)
def test_the_reading_is_as_the_person_says(text, said, expected):
    sentence = label(text, *said)
    [parse] = sentence.parses
    verbs = (
        f"{verb.lemma}: {', '.join(text[slice(*each.span)] for each in verb.arguments)}"
        for verb in parse.predicates
    )
    assert ("; ".join(verbs), sentence.text) == (expected, text)


def test_the_reading_is_labelled():
    [verb] = label(RECIPE, "Season").parses[0].predicates
    assert verb.verb_class.value
    assert verb.arguments[0].propbank.value == "ARG1"


@pytest.mark.parametrize("said", [[], ["watched", ("the bird",), ("She", "watched")]])
def test_a_reading_that_obeys_already_is_kept(parser, said):
    sentence = Sentence("1", BIRD)
    constraints = [constraint(BIRD, each) for each in said]
    assert [parser.parse_under(sentence, constraints)] == parser.parse([sentence], 1)


@st.composite
def constrained(draw):
    text = draw(st.sampled_from([RECIPE, BIRD, "Old men and women feed stray cats in parks."]))
    words = [match.span() for match in re.finditer(r"\w+", text)]
    word = st.sampled_from(words)
    phrase = st.tuples(word, word).map(lambda ends: (min(ends)[0], max(ends)[1]))
    belongs = st.builds(BelongsTo, phrase, word).filter(lambda c: not inside(c.word, c.phrase))
    any_kind = st.builds(IsVerb, word) | st.builds(OnePhrase, phrase) | belongs
    return text, draw(st.lists(any_kind, min_size=1, max_size=3))


def inside(span, other):
    return other[0] <= span[0] and span[1] <= other[1]


def obeys(structure, wanted):
    """Judged on pydelphin's DMRS. Words may be joined through nodes that stand for no word."""
    graph = dmrs.from_mrs(structure)
    spans = {
        n.id: (n.cfrom, n.cto)
        for n in graph.nodes
        if n.predicate[0] == "_" or n.predicate == "pron"
    }
    if isinstance(wanted, IsVerb):
        verbs = (n for n in graph.nodes if re.search("_v_|/vb", n.predicate) and n.type == "e")
        return any(inside(wanted.word, spans[n.id]) for n in verbs)

    def are_joined(*stretches):
        links = nx.Graph((link.start, link.end) for link in graph.links)
        links.add_nodes_from(spans)
        own = {n for n, span in spans.items() if any(inside(span, each) for each in stretches)}
        links.remove_nodes_from(spans.keys() - own)
        return any(own <= piece for piece in nx.connected_components(links))

    has_word = isinstance(wanted, BelongsTo)
    return are_joined(wanted.phrase) and (not has_word or are_joined(wanted.phrase, wanted.word))


def test_a_reading_obeys_and_is_well_formed(parser):
    outcomes = []

    @given(constrained())
    def check(case):
        text, constraints = case
        try:
            [parse] = parser.parse_under(Sentence("1", text), constraints).parses
        except NoSuchReading as error:
            outcomes.append(set(error.constraints))
            return
        outcomes.append(None)
        structure = simplemrs.decode(parse.mrs)
        assert mrs.is_well_formed(structure)
        assert [each for each in constraints if not obeys(structure, each)] == []

    check()
    assert outcomes.count(None) > len(outcomes) / 2
    assert set() not in outcomes


@pytest.mark.parametrize(
    ("text", "said", "message"),
    [
        ("It cost 30 dollars.", ["cost", "30"], "no reading in which “30” is a verb$"),
        (BIRD, [("She watched",), ("watched the bird",)], "watched” is one phrase and “watched"),
        (BIRD, [("the bird", "watched"), ("watched", "bird")], "finds no reading"),
        (BIRD, [("the bird", "bird")], "a word of its own"),
        (BIRD, ["the bird"], "a verb is one word"),
        ("word " * 251, ["word"], "limit of 250"),
    ],
)
def test_what_cannot_be_obeyed_is_named(text, said, message):
    with pytest.raises((NoSuchReading, InputError), match=message):
        label(text, *said)


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ([IsVerb((30, 99))], "not in a sentence of 38"),
        ([OnePhrase((3, 4))], "no word at characters 3 to 4"),
        ([IsVerb((4, 11))] * 21, "limit of 20"),
    ],
)
def test_bad_constraints_are_refused(parser, constraints, message):
    with pytest.raises(InputError, match=message):
        parser.parse_under(Sentence("1", BIRD), constraints)


def test_only_english_is_parsed_under_constraints():
    with pytest.raises(InputError, match="only English"):
        label("Ella canta.", "canta", language="es")


def test_the_search_can_be_cancelled():
    def waiting():
        raise Cancelled

    with pytest.raises(Cancelled):
        BuiltinParser(waiting=waiting).parse_under(Sentence("1", RECIPE), [IsVerb((0, 6))])


def test_constraints_can_be_stored():
    constraints = [IsVerb((0, 6)), OnePhrase((7, 17)), BelongsTo((18, 27), (0, 6))]
    stored = msgspec.json.encode(constraints)
    assert msgspec.json.decode(stored, type=list[Constraint]) == constraints
