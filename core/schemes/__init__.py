"""Label schemes: which layers a language has, and all that is known of their values.

Exports, search, agreement and the window go over a scheme's layers, so a new layer is declared
here alone. Importing this loads no lexicon.

>>> [layer.name for layer in scheme_of("es").layers]
['class', 'propbank', 'role']
>>> scheme_of("en")["propbank"].parse("argm tmp")
'ARGM-TMP'
"""

from collections.abc import Iterable

from thetamap.core.records import Language, Sentence
from thetamap.core.schemes.ancora import ANCORA as ANCORA
from thetamap.core.schemes.english import ENGLISH as ENGLISH
from thetamap.core.schemes.layers import Layer as Layer
from thetamap.core.schemes.layers import Owner as Owner
from thetamap.core.schemes.layers import Scheme as Scheme

SCHEMES: dict[Language, Scheme] = {"en": ENGLISH, "es": ANCORA, "ca": ANCORA}


def scheme_of(language: Language) -> Scheme:
    return SCHEMES[language]


def all_layers(own: Iterable[Layer] = ()) -> list[Layer]:
    """One layer of each name that any language has, and then a project's own.

    They are the columns of a table that mixes languages. For values, ask the language's scheme.
    """
    layers: dict[str, Layer] = {}
    for layer in (*(each for scheme in SCHEMES.values() for each in scheme.layers), *own):
        layers.setdefault(layer.name, layer)
    return list(layers.values())


def layer_called(name: str) -> Layer:
    """For what is the same in every language: its title, and what it is on."""
    return Scheme("", 0, tuple(all_layers()))[name]


def layer_names(sentence: Sentence, owner: Owner) -> list[str]:
    """The layers of its scheme, and then any others on which the sentence has a label."""
    verbs = [verb for parse in sentence.parses for verb in parse.predicates]
    items = verbs if owner == "verb" else [a for v in verbs for a in (*v.arguments, *v.removed)]
    others = (name for item in items for name, _ in item.other_labels)
    declared = (layer.name for layer in scheme_of(sentence.language).on(owner))
    return list(dict.fromkeys((*declared, *others)))
