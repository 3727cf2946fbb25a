"""Verbs outside the news: examples to learn from, and VerbNet's own to be tested on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from thetamap.core import formats
from thetamap.core.english.models.default.cues import memberships
from thetamap.core.english.models.default.fitting import EverydayExample
from thetamap.core.english.slots.extract import extract
from thetamap.core.english.slots.usage import Usage, describe
from thetamap.core.english.training.corpus import parsed
from thetamap.core.files import numbered_lines, resource
from thetamap.core.graph import read_mrs
from thetamap.core.lexicon import verbnet, wordnet
from thetamap.core.lexicon.compile import sources
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Proposition, Sentence

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_OWN_SENTENCES = "everyday-english.txt"
_SYNONYM_WEIGHT = 0.5
_PER_GENRE = 600


def own_examples(progress: Progress = silent) -> list[EverydayExample]:
    """The model-labelled sentences that ship with thetamap. Each stands under a top-level class,
    and its first verb that is a member counts, by how common that sense is in WordNet."""
    lexicon, listed = verbnet.load(), []
    for _, line in numbered_lines(resource(_OWN_SENTENCES)):
        if line.startswith("["):
            top = lexicon.resolve(line.strip("[]"))
        elif line and not line.startswith("#"):
            listed.append((top, line))
    examples = []
    for (top, _), usages in zip(listed, _usages([t for _, t in listed], progress), strict=True):
        for usage in usages:
            members = memberships(usage.lemma, usage.sense)
            if classes := frozenset(c for c in members if lexicon.top_class(c) == top):
                uses = sum(members[each][0].frequency for each in classes)
                examples.append(EverydayExample(usage, classes, (1 + uses) ** 0.25))
                break
    return examples


def wordnet_examples(source: Path, progress: Progress = silent) -> list[EverydayExample]:
    """WordNet's example sentences, with the classes that VerbNet ties each sense to.

    A sentence also stands for the other verbs of its synset, with less weight.
    """
    reader = sources.open_wordnet(source)
    senses = defaultdict(list)
    for lemma, own in verbnet.load().verbs.items():
        for key, sense in sources.verb_senses(reader, lemma).items():
            if classes := frozenset(c for c, each in own.items() if key in each.senses):
                senses[sense.synset()].append((lemma.partition("_")[0], classes, sense.count()))
    texts = [(synset, text) for synset in senses for text in synset.examples()]
    examples = []
    for (synset, _), usages in zip(texts, _usages([t for _, t in texts], progress), strict=True):
        verbs = {name.lower().partition("_")[0] for name in synset.lemma_names()}
        for usage in [each for each in usages if each.lemma in verbs][:1]:
            for lemma, classes, count in senses[synset]:
                weight = ((1 + count) / len(synset.examples())) ** 0.5
                if lemma == usage.lemma:
                    examples.append(EverydayExample(usage, classes, weight))
                else:
                    name = usage.name.replace(usage.lemma, lemma, 1)
                    synonym = replace(usage, lemma=lemma, name=name)
                    examples.append(EverydayExample(synonym, classes, weight * _SYNONYM_WEIGHT))
    return examples


def other_genres(corpora: Sequence[Path], progress: Progress = silent) -> list[Usage]:
    """The verbs of the first sentences of each corpus. The examples are all short, so without
    these the model would take any long sentence for news."""
    sentences = (each for path in corpora for each in islice(formats.read([path]), _PER_GENRE))
    return [usage for each in parsed(sentences, progress) for usage in _verbs(each)]


def verbnet_examples(source: Path) -> list[Sentence]:
    """VerbNet's example sentences in which just one word is a member of the top-level class,
    once each, as plain text with that word annotated. They are a test only."""
    lexicon = verbnet.load()
    members: dict[str, set[str]] = defaultdict(set)
    for each in lexicon.classes.values():
        members[lexicon.top_class(each.id)].update(each.members)
    sentences: dict[str, Sentence] = {}
    for element, _ in sources.verbnet_classes(source):
        top = lexicon.top_class(element.attrib["ID"])
        for example in element.findall("FRAMES/FRAME/EXAMPLES/EXAMPLE"):
            text = " ".join((example.text or "").split())
            found = [
                Proposition(min(lemmas), word.span(), verb_class=top)
                for word in _WORD.finditer(text)
                if (lemmas := members[top] & wordnet.load().verb_lemmas(word[0].lower()))
            ]
            if len(found) == 1 and text not in sentences:
                sentences[text] = Sentence(str(len(sentences) + 1), text, annotation=tuple(found))
    return list(sentences.values())


def _usages(texts: Sequence[str], progress: Progress) -> Iterator[list[Usage]]:
    return map(_verbs, parsed((Sentence("", text) for text in texts), progress))


def _verbs(sentence: Sentence) -> list[Usage]:
    """None in a sentence that VerbNet has too, as a few of WordNet's are."""
    mrs = sentence.parses[0].mrs if sentence.parses else None
    if not mrs or verbnet.load().is_example(sentence.text):
        return []
    return describe(extract(read_mrs(mrs), sentence.text))
