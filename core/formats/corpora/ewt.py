"""The English Web Treebank: PropBank's masked skeletons, with Universal Dependencies' words."""

import re
from collections.abc import Iterator
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import members
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedText, AnnotatedVerb
from thetamap.core.formats.propbank.release import annotated_spans
from thetamap.core.records import Span

_AUXILIARIES = ("be.03", "have.01", "do.01")
_TAG, _ROLESET, _FIRST_PROPOSITION = 4, 7, 8
_FORM, _LEMMA, _HEAD, _RELATION = 1, 2, 6, 7
_Rows = list[list[str]]


def read(skeletons: Path, words: Path, part: str) -> Iterator[AnnotatedText]:
    """The sentences of `part`, such as "train" or "dev", less the few whose tokens do not fit."""
    files = dict(members(skeletons, ".gold_skel", f"ewt.{part}.txt"))
    trees = dict(members(words, ".conllu"))
    if f"ewt.{part}.txt" not in files:
        raise InputError(f"there is no ewt.{part}.txt here", skeletons)
    for listed in files[f"ewt.{part}.txt"].decode("utf-8-sig").split():
        name = listed.rpartition("/")[2].removesuffix(".conllu") + ".conllu"
        if name not in trees:
            raise InputError(f"there is no {name} here", words)
        skeleton = name.removesuffix(".conllu") + ".gold_skel"
        try:
            blocks = zip(_blocks(files.get(skeleton, b"")), _blocks(trees[name]), strict=False)
            yield from filter(None, (_sentence(masked, tree) for masked, tree in blocks))
        except (InputError, IndexError, ValueError):
            raise InputError(f"{skeleton} or {name} is damaged", skeletons) from None


def _blocks(content: bytes) -> list[list[str]]:
    blocks = re.split(r"\n\s*\n", content.decode("utf-8-sig").strip())
    return [block.replace("\r", "").split("\n") for block in blocks if block]


def _sentence(masked: list[str], tree: list[str]) -> AnnotatedText | None:
    rows = [line.split() for line in masked]
    text = next((line[9:] for line in tree if line.startswith("# text = ")), "")
    words = [line.split("\t") for line in tree if line.partition("\t")[0].isdigit()]
    places, end = [], 0
    for word in words:
        start = text.find(word[_FORM], end)
        if start < 0:
            return None
        end = start + len(word[_FORM])
        places.append((start, end))
    if len(rows) != len(words):
        return None
    verbs = []
    predicates = [at for at, row in enumerate(rows) if row[_ROLESET] != "-"]
    for column, at in enumerate(predicates, _FIRST_PROPOSITION):
        roleset = rows[at][_ROLESET]
        if rows[at][_TAG].startswith("VB") and roleset not in _AUXILIARIES:
            fillers = tuple(
                AnnotatedFiller(each.spans, each.propbank, head=_head(each.spans, words, places))
                for each in annotated_spans([row[column] for row in rows], places, {})
            )
            verbs.append(
                AnnotatedVerb(words[at][_LEMMA].lower(), places[at], roleset, fillers=fillers)
            )
    skipped = (
        place
        for row, word, place in zip(rows, words, places, strict=True)
        if row[_TAG].startswith("VB") and row[_ROLESET] == "-" and word[_RELATION][:3] != "aux"
    )
    return AnnotatedText(text, tuple(verbs), tuple(skipped))


def _head(spans: tuple[Span, ...], words: _Rows, places: list[Span]) -> Span | None:
    """The word of the phrase that is highest in the dependency tree."""

    def depth(at: int) -> int:
        steps = 0
        while words[at][_HEAD] != "0" and steps < len(words):
            at, steps = int(words[at][_HEAD]) - 1, steps + 1
        return steps

    inside = [
        at
        for at, (start, _) in enumerate(places)
        if words[at][_RELATION] != "punct" and any(a <= start < b for a, b in spans)
    ]
    return places[min(inside, key=depth)] if inside else None
