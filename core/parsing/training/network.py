"""The network: a pretrained encoder that tags tokens, and a linker over the tags' nodes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from thetamap.core.parsing.builtin.dictionary import RULES
from thetamap.core.parsing.builtin.inventory import CHANNELS, LINKS, MAX_PIECES, Inventory

WIDTH, HEADS, LAYERS = 384, 12, 6
_HIDDEN, _KEY, _SMALL, _FEATURE = 256, 96, 64, 128
_STEPS = (1, 2, 3, 4, 5, 7, 10, 15, 22, 33)
BUCKETS = 2 * len(_STEPS) + 1
NEVER = -1e4
DISTANCE_FACTOR = 20
"""It lets the few weights for distance move faster than the pretrained ones."""
_PRETRAINED = {
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "mix_norm",
    "intermediate.dense": "expand",
    "output.dense": "contract",
    "output.LayerNorm": "norm",
}


def distance_buckets() -> Tensor:
    """For each signed distance, offset by `MAX_PIECES`, a bucket that is wider when far."""
    distances = torch.arange(-MAX_PIECES, MAX_PIECES + 1)
    size = torch.bucketize(distances.abs(), torch.tensor(_STEPS), right=True)
    return size * distances.sign() + len(_STEPS)


def select(rows: Tensor, positions: Tensor) -> Tensor:
    """``rows[b, positions[b, i]]`` for each b and i."""
    offsets = torch.arange(rows.shape[0]).unsqueeze(1) * rows.shape[1]
    return functional.embedding(positions + offsets, rows.flatten(0, 1))


class EncoderLayer(nn.Module):
    """A BERT layer, plus a bias for the distance between pieces."""

    def __init__(self, expanded: int) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, 1e-12)
        self.expand = nn.Linear(WIDTH, expanded)
        self.contract = nn.Linear(expanded, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.distance = nn.Parameter(torch.zeros(BUCKETS, HEADS))

    def forward(self, x: Tensor, buckets: Tensor, mask: Tensor) -> Tensor:
        parts = self.project(x).view(x.shape[0], -1, 3, HEADS, WIDTH // HEADS)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind(0)
        bias = (
            functional.embedding(buckets, self.distance * DISTANCE_FACTOR).permute(2, 0, 1) + mask
        )
        scores = query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + bias
        mixed = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        x = self.mix_norm(x + self.mix(mixed))
        return self.norm(x + self.contract(functional.gelu(self.expand(x))))


class BiLSTM(nn.Module):
    """Two directions that never see the padding, without the cost of packing."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.back = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        mirror = (lengths.unsqueeze(1) - 1 - torch.arange(x.shape[1])).clamp(min=0)
        return torch.cat([self.ahead(x)[0], select(self.back(select(x, mirror))[0], mirror)], -1)


class TokenEncoder(nn.Module):
    """Gives the root and each token a vector. The parser and the reader each build on one."""

    def __init__(self, features: int, pieces: int, expanded: int = 4 * WIDTH) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, WIDTH).requires_grad_(False)
        self.places = nn.Embedding(MAX_PIECES, WIDTH).requires_grad_(False)
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(EncoderLayer(expanded) for _ in range(LAYERS))
        self.features = nn.Embedding(features, _FEATURE, padding_idx=0)
        self.features.weight.data *= 0.1
        self.inject = nn.Linear(_FEATURE, WIDTH, bias=False)
        self.inject.weight.data *= 0.1
        self.context = BiLSTM(WIDTH, _HIDDEN)
        self.merge = nn.Linear(_HIDDEN + _FEATURE, WIDTH)
        self.merge_norm = nn.LayerNorm(WIDTH)
        self.register_buffer("buckets", distance_buckets(), persistent=False)

    def load_pretrained(self, weights: dict[str, Tensor]) -> None:
        state = {
            "pieces.weight": weights["embeddings.word_embeddings.weight"],
            "places.weight": weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0],
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for n in range(LAYERS):
                theirs = f"encoder.layer.{n}"
                state[f"layers.{n}.project.{kind}"] = torch.cat(
                    [
                        weights[f"{theirs}.attention.self.{p}.{kind}"]
                        for p in ("query", "key", "value")
                    ]
                )
                for old, new in _PRETRAINED.items():
                    state[f"layers.{n}.{new}.{kind}"] = weights[f"{theirs}.{old}.{kind}"]
        self.load_state_dict(state, strict=False)

    def transform(self, pieces: Tensor, added: Tensor | float = 0.0) -> Tensor:
        """The pretrained layers alone: a vector for each piece."""
        places = torch.arange(pieces.shape[1])
        x = self.norm(self.pieces(pieces) + self.places(places)) + added
        buckets = self.buckets[places - places.unsqueeze(1) + MAX_PIECES]
        mask = (pieces == 0).float()[:, None, None, :] * NEVER
        for layer in self.layers:
            x = layer(x, buckets, mask)
        return x

    def encode(self, pieces: Tensor, starts: Tensor, features: Tensor) -> Tensor:
        places = torch.arange(pieces.shape[1])
        known = self.features(features).sum(2)
        first = (starts.unsqueeze(1) == places.view(1, -1, 1)) & (places > 0).view(1, -1, 1)
        x = select(self.transform(pieces, self.inject(first.float() @ known)), starts)
        context = self.context(x, (starts > 0).sum(1) + 1)
        return self.merge_norm(x + self.merge(torch.cat([context, known], -1)))


