"""English spelling: whether a word really is a form of a lemma, and what WordNet makes of it."""

import re
from difflib import SequenceMatcher
from functools import cache, lru_cache

from thetamap.core.archive import read_archive
from thetamap.core.files import resource
from thetamap.core.lexicon import wordnet
from thetamap.core.parsing.builtin.dictionary import regular_stems

_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouyswxh]")
"""One syllable that ends in one vowel and one consonant: "bar" gives "barring"."""
_NOT_FORMS = {
    *(("singing", "singe"), ("swinging", "swinge"), ("springing", "springe"), ("singed", "sing")),
    *(("swinged", "swing"), ("putted", "put"), ("seed", "see"), ("bed", "be"), ("bing", "be")),
}
"""The rules allow these, but each word belongs to another verb."""
_SUPPLETIVE = {
    *(("well", "good"), ("betteroff", "welloff"), ("elder", "old"), ("further", "far")),
    *(("cattle", "cow"), ("no", "number")),
}
_ALIKE = 0.6
_VERB_TAGS = {"vb": "", "vbd": "ed", "vbg": "ing", "vbz": "s", "vbn": "ed", "vbp": ""}


def letters(words: str) -> str:
    """Without what may or may not stand between the parts of a word."""
    return re.sub("[-+ ]", "", words)


def inflects(word: str, stem: str, rule: str) -> bool:
    """Whether English spells the stem with this ending as the word.

    >>> inflects("baring", "bare", "ing"), inflects("baring", "bar", "ing")
    (True, False)
    """
    if (word, stem) in _NOT_FORMS:
        return False
    if stem.endswith("s") and word.startswith(stem + "s"):
        return rule == "irregular"  # "Gassed" is listed, and "missed" is no form of *mis*.
    if rule in ("ies", "ied", "ier", "iest", "ily"):
        return stem.endswith("y")
    if rule == "ing" and stem.endswith(("ee", "ye")):
        return word == stem + rule
    if rule in ("ed", "ing") and word == stem + stem[-1] + rule:
        return not re.search("[aeiou]{2}.$", stem.replace("qu", "q"))
    if rule == "es":
        return stem.endswith(("s", "x", "z", "ch", "sh", "o", "i"))
    if rule in ("ed", "ing", "er", "est") and word == stem + rule:
        return not _DOUBLES.fullmatch(stem)
    return True


def is_variant(word: str, lemma: str) -> bool:
    """Whether the word can pass for the lemma, as another spelling or a short form of it.

    >>> [is_variant(*pair) for pair in (("grey", "gray"), ("col", "colonel"), ("screen", "scroll"))]
    [True, True, False]
    """
    if word in lemma or lemma in word or (word, lemma) in _SUPPLETIVE:
        return True
    rest = iter(lemma)
    shortens = word[0] == lemma[0] and all(letter in rest for letter in word)
    return shortens or SequenceMatcher(None, word, lemma).ratio() >= _ALIKE


def known_verbs(word: str) -> set[str]:
    """The verbs in WordNet that the word is a form of."""
    verbs, irregular = _wordnet_verbs()
    stems = {(stem, rule) for stem, rule, allowed in regular_stems(word) if "v" in allowed}
    stems |= {(word, "same"), (irregular.get(word, word), "irregular")}
    return {stem for stem, rule in stems if stem in verbs and inflects(word, stem, rule)}


@lru_cache(20_000)
def written_verb(word: str, lemma: str) -> str:
    """The lemma, unless the word is plainly another verb: the grammar misnames a few.

    >>> written_verb("screened", "scroll"), written_verb("went", "go")
    ('screen', 'go')
    """
    if word[:4] == lemma[:4] or lemma in wordnet.load().verb_lemmas(word):
        return lemma
    known = known_verbs(word)
    is_alike = any(is_variant(each, lemma) for each in known)
    return min(known) if known and not is_alike else lemma


def unlisted_verb(word: str, tag: str) -> str:
    """The lemma of a verb that the SEM-I lacks, from its form and Penn tag.

    >>> unlisted_verb("julienned", "vbd"), unlisted_verb("glorped", "vbd")
    ('julienne', 'glorp')
    """
    lemma, known = wordnet.load().verb_lemma(word, tag), known_verbs(word)
    return lemma if lemma in known else min(known, default=lemma)


def verb_tag(word: str, liked: str = "") -> str:
    """The Penn tag under which a verb that the SEM-I lacks gets its right lemma back.

    >>> verb_tag("forswore"), verb_tag("glorped", "vbn"), verb_tag("glorping", "vb")
    ('vbd', 'vbn', 'vbg')
    """
    tags = [liked, *_VERB_TAGS] if liked in _VERB_TAGS else list(_VERB_TAGS)
    known = known_verbs(word)
    for tag in tags:
        fits = word.endswith(_VERB_TAGS[tag]) or tag in ("vbd", "vbn")
        if fits and wordnet.load().verb_lemma(word, tag) in known:
            return tag
    inflected = (tag for tag in tags if _VERB_TAGS[tag] and word.endswith(_VERB_TAGS[tag]))
    return "vb" if word.endswith(("ss", "us")) else next(inflected, "vb")


@cache
def _wordnet_verbs() -> tuple[frozenset[str], dict[str, str]]:
    with read_archive(resource(wordnet.FILE), wordnet.KIND, wordnet.VERSION) as (data, _):
        irregular = data["irregular"]
        return frozenset((*data["verbs"].split(), *irregular.values())), irregular
