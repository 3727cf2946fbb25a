"""What the window adds to a label scheme: which label stands for a verb or an argument."""

from thetamap.core.labeller import Choice
from thetamap.core.records import Argument, Label, Language, Predicate
from thetamap.core.schemes import Layer, Owner
from thetamap.core.schemes.english import VerbNetClasses, VerbNetRoles

MAIN_LAYERS: dict[Owner, str] = {"verb": "class", "argument": "role"}
"""Those that are written under the words, and that Enter changes there."""
BLIND = "This project is annotated blind, so the model is not shown."
LOOKUP_LANGUAGE: Language = "en"
"""Of a verb that is looked up with no sentence."""


def main_layer(item: Predicate | Argument) -> str:
    """The main layer, or if it has no value there, the first on which it has one.

    >>> main_layer(Argument("_on_p", propbank=Label("ARGM-TMP")))
    'propbank'
    """
    main = MAIN_LAYERS[owner_of(item)]
    return next((name for name in (main, *item.labels()) if item.label(name).value), main)


def main_label(item: Predicate | Argument) -> Label:
    return item.label(main_layer(item))


def owner_of(item: Predicate | Argument) -> Owner:
    return "verb" if isinstance(item, Predicate) else "argument"


def is_overruled(layer: Layer, label: Label) -> bool:
    """Whether the annotation is shown, and the model says otherwise."""
    return label.source == "gold" and layer.disagrees(label)


def unranked_choices(layer: Layer, verb: Predicate) -> list[Choice]:
    """In alphabetical order, with those that VerbNet allows first. No model has a say."""
    from thetamap.core.lexicon import verbnet

    own = set(values := layer.values())
    if isinstance(layer, VerbNetClasses):
        own = set(verbnet.load().classes_of(verb.lemma))
    elif isinstance(layer, VerbNetRoles):
        own = set(verbnet.load().roles_of(verb.verb_class.value)) or own
    return [Choice(e, None, e in own) for e in sorted(values, key=lambda e: (e not in own, e))]


def caption(layer: Layer) -> str:
    """Its name on a column or a button."""
    return layer.title[:1].upper() + layer.title[1:].removesuffix(" label")