class TaggerNetwork(TokenEncoder):
    def __init__(self, inventory: Inventory, pieces: int) -> None:
        super().__init__(len(inventory.features), pieces)
        self.hidden = nn.Linear(WIDTH, _HIDDEN)
        self.sizes = [len(inventory.lexical_tags), len(inventory.phrasal_tags), _SMALL]
        self.choose = nn.Linear(_HIDDEN, sum(self.sizes))
        rows = len(RULES) + len(inventory.senses) + len(inventory.predicates)
        self.candidates = nn.Embedding(rows, _SMALL)
        self.candidates.weight.data *= 0.05

    def forward(self, pieces: Tensor, starts: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """For the root and each token: its vector, both tags' scores, and a query for senses."""
        x = self.encode(pieces, starts, features)
        return x, *self.choose(functional.gelu(self.hidden(x))).split(self.sizes, -1)


class LinkerNetwork(nn.Module):
    """Reads a row for the root, for each node, and for each token that has no node."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self.symbols = nn.Embedding(len(inventory.symbols), WIDTH)
        self.senses = nn.Embedding(len(inventory.senses), WIDTH)
        self.symbols.weight.data *= 0.5
        self.senses.weight.data *= 0.2
        self.context = BiLSTM(WIDTH, WIDTH)
        self.hidden = nn.Linear(WIDTH, 3 * _HIDDEN)
        self.queries = nn.Linear(_HIDDEN, CHANNELS * (_KEY + BUCKETS))
        self.keys = nn.Linear(_HIDDEN, 3 * _KEY + _SMALL)
        self.sizes = [len(inventory.sorts), len(inventory.binders), _SMALL]
        self.choose = nn.Linear(_HIDDEN, sum(self.sizes))
        self.channels = nn.Embedding(LINKS, _SMALL)
        self.labels = nn.Linear(_SMALL, len(inventory.labels))
        self.register_buffer("buckets", distance_buckets(), persistent=False)

    def forward(
        self, vectors: Tensor, tokens: Tensor, symbols: Tensor, senses: Tensor
    ) -> tuple[Tensor, ...]:
        """Pointers as [sentence, channel, row, target]; sorts; binders; both ends of labels."""
        count, rows = tokens.shape
        real = (tokens > 0) | (torch.arange(rows) == 0)
        x = select(vectors, tokens) + self.symbols(symbols) + self.senses(senses)
        x = x + 2 * self.context(x, real.sum(1))
        asking, answering, own = functional.gelu(self.hidden(x)).split(_HIDDEN, -1)
        queries = self.queries(asking).view(count, rows, CHANNELS, -1).transpose(1, 2)
        queries, nearness = queries.split([_KEY, BUCKETS], -1)
        nodes, starts, ends, targets = self.keys(answering).split([_KEY] * 3 + [_SMALL], -1)
        keys = torch.stack([nodes] * LINKS + [starts, ends] * 2, 1)
        buckets = self.buckets[tokens.unsqueeze(1) - tokens.unsqueeze(2) + MAX_PIECES]
        pointers = queries @ keys.transpose(2, 3) * _KEY**-0.5
        pointers = pointers + nearness.gather(3, buckets.unsqueeze(1).expand(-1, CHANNELS, -1, -1))
        is_node = (symbols > 0) | (torch.arange(rows) == 0)
        opens_token = tokens > torch.cat([tokens[:, :1], tokens[:, :-1]], 1)
        allowed = torch.stack([is_node] * LINKS + [opens_token] * 4, 1).unsqueeze(2)
        sorts, binders, sources = self.choose(own).split(self.sizes, -1)
        return pointers + (~allowed).float() * NEVER, sorts, binders, sources, targets


class ParserNetwork(nn.Module):
    def __init__(self, inventory: Inventory, pieces: int) -> None:
        super().__init__()
        self.tagger = TaggerNetwork(inventory, pieces)
        self.linker = LinkerNetwork(inventory)
