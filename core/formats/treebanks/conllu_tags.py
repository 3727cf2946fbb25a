"""Universal parts of speech and features, to and from EAGLES tags."""

import re
from functools import lru_cache

from thetamap.core.formats.treebanks.columns import pairs_of
from thetamap.core.formats.treebanks.tags import attributes_of, tag_of

_EAGLES = re.compile(r"[acdfinprsvwz][a-z0-9]{0,7}")
_PARTS = {
    "ADJ": ("a", "qualificative"),
    "ADP": ("s", "preposition"),
    "ADV": ("r", ""),
    "CCONJ": ("c", "coordinating"),
    "DET": ("d", ""),
    "INTJ": ("i", ""),
    "NOUN": ("n", "common"),
    "NUM": ("z", ""),
    "PRON": ("p", ""),
    "PROPN": ("n", "proper"),
    "PUNCT": ("f", ""),
    "SCONJ": ("c", "subordinating"),
    "VERB": ("v", "main"),
    "AUX": ("v", "main"),
    "PART": ("r", ""),
    "SYM": ("z", ""),
}
_AUXILIARIES = {
    "haber": "auxiliary",
    "haver": "auxiliary",
    "ser": "semiauxiliary",
    "ésser": "semiauxiliary",
}
_FEATURES = {
    "Gender=Masc": ("gen", "m"),
    "Gender=Fem": ("gen", "f"),
    "Number=Sing": ("num", "s"),
    "Number=Plur": ("num", "p"),
    "Person=1": ("person", "1"),
    "Person=2": ("person", "2"),
    "Person=3": ("person", "3"),
    "Mood=Ind": ("mood", "indicative"),
    "Mood=Sub": ("mood", "subjunctive"),
    "Mood=Imp": ("mood", "imperative"),
    "Mood=Cnd": ("tense", "conditional"),
    "VerbForm=Inf": ("mood", "infinitive"),
    "VerbForm=Ger": ("mood", "gerund"),
    "VerbForm=Part": ("mood", "pastparticiple"),
    "Tense=Pres": ("tense", "present"),
    "Tense=Imp": ("tense", "imperfect"),
    "Tense=Fut": ("tense", "future"),
    "Tense=Past": ("tense", "past"),
    "Case=Nom": ("case", "nominative"),
    "Case=Acc": ("case", "accusative"),
    "Case=Dat": ("case", "dative"),
    "PronType=Art": ("postype", "article"),
    "PronType=Dem": ("postype", "demonstrative"),
    "PronType=Ind": ("postype", "indefinite"),
    "PronType=Int": ("postype", "interrogative"),
    "PronType=Rel": ("postype", "relative"),
    "PronType=Prs": ("postype", "personal"),
    "Poss=Yes": ("postype", "possessive"),
    "Polarity=Neg": ("postype", "negative"),
}
_SYNONYMS = {
    "PronType=Int,Rel": "PronType=Rel",
    "PronType=Tot": "PronType=Ind",
    "PronType=Neg": "PronType=Ind",
}


@lru_cache(4096)
def eagles_tag(lemma: str, upos: str, xpos: str, features: str) -> str:
    """
    >>> eagles_tag("casa", "NOUN", "_", "Gender=Fem|Number=Sing")
    'ncfs000'
    """
    if _EAGLES.fullmatch(xpos) and xpos.upper() != upos:
        return xpos
    if pairs_of(features).get("AdvType") == "Tim" and upos != "ADV":
        return "w"
    letter, kind = _PARTS.get(upos, ("n", "common"))
    stated = {_SYNONYMS.get(feature, feature) for feature in features.split("|")}
    attributes = {"postype": _AUXILIARIES.get(lemma, kind) if letter == "v" else kind}
    attributes.update(pair for feature, pair in _FEATURES.items() if feature in stated)
    if attributes.get("mood") == "pastparticiple":
        attributes.update(posfunction="participle", tense="")
    if "Mood=Cnd" in stated:
        attributes["mood"] = "indicative"
    return tag_of(letter, attributes)


@lru_cache(4096)
def universal_tags(tag: str) -> tuple[str, str]:
    """
    >>> universal_tags("ncfs000")
    ('NOUN', 'Gender=Fem|Number=Sing')
    """
    attributes = dict(attributes_of(tag))
    if attributes.get("posfunction"):
        attributes["mood"] = "pastparticiple"
    fitting = [name for name, (letter, _) in _PARTS.items() if letter == tag[:1]]
    exact = (name for name in fitting if _PARTS[name][1] == attributes.get("postype"))
    features = [name for name, (key, value) in _FEATURES.items() if attributes.get(key) == value]
    if "Mood=Cnd" in features and "Mood=Ind" in features:
        features.remove("Mood=Ind")
    if any(name.startswith("Mood=") for name in features):
        features.append("VerbForm=Fin")
    return next(exact, fitting[0] if fitting else "NOUN"), "|".join(sorted(features)) or "_"
