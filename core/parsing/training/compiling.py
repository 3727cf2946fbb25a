"""Compiling the inventory from the training examples, the SEM-I and WordNet's irregular forms."""

import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from thetamap.core.errors import InputError
from thetamap.core.files import open_text
from thetamap.core.graph import split_predicate
from thetamap.core.parsing.builtin.dictionary import Dictionary, key_of, particles
from thetamap.core.parsing.builtin.inventory import Inventory, look_up
from thetamap.core.parsing.training.anchoring import AnchoredParse
from thetamap.core.tokens import spell

_SYNOPSIS = re.compile(r"\s*(\S+) : (ARG0 .*)\.")
_ROLE = re.compile(r"(\[ )?(ARG[1-4]?) (\w)")


def read_roles(semi: Path) -> dict[str, str]:
    """Each predicate's roles over all its synopses: their types, and "?" if optional."""
    synopses = defaultdict(list)
    for name in ("erg.smi", "hierarchy.smi", "abstract.smi", "surface.smi"):
        with open_text(semi / name) as lines:
            for match in filter(None, map(_SYNOPSIS.match, lines)):
                found = _ROLE.findall(match[2])
                synopses[match[1].lower()].append({r: (kind, bool(o)) for o, r, kind in found})
    roles = {}
    for predicate, frames in synopses.items():
        written = []
        for role in sorted({role for frame in frames for role in frame}):
            kinds = "".join(sorted({frame[role][0] for frame in frames if role in frame}))
            optional = any(role not in frame or frame[role][1] for frame in frames)
            written.append(f"{role}:{kinds}{'?' * optional}")
        roles[predicate] = " ".join(written)
    return roles


def read_irregular(wordnet: Path) -> dict[str, list[str]]:
    """From WordNet's zip file or its folder: "went" gives "go/v"."""
    forms: dict[str, list[str]] = defaultdict(list)
    try:
        folder = wordnet if wordnet.is_dir() else zipfile.Path(wordnet, "wordnet/")
        for name in ("verb", "noun", "adj"):
            for line in (folder / f"{name}.exc").read_text(encoding="utf-8").splitlines():
                form, *lemmas = line.split()
                forms[form] += [f"{lemma}/{name[0]}" for lemma in lemmas if lemma != form]
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read WordNet: {error}", wordnet) from None
    return forms


def compile_inventory(
    examples: Sequence[AnchoredParse],
    roles: dict[str, str],
    irregular: dict[str, list[str]],
    tokenizer: str,
) -> Inventory:
    pairs = [pair for e in examples for pair in zip(e.analysis.nodes, e.symbols, strict=True)]
    counts = Counter(node.predicate for node, symbol in pairs if symbol[0] == "*")
    dictionary = _dictionary(examples, [*roles, *counts], irregular)
    features = Counter(
        name for e in examples[::2] for names in look_up(dictionary, e.tokens)[1] for name in names
    )
    senses = ("_".join(split_predicate(predicate)[1:]) for predicate in counts.elements())
    return Inventory(
        lexical_tags=_common((tag for e in examples for tag in e.tags(False)), 3),
        phrasal_tags=_common((tag for e in examples for tag in e.tags(True)), 3),
        symbols=_common((symbol for _, symbol in pairs), 3),
        senses=_common(senses, 3),
        predicates=_common(counts.elements(), 12),
        sorts=_common((node.sort for node, _ in pairs), 8),
        binders=_common((node.binder for node, _ in pairs), 3),
        labels=_common((label for node, _ in pairs for _, label in node.links.values()), 3),
        features=["", *(n for n, c in features.items() if c >= (30 if " " in n else 8))],
        entries=dictionary.entries,
        irregular=dictionary.irregular,
        counts=dict(counts),
        constants=_constants(examples),
        roles=roles,
        bare=bare_shares(examples),
        tokenizer=json.dumps(json.loads(tokenizer) | {"padding": None, "truncation": None}),
    )


def _common(names: Iterable[str], least: int) -> list[str]:
    return ["", *(name for name, n in Counter(names).most_common() if name and n >= least)]


def _dictionary(
    examples: Sequence[AnchoredParse], predicates: Iterable[str], irregular: dict[str, list[str]]
) -> Dictionary:
    entries: dict[str, str] = {}

    def enter(key: str, predicate: str) -> None:
        entries[key] = f"{entries.get(key, '')} {predicate}".lstrip()

    for predicate in dict.fromkeys(predicates):
        lemma, part_of_speech, _ = split_predicate(predicate)
        if part_of_speech and not lemma.endswith("-"):
            enter(key_of(lemma), predicate)
    known = {
        form: " ".join(kept)
        for form, stems in irregular.items()
        if (kept := [stem for stem in stems if stem.partition("/")[0] in entries])
    }
    # The treebank teaches what no rule gives: "%" is _percent_n_1, and "isn't" is _be_v_id.
    regular = Dictionary(dict(entries), known)
    frequencies = Counter(token.form.lower() for example in examples for token in example.tokens)
    missed: Counter[tuple[str, str]] = Counter()
    for example in examples:
        words = [token.form.lower() for token in example.tokens]
        for node, symbol in zip(example.analysis.nodes, example.symbols, strict=True):
            if symbol[0] == "*" and all(
                found.predicate != node.predicate for found in regular.candidates(words, node.token)
            ):
                own = words[node.token : node.stretch[1] + 1]
                while len(own) > 1 and not own[-1][-1].isalnum():
                    own.pop()
                missed[key_of(" ".join(own)), node.predicate] += 1
    for (key, predicate), count in missed.items():
        if key.count(" ") < 4 and count * 2000 > frequencies[key]:
            enter(key, predicate)
    return Dictionary(entries, known)


def bare_shares(examples: Sequence[AnchoredParse]) -> dict[str, float]:
    """`_give_v_up` needs its "up", while `_say_v_to` mostly goes without "to"."""
    uses: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        words = {token.form.lower() for token in example.tokens}
        for node in example.analysis.nodes:
            sense = "_".join(split_predicate(node.predicate)[1:])
            if named := particles(sense):
                uses[sense][node.predicate].append(words.isdisjoint(named))
    shares = {}
    for sense, verbs in uses.items():
        usual = (sum(map(fmean, verbs.values())) + 0.02) / (len(verbs) + 0.1)
        own = {verb: (sum(bare) + usual) / (len(bare) + 1) for verb, bare in verbs.items()}
        shares[sense] = round(usual, 5)
        shares |= {verb: round(share, 5) for verb, share in own.items()}
    return shares


def _constants(examples: Sequence[AnchoredParse]) -> dict[str, dict[str, str]]:
    seen: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for example in examples:
        for node in example.analysis.nodes:
            if node.constant is not None:
                words = spell(example.tokens[node.stretch[0] : node.stretch[1] + 1])
                # Markup is skipped, so it can be no part of a constant.
                plain = node.constant == words or not set("⌊⌋<").isdisjoint(node.constant)
                seen[node.predicate][words.lower()]["" if plain else node.constant] += 1
    return {
        predicate: {words: best for words, c in table.items() if (best := c.most_common(1)[0][0])}
        for predicate, table in seen.items()
    }
