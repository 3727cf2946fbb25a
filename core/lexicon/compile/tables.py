"""Builds the lexicon tables in ``resources/`` from the public sources."""

import re
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from thetamap.core.archive import write_archive
from thetamap.core.errors import InputError
from thetamap.core.graph import split_predicate
from thetamap.core.lexicon import semi, verbnet, wordnet
from thetamap.core.lexicon.compile import sources
from thetamap.core.lexicon.compile.sense_tables import compile_senses
from thetamap.core.lexicon.compile.verbnet_table import compile_verbnet
from thetamap.core.progress import Progress, silent

_STOP_WORDS = 60
"""The commonest words of the glosses relate everything to everything."""


def compile_lexicons(
    output: Path,
    *,
    verbnet_source: Path,
    later_verbnet: Path,
    semlink: Path,
    later_semlink: Path,
    frames: Path,
    wordnet_source: Path,
    semi_source: Path,
    progress: Progress = silent,
) -> None:
    """Write every table into the folder `output`. Equal sources give equal bytes."""
    output.mkdir(parents=True, exist_ok=True)
    progress("Compiling lexicons", 0, 3)
    _compile_semi(semi_source, output / semi.FILE)
    progress("Compiling lexicons", 1, 3)
    reader = sources.open_wordnet(wordnet_source)
    compile_verbnet(verbnet_source, later_verbnet, semlink, reader, output / verbnet.FILE)
    compile_senses(later_verbnet, frames, later_semlink, output)
    progress("Compiling lexicons", 2, 3)
    _compile_wordnet(reader, output)


def _compile_semi(source: Path, output: Path) -> None:
    import delphin.semi

    top = source / "erg.smi" if source.is_dir() else source
    if not top.is_file():
        raise InputError("no such file", top)
    with warnings.catch_warnings(action="ignore"):  # About properties, which are not used.
        interface = delphin.semi.load(top)
    verbs = defaultdict(list)
    supertypes = {}
    for predicate in sorted(interface.predicates):
        lemma, part_of_speech, _ = split_predicate(predicate)
        if part_of_speech == "v":
            for synopsis in interface.predicates[predicate]:
                roles = (("[ {} {} ]" if r.optional else "{} {}").format(*r) for r in synopsis)
                verbs[lemma].append(f"{predicate} : {', '.join(roles)}")
        elif part_of_speech == "p":
            above = predicate
            while above.startswith("_"):
                above = min(interface.predicates.parents(above))
            if above != "*top*":
                supertypes[predicate] = above
    write_archive(output, semi.KIND, semi.VERSION, {"verbs": verbs, "supertypes": supertypes}, {})


def _compile_wordnet(reader: Any, folder: Path) -> None:
    nouns = list(reader.all_synsets("n"))
    synsets = nouns + list(reader.all_synsets("v"))
    row = {synset: at for at, synset in enumerate(synsets)}
    hypernyms = np.array([row.get(_hypernym(synset), -1) for synset in synsets], np.int32)
    fields = sorted({synset.lexname() for synset in nouns})
    # An MRS has a predicate per word, so it never asks for WordNet's multiwords.
    words = sorted(word for word in reader.all_lemma_names("n") if "_" not in word)
    senses = [[row[lemma.synset()] for lemma in reader.lemmas(word, "n")] for word in words]
    verbs = sorted(reader.all_lemma_names("v"))
    data = {
        "nouns": " ".join(words),
        "names": " ".join(synset.name().rsplit(".", 2)[0] for synset in nouns),
        "fields": [field.removeprefix("noun.").lower() for field in fields],
        "verbs": " ".join(verbs),
        "irregular": {form: lemmas[0] for form, lemmas in reader._exception_map["v"].items()},
    }
    arrays = {
        "hypernyms": hypernyms[: len(nouns)],
        "fields": np.array([fields.index(synset.lexname()) for synset in nouns], np.uint8),
        "sense_starts": _starts(senses),
        "senses": np.array([sense for word in senses for sense in word], np.int32),
    }
    write_archive(folder / wordnet.FILE, wordnet.KIND, wordnet.VERSION, data, arrays)

    bags = _gloss_words(synsets)
    verb_rows = {
        key: row[sense.synset()]
        for verb in verbs
        for key, sense in sources.verb_senses(reader, verb).items()
    }
    arrays = {
        "hypernyms": hypernyms,
        "starts": _starts(bags),
        "words": np.array([word for bag in bags for word in bag], np.uint16),
    }
    path = folder / wordnet.GLOSS_FILE
    write_archive(path, wordnet.GLOSS_KIND, wordnet.VERSION, {"verb_senses": verb_rows}, arrays)


def _hypernym(synset: Any) -> Any:
    """Of several, the one furthest from the root: a person is an organism before a cause."""
    above = synset.hypernyms() + synset.instance_hypernyms()
    return max(sorted(above), key=lambda each: each.max_depth(), default=None)


def _gloss_words(synsets: list[Any]) -> list[list[int]]:
    """Each synset's names and definition as numbers. The words themselves are not kept."""
    texts = (" ".join([*synset.lemma_names(), synset.definition()]) for synset in synsets)
    bags = [sorted(set(re.findall("[a-z]{3,}", text.lower()))) for text in texts]
    counts = Counter(word for bag in bags for word in bag).most_common()[_STOP_WORDS:]
    number = {word: at for at, (word, count) in enumerate(counts[: 2**16]) if count > 1}
    return [sorted(number[word] for word in bag if word in number) for bag in bags]


def _starts(lists: list[list[int]]) -> Any:
    return np.cumsum([0, *map(len, lists)], dtype=np.int32)
