"""People's corrections, kept as counts beside a trained model.

The linear models cannot learn more without the treebank that they were trained on. So a correction
is counted for its verb in clauses with the same complements, and is weighed in after the learners.
"""

from thetamap.core.ancora.features.clause_view import ClauseView, function_of
from thetamap.core.syntax import Sibling

WEIGHT = 2
"""One correction outweighs the learners' opinion, unless another decision speaks against it."""
_COMPLEMENTS = ("cd", "ci", "creg", "atr", "cpred")


def lesson_context(view: ClauseView, sibling: Sibling | None) -> str:
    """Of a sibling's role, or with None of the verb's class."""
    context = [view.lemma, view.voice, " ".join(e for e in _COMPLEMENTS if e in view.present)]
    if sibling:
        context += function_of(sibling), view.marker(sibling)
        if function_of(sibling) == "cc":  # An adjunct's role goes with its own words.
            context.append(view.words.lemma(sibling.head))
    return "\t".join(context)
