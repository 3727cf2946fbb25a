"""The commonest label: for each word, and for each place near a verb. It reads no context."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from thetamap.core.english.evaluation.measures import Claim
from thetamap.core.formats.corpora.annotated import AnnotatedText, AnnotatedVerb
from thetamap.core.lexicon import classes, propbank, wordnet
from thetamap.core.records import NO_LABEL, Argument, Label, Span
from thetamap.core.tokens import TextToken, covered, tokenize

_NEAR = (-3, -2, -1, 1, 2, 3)
_LEAST_SHARE = 0.25
"""A place's commonest label is claimed if it has this share of the verb's uses."""


class Baseline:
    def __init__(self, training: Iterable[AnnotatedText]) -> None:
        self._counts: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
        for sentence in training:
            tokens = tokenize(sentence.text)
            verbs = {own[-1]: v for v in sentence.verbs if (own := covered(tokens, v.span))}
            if sentence.undecided is not None:
                unknown = {at for span in sentence.undecided for at in covered(tokens, span)}
                for at in set(range(len(tokens))) - unknown - verbs.keys():
                    self._counts["lemma", tokens[at].form.lower()][NO_LABEL] += 1
            for at, verb in verbs.items():
                self._learn(tokens, at, verb)

    def claims(self, text: str) -> list[Claim]:
        tokens, found = tokenize(text), []
        for at, token in enumerate(tokens):
            if lemma := self._lemma(token.form.lower()):
                roleset = self._commonest("roleset", lemma) or Label(f"{lemma}.01", 1.0)
                verb_class = self._commonest("class", lemma) or Label()
                arguments = tuple(self._arguments(tokens, at, lemma))
                found.append(Claim(_span(token), roleset, verb_class, arguments))
        return found

    def _learn(self, tokens: list[TextToken], at: int, verb: AnnotatedVerb) -> None:
        lemma = verb.lemma.partition("_")[0]
        self._counts["lemma", tokens[at].form.lower()][lemma] += 1
        if verb.roleset:
            self._counts["roleset", lemma][verb.roleset] += 1
        listing = classes.load().senses.get(verb.sense or "", ())
        self._counts["class", lemma].update([*listing, *propbank.load().links(verb.roleset)][:1])
        if verb.fillers is None:
            return
        layer = "propbank" if verb.roleset else "role"
        labels = {
            own[-1] - at: getattr(filler, layer)
            for filler in verb.fillers
            if (own := covered(tokens, filler.head or filler.spans[0]))
        }
        for offset in _NEAR:
            for key in (lemma, ""):
                self._counts[layer, key, offset][labels.get(offset) or NO_LABEL] += 1

    def _lemma(self, word: str) -> str | None:
        """An unseen word is a verb if it can be a form of one."""
        if seen := self._commonest("lemma", word):
            return seen.model
        return min(filter(propbank.load().of, wordnet.load().verb_lemmas(word)), default=None)

    def _arguments(self, tokens: list[TextToken], at: int, lemma: str) -> Iterator[Argument]:
        for offset in _NEAR:
            if 0 <= at + offset < len(tokens):
                label, role = (self._at(layer, lemma, offset) for layer in ("propbank", "role"))
                place = _span(tokens[at + offset])
                yield Argument("", head=place, span=place, propbank=label, role=role)

    def _at(self, layer: str, lemma: str, offset: int) -> Label:
        counts = self._counts.get((layer, lemma, offset)) or self._counts[layer, "", offset]
        shares = ((label, n / counts.total()) for label, n in counts.most_common() if label)
        label, share = next(shares, (NO_LABEL, 0.0))
        return Label(label, share) if share >= _LEAST_SHARE else Label()

    def _commonest(self, *key: str) -> Label | None:
        counts = self._counts.get(key)
        if not counts:
            return None
        [(label, count)] = counts.most_common(1)
        return Label(label, count / counts.total())


def _span(token: TextToken) -> Span:
    return token.start, token.end
