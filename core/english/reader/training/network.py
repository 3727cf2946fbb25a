"""The reader's network: the parser's kind of encoder, with heads for senses and for arguments."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from thetamap.core.english.reader.inventory import (
    CLASS,
    KINDS,
    NONE,
    ROLESET,
    SENSE,
    SUPPORT_FLOOR,
    TRAITS,
    ReaderInventory,
)
from thetamap.core.parsing.builtin.inventory import MAX_PIECES
from thetamap.core.parsing.training.network import (
    BUCKETS,
    NEVER,
    WIDTH,
    BiLSTM,
    TokenEncoder,
    distance_buckets,
)

KEY = 96
_GLANCES, _SMALL, _ARGUMENT = 3, 48, 192
_DROPOUT, _OWN_SHARE = 0.1, 0.5


class ReaderEncoder(TokenEncoder):
    def __init__(self, features: int, pieces: int, expanded: int) -> None:
        super().__init__(features, pieces, expanded)
        self.find = nn.Sequential(nn.Linear(WIDTH, _SMALL), nn.GELU(), nn.Linear(_SMALL, 1))

    @classmethod
    def sized_for(cls, weights: dict[str, Tensor]) -> "ReaderEncoder":
        sizes = ("features.weight", "pieces.weight", "layers.0.expand.bias")
        return cls(*(len(weights[name]) for name in sizes))

    def forward(self, pieces: Tensor, starts: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """For the root and each token: its vector, its word's own, and its log odds as a verb."""
        vectors = self.encode(pieces, starts, features)
        words = functional.layer_norm(self.pieces(pieces.gather(1, starts)), (WIDTH,))
        return vectors, words, self.find(vectors).squeeze(-1)


class _VerbHead(nn.Module):
    """Reads a batch's vectors for each of `verbs`, which are pairs of a sentence and a row."""

    def __init__(self) -> None:
        super().__init__()
        self.drop = nn.Dropout(_DROPOUT)
        self.register_buffer("buckets", distance_buckets(), persistent=False)

    def distances(self, vectors: Tensor, verbs: Tensor) -> Tensor:
        return self.buckets[torch.arange(vectors.shape[1]) - verbs[:, 1:] + MAX_PIECES]

    def own(self, rows: Tensor, verbs: Tensor) -> Tensor:
        """Each verb's own row, as a sequence of one."""
        return functional.embedding(verbs[:, :1] * rows.shape[1] + verbs[:, 1:], rows.flatten(0, 1))


