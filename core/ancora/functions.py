"""Choosing a sibling's function where a universal relation allows several.

"obl" may be an adjunct, a prepositional object or an agent, and parsers seldom say which.
"""

from collections.abc import Iterable, Sequence

from thetamap.core.ancora.features.clause_view import ABSENT, ClauseView, SentenceWords, function_of
from thetamap.core.ancora.features.lexicon import Lexicon
from thetamap.core.ancora.features.pool import RowMaker
from thetamap.core.learning.linear.svm import Linear, LinearDesign, fit_linear
from thetamap.core.learning.rows import FeatureRow, atoms_of
from thetamap.core.progress import Progress
from thetamap.core.records import replace
from thetamap.core.syntax import Sibling, Syntax

# None of these depends on the functions that are in doubt.
_DESIGN = LinearDesign(
    (
        *("marker", "head lemma", "head POS", "marker + head lemma", "marker + head POS"),
        *("verb lemma + marker", "verb lemma + head lemma", "verb lemma + marker + head POS"),
        *("marker + verb mood + auxiliaries", "marker + set off + side + head POS"),
        *("head lemma + has suj + verb person", "head lemma + suj side"),
    ),
    cost=0.05,
)
_MAKER = RowMaker(atoms_of(_DESIGN.features))
_NO_LEXICON = Lexicon({})
_FIRST_GUESS_ODDS = 3
"""How many times likelier the function that the file's reader chose is taken to be."""


def fit_functions(views: Iterable[ClauseView], progress: Progress) -> Linear | None:
    rows: list[FeatureRow] = []
    labels: list[str] = []
    for done, view in enumerate(views):
        if done % 1000 == 0:
            progress("Extracting function features", done, None)
        siblings = [
            each
            for each in view.siblings
            if each.function != "suj" and (each.function or each.category == "morfema")
        ]
        rows += _MAKER.rows(view, siblings, _NO_LEXICON)
        labels += map(function_of, siblings)
    return fit_linear(_DESIGN, rows, _MAKER.names, labels, progress) if rows else None


def with_functions_chosen(syntax: Syntax, words: SentenceWords, model: Linear) -> Syntax:
    """The same sentence, with no function left in doubt."""
    rows, doubtful = [], []
    for clause in syntax.clauses:
        if siblings := [each for each in clause.siblings if each.alternatives]:
            rows += _MAKER.rows(ClauseView(words, clause), siblings, _NO_LEXICON)
            doubtful += siblings
    if not rows:
        return syntax
    opinions = model.probabilities(rows, _MAKER.names).tolist()
    chosen = {
        sibling.top: _choose(sibling, model.labels, opinion)
        for sibling, opinion in zip(doubtful, opinions, strict=True)
    }
    tokens = list(syntax.tokens)
    for top, sibling in chosen.items():
        tokens[top] = replace(tokens[top], relation=sibling.function or "morfema.pronominal")
    clauses = (
        replace(clause, siblings=tuple(chosen.get(each.top, each) for each in clause.siblings))
        for clause in syntax.clauses
    )
    return replace(syntax, tokens=tuple(tokens), clauses=tuple(clauses))


def _choose(sibling: Sibling, labels: Sequence[str], opinion: Sequence[float]) -> Sibling:
    probabilities = dict(zip(labels, opinion, strict=True))
    function = max(
        (sibling.function, *sibling.alternatives),
        key=lambda each: (
            probabilities.get(each or ABSENT, 0)
            * (_FIRST_GUESS_ODDS if each == sibling.function else 1)
        ),
    )
    category = sibling.category if function else "morfema"
    return replace(sibling, function=function, category=category, alternatives=())
