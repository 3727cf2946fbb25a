"""Adding people's corrections to a trained Spanish or Catalan model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from thetamap.core.ancora.features.instances import aligned
from thetamap.core.ancora.features.lexicon import Lexicon
from thetamap.core.ancora.labels import split
from thetamap.core.ancora.lessons import lesson_context
from thetamap.core.ancora.model import AncoraModel
from thetamap.core.ancora.verdicts import decide
from thetamap.core.progress import Progress
from thetamap.core.records import AnnotatedSpan, Sentence


def extended(model: AncoraModel, sentences: Iterable[Sentence], progress: Progress) -> AncoraModel:
    """Where the model already gives every label that people gave, it stays as it is."""
    judged: list[tuple[str, str, str]] = []
    for done, sentence in enumerate(sentences):
        progress("Learning corrections", done, None)
        judged += _judged(model, sentence)
    wrong = {context for context, given, predicted in judged if given != predicted}
    lessons = Lexicon.of((context, given) for context, given, _ in judged if context in wrong)
    return replace(model, lessons=lessons)


def _judged(model: AncoraModel, sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    """The context of each label that was given, the label, and the model's own."""
    for verdicts in decide(model, model.views([sentence])):
        view = verdicts.view
        if proposition := view.annotation(sentence):
            spans = aligned(view, proposition)
            for sibling, verdict in verdicts.with_siblings():
                labels = verdict.classifier.labels
                if sibling is None:
                    given = proposition.verb_class
                    fitting = [bool(given and each.startswith(given)) for each in labels]
                else:
                    fitting = [_fits(each, spans.get(sibling.top)) for each in labels]
                if any(fitting):
                    likeliest = labels[np.where(fitting, verdict.probabilities, -1).argmax()]
                    yield lesson_context(view, sibling), likeliest, verdict.label


def _fits(label: str, span: AnnotatedSpan | None) -> bool:
    """Whether it has the number, the role or both, as far as people gave them."""
    if span is None:
        return False
    halves = zip(split(label), (span.propbank, span.role), span.sources, strict=True)
    matches = [own == given for own, given, source in halves if source != "model"]
    return bool(matches) and all(matches)
