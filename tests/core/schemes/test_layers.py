import subprocess
import sys

import pytest

from thetamap.core.errors import InputError
from thetamap.core.pipeline.engine import labeller_class
from thetamap.core.records import NO_LABEL, Label
from thetamap.core.schemes import SCHEMES, Layer, scheme_of

LAYERS = [(language, each.name) for language, scheme in SCHEMES.items() for each in scheme.layers]


def test_the_schemes_load_no_lexicon():
    code = "import sys, thetamap.core.schemes; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("language", "name"), LAYERS)
def test_every_value_can_be_typed_and_searched_in_any_case(language, name):
    assert labeller_class(language).scheme is scheme_of(language)
    layer = scheme_of(language)[name]
    assert len(layer.values()) > 5
    for value in layer.values():
        assert layer.parse(f" {value.upper()}\xa0") == layer.parse(value.lower()) == value
        assert layer.matches(value.upper(), value)
    assert layer.parse("None") == layer.parse("") == NO_LABEL
    with pytest.raises(InputError, match="is not a"):
        layer.parse("zorble")


@pytest.mark.parametrize(
    ("language", "name", "value", "finding", "missing"),
    [
        ("en", "class", "give-13.1-1", "give 13.1 give-13.1 13 gi*", "giv 3.1 13.1-2 1"),
        ("en", "propbank", "ARGM-TMP", "argm* *tmp", "ARGM ARG?-TMP"),
        ("es", "class", "A21", "a a2 A21", "a1 a22 21"),
    ],
)
def test_a_search_finds_the_values_under_its_own(language, name, value, finding, missing):
    layer = scheme_of(language)[name]
    queries = f"{finding} {missing}".split()
    assert [each for each in queries if layer.matches(each, value)] == finding.split()


def test_only_ancora_takes_a_group_for_its_classes():
    labels = [Label("A21", gold=gold) for gold in ("A2", "A3", "A22", None)]
    assert list(map(scheme_of("es")["class"].disagrees, labels)) == [False, True, True, False]
    assert scheme_of("en")["class"].disagrees(labels[0])


@pytest.mark.parametrize("name", ["role", "lemma", "start", "my_source", "My tag", ""])
def test_a_layer_cannot_take_a_name_that_is_in_use(name):
    with pytest.raises(InputError):
        scheme_of("en").with_layers([Layer(name, "tag", "verb")])
