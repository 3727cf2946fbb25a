"""Examples as arrays of inputs and targets, in batches that need little padding."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from thetamap.core.parsing.builtin import inventory as channel
from thetamap.core.parsing.builtin.inventory import Encoder, Inventory, numbered, padded
from thetamap.core.parsing.training.anchoring import AnchoredParse

IGNORED = -100
BatchArrays = dict[str, NDArray[np.int64]]
_PIECES = 440
_INPUTS = {"pieces", "starts", "features", "candidates", "tokens", "symbols", "senses"}


class Batcher:
    def __init__(self, inventory: Inventory) -> None:
        self._encoder = Encoder(inventory)
        self._lexical = numbered(inventory.lexical_tags)
        self._phrasal = numbered(inventory.phrasal_tags)
        self._sorts = numbered(inventory.sorts)
        self._binders = numbered(inventory.binders)
        self._labels = numbered(inventory.labels)

    def plan(
        self, examples: Sequence[AnchoredParse], halved: Sequence[bool]
    ) -> Iterator[list[int]]:
        """Batches without end. A halved example comes in every second pass only."""
        lengths = [len(self._encoder.pieces(example.tokens)[0]) for example in examples]
        chance = random.Random(0)
        while True:
            for parity in (0, 1):
                chosen = [i for i, half in enumerate(halved) if not half or i % 2 == parity]
                chance.shuffle(chosen)
                batches: list[list[int]] = [[]]
                for i in sorted(chosen, key=lengths.__getitem__):
                    if len(batches[-1]) * lengths[i] >= _PIECES:
                        batches.append([])
                    batches[-1].append(i)
                chance.shuffle(batches)
                yield from batches

    def batch(
        self, examples: Sequence[AnchoredParse], chance: random.Random | None = None
    ) -> BatchArrays:
        """With `chance`, some sentences are made to look as if typed in a hurry."""
        rows = [self._arrays(_as_typed(e, chance) if chance else e) for e in examples]
        return {
            name: padded([row[name] for row in rows], 0 if name in _INPUTS else IGNORED)
            for name in rows[0]
        }

    def _arrays(self, example: AnchoredParse) -> BatchArrays:
        encoder, nodes = self._encoder, example.analysis.nodes
        encoded = encoder.encode(example.tokens)
        size = len(example.tokens)
        on_token: list[list[int]] = [[] for _ in range(size)]
        for position, node in enumerate(nodes):
            on_token[node.token].append(position)
        rows: list[int] = []
        tokens, first_rows = [0], []
        for token, own in enumerate(on_token, 1):
            first_rows.append(len(tokens))
            rows += range(len(tokens), len(tokens) + len(own))
            tokens += [token] * max(1, len(own))

        symbols, senses = np.zeros((2, len(tokens)), np.int64)
        sorts, binders = np.full((2, len(tokens)), IGNORED)
        pointers = np.full((channel.CHANNELS, len(tokens)), IGNORED)
        labels = np.full((channel.LINKS, len(tokens)), IGNORED)
        pointers[channel.TOP, 0] = rows[example.analysis.top]
        pointers[channel.INDEX, 0] = rows[example.analysis.index]
        candidates = [np.zeros((1, 3), np.int64)] * (size + 1)
        choices = np.full(size + 1, IGNORED)
        for row, node, symbol in zip(rows, nodes, example.symbols, strict=True):
            symbols[row] = encoder.symbols.get(symbol, 1)
            sorts[row] = self._sorts.get(node.sort, IGNORED)
            binders[row] = self._binders.get(node.binder, IGNORED)
            pointers[: channel.LINKS, row] = 0
            for link, (target, label) in node.links.items():
                pointers[link, row] = rows[target]
                labels[link, row] = self._labels.get(label, IGNORED)
            ends = (*node.stretch, *(node.binder_stretch if node.binder else ()))
            for pointer, token in enumerate(ends, channel.START):
                pointers[pointer, row] = first_rows[min(token, size - 1)]
            rivals = [c for c in encoded.candidates[node.token] if symbol == "*" + c.part_of_speech]
            for choice, candidate in enumerate(rivals):
                if candidate.predicate == node.predicate:
                    senses[row] = encoder.senses.get(candidate.sense, 0)
                    choices[node.token + 1] = choice
                    candidates[node.token + 1] = np.array([encoder.describe(c) for c in rivals])
        return {
            "pieces": encoded.pieces,
            "starts": encoded.starts,
            "features": encoded.features,
            "lexical": _numbers(self._lexical, example.tags(False)),
            "phrasal": _numbers(self._phrasal, example.tags(True)),
            "candidates": padded(candidates),
            "choices": choices,
            "tokens": np.array(tokens),
            "symbols": symbols,
            "senses": senses,
            "sorts": sorts,
            "binders": binders,
            "pointers": pointers,
            "labels": labels,
        }


def _numbers(known: dict[str, int], tags: list[str]) -> NDArray[np.int64]:
    return np.array([IGNORED, *(known.get(tag, IGNORED) for tag in tags)])


def _as_typed(example: AnchoredParse, chance: random.Random) -> AnchoredParse:
    tokens = example.tokens
    rate = 0.2 if len(tokens) < 14 else 0.04
    lower = chance.random() < rate
    if lower:
        tokens = [token._replace(form=token.form.lower()) for token in tokens]
    elif chance.random() < rate / 4:
        tokens = [tokens[0]._replace(form=tokens[0].form.lower()), *tokens[1:]]
    spare = tokens[-1].form in ".?!" and example.analysis.nodes[-1].token < len(tokens) - 1
    if spare and chance.random() < (0.6 if lower else rate / 2):
        tokens = tokens[:-1]
    return example._replace(tokens=tokens)
