"""The reader's inventory, from the lexicons and from what the corpora show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from thetamap.core.english.reader.inventory import (
    CLASS,
    NONE,
    ROLESET,
    SENSE,
    Lookup,
    ReaderInventory,
    SenseOption,
)
from thetamap.core.english.reader.training.examples import Example
from thetamap.core.lexicon import classes, propbank
from thetamap.core.lexicon.classes import name_of, top_of
from thetamap.core.lexicon.compile import sources
from thetamap.core.parsing.builtin import inventory as parsing
from thetamap.core.records import replace

_RAREST_LABEL, _RAREST_HINT = 20, 5


class CandidateRow(NamedTuple):
    """What an option's vector starts from."""

    glosses: tuple[str, ...]
    group: str
    """Rows of one group share a part of their vectors."""


def compile_inventory(
    examples: Sequence[Example], words: parsing.Inventory, wordnet: Any
) -> tuple[ReaderInventory, list[CandidateRow]]:
    """`words` is the parser's inventory, and `wordnet` is nltk's reader."""
    table = _Table()
    for name, roleset in propbank.load().rolesets.items():
        for alias in roleset.aliases if name not in propbank.AUXILIARIES else ():
            table.add_roleset(name, alias)
    for lemma in sorted(wordnet.all_lemma_names("v")):
        for key, sense in sources.verb_senses(wordnet, lemma).items():
            table.add_sense(key, lemma, sense.synset())
    forms = _add_from_corpora(table, examples)
    table.add_classes()
    table.add_light_verbs()
    table.count(examples, forms)
    labels = Counter(
        filler.propbank
        for each in examples
        for v in each.verbs.values()
        for filler in v.fillers or ()
    )
    rarest = min(_RAREST_LABEL, len(examples) // 1000)
    unused: dict[str, Any] = {
        name: type(getattr(words, name))() for name in words.__struct_fields__
    }
    used = {n: getattr(words, n) for n in ("features", "entries", "irregular", "tokenizer")}
    inventory = ReaderInventory(
        parsing.Inventory(**unused | used),
        table.entries(),
        forms,
        sorted(label for label, count in labels.items() if label and count > rarest),
        sorted({*classes.load().role_names, "Time"}),
        list(table.hints),
    )
    return inventory, table.rows


class _Table:
    def __init__(self) -> None:
        self.rows = [CandidateRow((), "") for _ in NONE]
        self.hints = {"": 0}
        self._numbers: dict[object, int] = {}
        self._options: dict[tuple[str, str], SenseOption] = {}
        self._glosses: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._linked: dict[str, list[str]] = defaultdict(list)

    def add_roleset(self, name: str, lemma: str) -> None:
        roleset = propbank.load().rolesets.get(name) or propbank.Roleset("", (), {}, {})
        parts = [roleset.definition, *(role.description for role in roleset.roles.values())]
        gloss = f"to {name.partition('.')[0].replace('_', ' ')}: {'; '.join(parts)}"
        hints = [*roleset.roles, *(f"{n} {role.function}" for n, role in roleset.roles.items())]
        hints += [f"{n}={role}" for roles in roleset.links.values() for n, role in roles.items()]
        hints += ["light verb"] * name.endswith(propbank.LIGHT)
        row = self._row(name, (gloss,), next(map(top_of, roleset.links), ""))
        self._add(SenseOption(ROLESET, name, lemma, row), list(roleset.links), gloss, hints)

    def add_sense(self, key: str, lemma: str, synset: Any) -> None:
        names = ", ".join(synset.lemma_names()[:4]).replace("_", " ")
        gloss = f"to {names}: {synset.definition()}"
        listing = classes.load().senses
        synonyms = [c for s in synset.lemmas() for c in listing.get(s.key().removesuffix("::"), ())]
        # VerbNet's lists are incomplete, so a synonym's class counts if this verb is in it too.
        own = {top_of(each) for each in classes.load().verbs.get(lemma, ())}
        linked = list(listing.get(key, ())) or [each for each in synonyms if top_of(each) in own]
        row = self._row(synset.name(), (gloss,), next(map(top_of, synonyms), synset.lexname()))
        self._add(SenseOption(SENSE, key, lemma, row), linked, gloss, [])

    def add_classes(self) -> None:
        """A verb's classes are those that list it, and those that its senses lead to."""
        table = classes.load()
        for lemma in sorted({*table.verbs, *self._linked}):
            found: dict[str, str] = {}
            for class_id in (*table.verbs.get(lemma, ()), *self._linked[lemma]):
                found.setdefault(top_of(class_id), class_id)
            for top, class_id in found.items():
                row = self._row((lemma, top), tuple(self._glosses[lemma, top]), top)
                hints = [top, *(f"has {role}" for role in table.roles[class_id])]
                self._add(SenseOption(CLASS, class_id, lemma, row), [], "", hints)

    def add_light_verbs(self) -> None:
        """A noun that goes with a light verb speaks for that roleset, as a particle would."""
        for verb, nouns in propbank.load().light_verbs.items():
            option = self._options[verb + propbank.LIGHT, verb]
            for lemma in (f"{verb}_{noun}{ending}" for noun in nouns for ending in ("", "s")):
                self._options[option.name, lemma] = replace(option, lemma=lemma)

    def count(self, examples: Sequence[Example], forms: dict[str, list[str]]) -> None:
        """WordNet's own counts and order of senses come from all of SemCor, so they are unused."""
        lookup = Lookup(self.entries(), forms)
        counts = Counter(
            (option.name, option.lemma)
            for example in examples
            for at, verb in example.verbs.items()
            for option in lookup.candidates(example.words, at).choices.options
            if option.name and option.name in (verb.roleset, verb.sense)
        )
        common = {name for (name, _), count in counts.items() if count >= _RAREST_HINT}
        for key, option in self._options.items():
            own = self._hints([option.name] * (option.kind == ROLESET and option.name in common))
            self._options[key] = replace(option, count=counts[key], hints=option.hints + own)

    def entries(self) -> dict[str, str]:
        by_stem = defaultdict(list)
        for option in self._options.values():
            by_stem[option.lemma.partition("_")[0]].append(option)
        return {stem: msgspec.json.encode(own).decode() for stem, own in sorted(by_stem.items())}

    def _add(self, option: SenseOption, linked: list[str], gloss: str, hints: list[str]) -> None:
        names = tuple(dict.fromkeys(map(name_of, linked)))
        option = replace(option, classes=names, hints=self._hints(hints))
        self._options[option.name, option.lemma] = option
        self._linked[option.lemma] += linked
        for class_id in linked:
            self._glosses[option.lemma, top_of(class_id)].append(gloss)

    def _row(self, key: object, glosses: tuple[str, ...], group: str) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.rows)
            self.rows.append(CandidateRow(glosses, group))
        return self._numbers[key]

    def _hints(self, names: list[str]) -> tuple[int, ...]:
        return tuple(self.hints.setdefault(name, len(self.hints)) for name in dict.fromkeys(names))


def _add_from_corpora(table: _Table, examples: Sequence[Example]) -> dict[str, list[str]]:
    """Add the rolesets that the frames do not give a verb, and return the unusual spellings."""

    def missed(lookup: Lookup) -> Iterator[tuple[str, str, str]]:
        for example in examples:
            for at, verb in example.verbs.items():
                options = lookup.candidates(example.words, at).choices.options
                if verb.roleset and all(option.name != verb.roleset for option in options):
                    yield example.words[at], verb.lemma.partition("_")[0], verb.roleset

    forms: dict[str, list[str]] = {}
    entries = table.entries()
    lookup = Lookup(entries, {})
    for word, stem, _ in sorted(set(missed(lookup))):
        if stem in entries and stem not in {*lookup.stems(word), *forms.get(word, ())}:
            forms.setdefault(word, []).append(stem)
    lacking = Counter((stem, roleset) for _, stem, roleset in missed(Lookup(entries, forms)))
    for (stem, roleset), count in sorted(lacking.items()):
        if count > 1:
            table.add_roleset(roleset, stem)
    return forms