class SenseHead(_VerbHead):
    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Linear(WIDTH, (_GLANCES + 1) * _SMALL)
        self.answer = nn.Linear(WIDTH, _SMALL)
        self.nearness = nn.Embedding(BUCKETS, _GLANCES + 1)
        self.nearness.weight.data.zero_()
        self.glance = nn.Linear(WIDTH, WIDTH // _GLANCES)
        self.hidden = nn.Linear(2 * WIDTH, WIDTH)
        self.queries = nn.Linear(WIDTH, (len(KINDS) + 1) * KEY)

    def forward(
        self, vectors: Tensor, words: Tensor, lengths: Tensor, verbs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For each verb: a query for each kind of option, and each token's score as a particle."""
        vectors, sentences = self.drop(vectors), verbs[:, 0]
        own = self.own(vectors, verbs)
        asking = self.ask(own).view(-1, _GLANCES + 1, _SMALL)
        scores = asking @ self.answer(vectors)[sentences].transpose(1, 2) * _SMALL**-0.5
        scores = scores + 4 * self.nearness(self.distances(vectors, verbs)).transpose(1, 2)
        places = torch.arange(vectors.shape[1])
        padding = (places >= lengths[sentences].unsqueeze(1)).float().unsqueeze(1) * NEVER
        # What the words mean out of context fades in an encoder that is trained on syntax.
        seen = (scores[:, 1:] + padding).softmax(-1) @ (vectors + words)[sentences]
        seen = self.glance(seen).view(-1, 1, WIDTH)
        hidden = functional.gelu(self.hidden(torch.cat([own, seen], -1))) + own
        queries = self.queries(self.drop(hidden)).view(-1, len(KINDS) + 1, KEY)
        return queries[:, :1] + queries[:, 1:], scores[:, 0] * (places > 0).float()


class ArgumentHead(_VerbHead):
    def __init__(self, inventory: ReaderInventory) -> None:
        super().__init__()
        self.token = nn.Linear(WIDTH, 2 * _ARGUMENT)
        self.verb = nn.Linear(WIDTH, 2 * _ARGUMENT)
        self.hints = nn.Embedding(len(inventory.hints), _SMALL, padding_idx=0)
        self.hints.weight.data *= 0.1
        self.hinted = nn.Linear(_SMALL, 3 * _ARGUMENT, bias=False)
        self.nearness = nn.Embedding(BUCKETS, _ARGUMENT)
        self.nearness.weight.data *= 0.5
        self.lower, self.upper = BiLSTM(_ARGUMENT, _ARGUMENT), BiLSTM(_ARGUMENT, _ARGUMENT)
        self.hidden = nn.Linear(_ARGUMENT, _ARGUMENT)
        self.sizes = [1 + 3 * len(inventory.labels), len(inventory.roles), 1]
        self.choose = nn.Linear(_ARGUMENT, sum(self.sizes))

    def forward(
        self, vectors: Tensor, lengths: Tensor, verbs: Tensor, hints: Tensor
    ) -> tuple[Tensor, ...]:
        """For each verb and token: scores of tags and of roles, and the log odds of a head."""
        vectors, sentences = self.drop(vectors), verbs[:, 0]
        early, late = self.hinted(self.hints(hints).sum(1, keepdim=True)).split(2 * _ARGUMENT, -1)
        gate, shift = (self.verb(self.own(vectors, verbs)) + early).split(_ARGUMENT, -1)
        plain, gated = self.token(vectors)[sentences].split(_ARGUMENT, -1)
        x = plain + gated * gate + shift + self.nearness(self.distances(vectors, verbs))
        lower = self.lower(x, lengths[sentences])
        upper = self.upper(0.5 * x + 2 * lower, lengths[sentences])
        hidden = functional.gelu(self.hidden(0.3 * x + 2 * lower + 3 * upper) + late)
        tags, roles, heads = self.choose(hidden).split(self.sizes, -1)
        return tags, roles, heads.squeeze(-1)


class Options(nn.Module):
    """An option's vector is the sum of its own part, its group's and its gloss's."""

    def __init__(self, glosses: Tensor, groups: Tensor) -> None:
        super().__init__()
        self.own = nn.Parameter(torch.zeros(len(groups), KEY))
        self.shared = nn.Embedding(int(groups.max()) + 1, KEY, padding_idx=0)
        self.shared.weight.data.zero_()
        self.project = nn.Linear(glosses.shape[1], KEY, bias=False)
        self.traits = nn.Parameter(torch.zeros(len(KINDS), TRAITS))
        self.traits.data[:, 0], self.traits.data[:CLASS, 3] = 0.8, -2.0
        # How far the rolesets and the senses speak for a class, and for none.
        self.support = nn.Parameter(torch.full((2, 2), 0.5))
        self.register_buffer("glosses", glosses, persistent=False)
        self.register_buffer("groups", groups, persistent=False)

    @classmethod
    def fixed(cls, vectors: Tensor, traits: Tensor, support: Tensor) -> "Options":
        """Those of an exported model, in which the three parts are one."""
        options = cls(torch.zeros(len(vectors), 1), torch.zeros(len(vectors)).long())
        options.own.data, options.traits.data = vectors / _OWN_SHARE, traits
        options.support.data = support
        return options

    def vectors(self, rows: Tensor) -> Tensor:
        learned = functional.embedding(rows, self.own) + self.shared(self.groups[rows])
        return _OWN_SHARE * learned + self.project(self.glosses[rows])

    def forward(self, queries: Tensor, particles: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """Each option's log probability among its kind. `ReaderModel` has this in NumPy."""
        kinds = batch["kinds"]
        rows, places = batch["rows"].unique(return_inverse=True)
        products = functional.embedding(places, self.vectors(rows)) @ queries.transpose(1, 2)
        scores = products.gather(2, kinds.clamp(min=0).unsqueeze(2)).squeeze(2)
        scores = scores + (batch["traits"] * self.traits[kinds]).sum(-1)
        scores = scores + particles.gather(1, batch["anchors"])
        result, support = torch.full_like(scores, NEVER), torch.zeros_like(scores)
        for kind in (ROLESET, SENSE):
            own = scores.masked_fill(kinds != kind, NEVER).log_softmax(-1)
            result = torch.where(kinds == kind, own, result)
            mass = (batch["support"] @ own.detach().exp().unsqueeze(2)).squeeze(2)
            weights = self.support[kind][(batch["rows"] == NONE[CLASS].row).long()]
            support = support + weights * (mass + SUPPORT_FLOOR).log()
        own = (scores + support).masked_fill(kinds != CLASS, NEVER).log_softmax(-1)
        return torch.where(kinds == CLASS, own, result)


class ReaderNetwork(nn.Module):
    def __init__(
        self, inventory: ReaderInventory, encoder: ReaderEncoder, options: Options
    ) -> None:
        super().__init__()
        self.encoder, self.options = encoder, options
        self.senses = SenseHead()
        self.arguments = ArgumentHead(inventory)
