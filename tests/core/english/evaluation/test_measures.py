import pytest

from thetamap.core import label_text
from thetamap.core.english.evaluation.baseline import Baseline
from thetamap.core.english.evaluation.measures import Claim, claims_of, measure
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedText, AnnotatedVerb
from thetamap.core.records import Argument, Label

TEXT = "The cook broke a jug, sadly."


def at(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def argument(head, span, label=None, role=None):
    return Argument("", "", at(head), at(span), Label(label, 0.8), Label(role, 0.8))


def scored(verb, *claims):
    return measure([AnnotatedText(TEXT, (verb,), ())], [claims])


PARTS = {"ARG0": "The cook", "ARG1": "a jug", "ARGM-ADV": "sadly"}
FILLERS = tuple(AnnotatedFiller((at(words),), label) for label, words in PARTS.items())
BROKE = AnnotatedVerb("break", at("broke"), "break.01", fillers=FILLERS)


def test_a_head_and_a_span_are_judged_apart_and_an_argument_counts_once():
    arguments = (
        argument("cook", "cook", "ARG0"),
        argument("The", "The", "ARG0"),
        argument("jug", "a jug,", "ARG1"),
        argument("sadly", "sadly", "ARGM-MNR"),
    )
    found = scored(BROKE, Claim(at("broke"), Label("break.01", 0.9), arguments=arguments))
    assert (found.arguments.f1, found.modifiers.f1) == (80, 0)
    assert found.spans.measures()[:3] == (3, 25, 100 / 3)
    assert [each.right for each in found.rolesets] == [True]


def test_a_verb_that_is_not_found_is_an_error_in_every_measure():
    found = scored(BROKE, Claim(at("cook"), Label("break.01", 1.0), Label("break-45.1", 1.0)))
    assert (
        found.verbs.measures().recall,
        found.verbs.measures().precision,
        found.arguments.f1,
    ) == (0, 0, 0)
    assert [each.right for each in found.rolesets + found.class_fits] == [False, False]


@pytest.mark.parametrize(
    ("label", "fits", "sure"),
    [
        (Label("break-45.1-9", 0.9), True, 1),
        (Label("break-45.1", 0.89), True, 0),
        (Label("give-13.1", 0.95), False, 1),
        (Label("", 0.95), False, 0),
    ],
)
def test_a_class_is_compared_by_its_name(label, fits, sure):
    found = scored(BROKE, Claim(at("broke"), verb_class=label))
    assert (found.class_fits[0].right, len(found.sure_classes)) == (fits, sure)
    listed = AnnotatedVerb("break", at("broke"), sense="break%2:30:00")
    assert scored(listed, Claim(at("broke"), verb_class=label)).classes[0].right == fits


@pytest.mark.parametrize(("label", "share"), [(Label("peer-30.3", 0.9), 0), (Label("", 1.0), 100)])
def test_an_idiom_should_have_no_sure_class(label, share):
    idiom = AnnotatedVerb("look", at("broke"), "look_forward.03")
    assert scored(idiom, Claim(at("broke"), verb_class=label)).unsure_idioms == share


def test_roles_allow_for_other_names_and_leave_out_circumstances():
    roles = {"cook": "Agent", "jug": "Goal", "sadly": "Manner"}
    fillers = tuple(AnnotatedFiller((at(word),), role=role) for word, role in roles.items())
    claimed = (
        argument("The", "The cook", role="Agent"),
        argument("jug", "jug", None, "Destination"),
    )
    found = scored(
        AnnotatedVerb("break", at("broke"), fillers=fillers), Claim(at("broke"), arguments=claimed)
    )
    assert [(each.gold, each.right) for each in found.roles] == [("Agent", False), ("Goal", True)]


def test_the_labellers_sentences_can_be_measured():
    found = scored(BROKE, *claims_of(label_text(TEXT)[0]))
    assert (found.verbs.f1, found.arguments.f1, found.class_fits[0].right) == (100, 100, True)


def test_the_baseline_gives_the_commonest_label():
    rare = AnnotatedVerb("break", at("broke"), "break.02", fillers=())
    baseline = Baseline(AnnotatedText(TEXT, (verb,), ()) for verb in (rare, BROKE, BROKE))
    [claim] = baseline.claims(TEXT)
    assert claim.roleset == Label("break.01", 2 / 3)
    assert scored(BROKE, claim).arguments.f1 == 100
