"""The measures on varied text. They score claims, which any labeller can make.

All are from plain text, on people's annotation. A verb that is not found is an error.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from thetamap.core.english.evaluation.scores import ScoredLabel
from thetamap.core.english.slots.alignment import is_numbered
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedText, AnnotatedVerb
from thetamap.core.lexicon import classes, propbank
from thetamap.core.lexicon.classes import name_of
from thetamap.core.measures import Tally, percent
from thetamap.core.records import NO_LABEL, Argument, Label, Sentence, Span, overlap, starts_in

SURE = 0.9
_VERB = "verb"
_UNSCORED_ROLES = {"Time", "Manner", "Location", "Duration", "Start", "Finish", "Frequency"}
_SAME_ROLE = {"Cause": "Causer", "Initial_Location": "Source", "Destination": "Goal"}


class Claim(NamedTuple):
    """What a labeller says of one verb. Only its own opinions count: each label's `model`."""

    span: Span
    roleset: Label = Label()
    verb_class: Label = Label()
    """In VerbNet 3.4."""
    arguments: tuple[Argument, ...] = ()


def claims_of(sentence: Sentence) -> list[Claim]:
    """Those of a labelled sentence's first reading."""
    found = []
    for verb in sentence.parses[0].predicates if sentence.parses else ():
        verb_class = Label(verb.successor or verb.verb_class.model, verb.verb_class.probability)
        if verb.span:
            found.append(Claim(verb.span, verb.label("roleset"), verb_class, verb.arguments))
    return found


@dataclass
class Measures:
    """A corpus fills those that its annotation allows."""

    verbs: Tally = field(default_factory=Tally)
    rolesets: list[ScoredLabel] = field(default_factory=list)
    arguments: Tally = field(default_factory=Tally)
    modifiers: Tally = field(default_factory=Tally)
    spans: Tally = field(default_factory=Tally)
    labels: list[ScoredLabel] = field(default_factory=list)
    """Each claimed PropBank label, for its calibration."""
    class_fits: list[ScoredLabel] = field(default_factory=list)
    """Of the verbs whose annotated roleset has a link to a class."""
    idioms: list[bool] = field(default_factory=list)
    """For each use of a multiword that VerbNet lacks: whether it got no sure class."""
    classes: list[ScoredLabel] = field(default_factory=list)
    """Of the verbs whose annotated sense VerbNet lists."""
    roles: list[ScoredLabel] = field(default_factory=list)

    @property
    def sure_classes(self) -> list[ScoredLabel]:
        return [each for each in self.class_fits if each.probability >= SURE]

    @property
    def unsure_idioms(self) -> float | None:
        return percent(sum(self.idioms), len(self.idioms))


def measure(corpus: Sequence[AnnotatedText], claims: Sequence[Sequence[Claim]]) -> Measures:
    total = Measures()
    for sentence, own in zip(corpus, claims, strict=True):
        for verb in sentence.verbs:
            claim = next((each for each in own if overlap(each.span, verb.span)), None)
            total.verbs.add(_VERB, _VERB if claim else None)
            _add(total, sentence.text, verb, claim or Claim(verb.span))
        possible = [*(verb.span for verb in sentence.verbs), *(sentence.undecided or ())]
        for claim in own:
            if not any(overlap(claim.span, span) for span in possible):
                total.verbs.add(predicted=_VERB)
    return total


def _add(total: Measures, text: str, verb: AnnotatedVerb, claim: Claim) -> None:
    if verb.roleset:
        total.rolesets.append(_judged(verb, {verb.roleset}, claim.roleset))
        _add_arguments(total, text, verb, claim)
    if verb.lemma == "be":
        return
    named = Label(name_of(claim.verb_class.model or ""), claim.verb_class.probability)
    multiword = (verb.roleset or "").partition(".")[0]
    known = propbank.load().rolesets.get(verb.roleset or "")
    if links := known and (*known.links, *known.earlier_links):
        total.class_fits.append(_judged(verb, set(map(name_of, links)), named))
    elif "_" in multiword and multiword not in classes.load().verbs:
        total.idioms.append(not named.model or (named.probability or 0) < SURE)
    if listing := classes.load().senses.get(verb.sense or ""):
        total.classes.append(_judged(verb, set(map(name_of, listing)), named))
    total.roles += _roles(verb, claim)


def _add_arguments(total: Measures, text: str, verb: AnnotatedVerb, claim: Claim) -> None:
    """An annotated argument can make one claim right, and no more."""
    by_head = [filler for filler in verb.fillers or () if filler.propbank]
    by_span = by_head.copy()
    for argument in claim.arguments:
        if label := argument.propbank.model:
            heads = [
                f for f in by_head if f.propbank == label and starts_in(argument.head, f.spans)
            ]
            exact = [f for f in by_span if f.propbank == label and _is_exact(text, argument, f)]
            own = total.arguments if is_numbered(label) else total.modifiers
            for tally, fitting, unused in ((own, heads, by_head), (total.spans, exact, by_span)):
                tally.add(label if fitting else None, label)
                if fitting:
                    unused.remove(fitting[0])
            total.labels.append(_judged(verb, {label if heads else NO_LABEL}, argument.propbank))
    for filler in by_head:
        (total.arguments if is_numbered(filler.propbank) else total.modifiers).add(filler.propbank)
    for filler in by_span:
        total.spans.add(filler.propbank)


def _roles(verb: AnnotatedVerb, claim: Claim) -> Iterator[ScoredLabel]:
    for filler in verb.fillers or ():
        if filler.role and not filler.propbank and filler.role not in _UNSCORED_ROLES:
            wanted = _SAME_ROLE.get(filler.role, filler.role)
            claimed = [
                Label(_SAME_ROLE.get(each.role.model, each.role.model), each.role.probability)
                for each in claim.arguments
                if each.role.model and starts_in(each.head, filler.spans)
            ]
            best = max(claimed, key=lambda label: label.model == wanted, default=Label())
            yield _judged(verb, {wanted}, best)


def _judged(verb: AnnotatedVerb, allowed: set[str], label: Label) -> ScoredLabel:
    """With no label there is no probability, so "no class" is never a sure class."""
    gold = label.model if label.model and label.model in allowed else min(allowed)
    chance = (label.probability or 0.0) if label.model else 0.0
    return ScoredLabel(verb.lemma, gold, label.model or "none", chance)


def _is_exact(text: str, argument: Argument, filler: AnnotatedFiller) -> bool:
    """An argument has one span, so of a discontinuous phrase it can match one part."""
    spans = [_trimmed(text, span) for span in filler.spans]
    return argument.span is not None and _trimmed(text, argument.span) in spans


def _trimmed(text: str, span: Span) -> Span:
    letters = [at for at in range(*span) if text[at : at + 1].isalnum()]
    return (letters[0], letters[-1] + 1) if letters else span
