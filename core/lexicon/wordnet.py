"""WordNet 3.0's nouns and verb forms, from the compiled tables that ship with thetamap."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from thetamap.core.archive import read_archive
from thetamap.core.files import resource

KIND, VERSION, FILE = "WordNet table", 1, "wordnet.zip"
GLOSS_KIND, GLOSS_FILE = "WordNet gloss table", "wordnet-glosses.zip"

_PLURALS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))
_VERB_ENDINGS = {"vbz": ("s", "es"), "vbd": ("ed",), "vbn": ("ed",), "vbg": ("ing",)}


class WordNet:
    """Noun synsets are numbers, good for this table only."""

    def __init__(self) -> None:
        with read_archive(resource(FILE), KIND, VERSION) as (data, arrays):
            # Long strings load much faster than long lists.
            self._nouns = {noun: at for at, noun in enumerate(data["nouns"].split())}
            self._names: list[str] = data["names"].split()
            self._fields: list[str] = data["fields"]
            self._verbs = frozenset(data["verbs"].split())
            self._irregular: dict[str, str] = data["irregular"]
            self._arrays = arrays

    def senses(self, noun: str) -> list[int]:
        """The commonest first. The noun may be a plural."""
        for ending, singular in _PLURALS:
            at = self._nouns.get(noun.removesuffix(ending) + singular)
            if at is not None and noun.endswith(ending):
                start, end = self._arrays["sense_starts"][at : at + 2]
                senses: list[int] = self._arrays["senses"][start:end].tolist()
                return senses
        return []

    def knows(self, word: str) -> bool:
        """Whether it is a form of a noun or a verb."""
        return bool(self.senses(word)) or not self._verbs.isdisjoint(self.verb_lemmas(word))

    def path(self, synset: int) -> list[str]:
        """The names of the synsets from *entity* down to this one.

        >>> load().path(load().senses("manager")[0])[4]
        'living_thing'
        """
        names = []
        while synset >= 0:
            names.append(self._names[synset])
            synset = int(self._arrays["hypernyms"][synset])
        return names[::-1]

    def field(self, synset: int) -> str:
        """The lexicographers' broad class: person, artifact, food, time and so on."""
        return self._fields[int(self._arrays["fields"][synset])]

    def verb_lemma(self, form: str, tag: str) -> str:
        """The lemma of a verb form with a Penn tag, guessed by analogy if WordNet lacks it.

        >>> [load().verb_lemma(w, "vbd") for w in ("slew", "zorpified", "glimmed", "vorpized")]
        ['slay', 'zorpify', 'glim', 'vorpize']
        """
        if tag in _VERB_ENDINGS and form in self._irregular:
            return self._irregular[form]
        stems = list(_stems(form, _VERB_ENDINGS.get(tag, ()))) or [form]
        known = [stem for stem in stems if stem in self._verbs]
        return known[0] if known else max(stems, key=lambda stem: self._endings[stem[-3:]])

    def verb_lemmas(self, form: str) -> set[str]:
        """Every lemma that a word might be a form of, whether or not there is such a verb."""
        return {form, self._irregular.get(form, form), *_stems(form, ("s", "es", "ed", "ing"))}

    @cached_property
    def _endings(self) -> Counter[str]:
        return Counter(verb[-3:] for verb in self._verbs)


def _stems(form: str, endings: Iterable[str]) -> Iterator[str]:
    for ending in endings:
        stem = form.removesuffix(ending)
        if stem == form or len(stem) < 2:
            continue
        if stem.endswith("i") and ending != "ing":
            yield stem[:-1] + "y"
        if ending in ("ed", "ing"):
            if stem[-1] == stem[-2]:
                yield from (stem, stem[:-1])
                continue
            # After one vowel and one consonant, a stem without "e" would have doubled it.
            short = stem[-2] in "aeiou" and stem[-3:-2] not in tuple("aeiou")
            yield from (stem + "e", stem) if short else (stem, stem + "e")
        else:
            yield stem


class Glosses:
    """Relatedness by extended gloss overlap, one of the measures of Pedersen et al. (2004).

    It is the one that relates nouns to verbs as well as to nouns.
    """

    def __init__(self) -> None:
        with read_archive(resource(GLOSS_FILE), GLOSS_KIND, VERSION) as (data, arrays):
            self._verb_rows: dict[str, int] = data["verb_senses"]
            self._starts, self._words = arrays["starts"], arrays["words"]
            self._hypernyms = arrays["hypernyms"]

    def choose_sense(
        self, noun: str, others: Iterable[str], verb_senses: Iterable[str]
    ) -> int | None:
        """The noun's sense that is most related to the other nouns and to the verb's senses.

        Of equals, the commonest wins.
        """
        context = [[self._words_of(sense) for sense in load().senses(other)] for other in others]
        context.append([self._words_of(self._verb_rows.get(key, -1)) for key in verb_senses])

        def relatedness(sense: int) -> int:
            own = self._words_of(sense)
            return sum(max((len(own & words) for words in word), default=0) for word in context)

        return max(load().senses(noun), key=relatedness, default=None)

    @cache  # noqa: B019 (there is one instance, which lives as long as the process)
    def _words_of(self, row: int) -> frozenset[int]:
        rows = [each for each in (row, int(self._hypernyms[row])) if min(row, each) >= 0]
        return frozenset(
            word
            for at in rows
            for word in self._words[self._starts[at] : self._starts[at + 1]].tolist()
        )


@cache
def load() -> WordNet:
    return WordNet()


@cache
def glosses() -> Glosses:
    return Glosses()
