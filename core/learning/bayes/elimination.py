"""Exact inference for many rows of evidence at once, by bucket-tree elimination.

Variables are numbers. Every array has a first axis for the rows, then an axis for each variable
of its scope in increasing order, so that products are plain broadcasting.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import Floats

UNOBSERVED = -1
Family = tuple[int, ...]
"""A variable's parents, then the variable."""
_TINY = 1e-300


class _Bucket(NamedTuple):
    variable: int
    scope: tuple[int, ...]
    inputs: tuple[int, ...]
    """Factors: one for each family, then the message of each bucket."""
    parent: int | None


class _Plan(NamedTuple):
    scopes: tuple[tuple[int, ...], ...]
    """Of each factor."""
    buckets: tuple[_Bucket, ...]


class Posteriors(NamedTuple):
    """The posteriors of one batch. Impossible evidence never gives NaN."""

    evidence: NDArray[np.intp]
    sizes: Sequence[int]
    plan: _Plan
    joints: list[Floats]
    """Of each bucket's scope."""
    factors: list[Floats]

    @property
    def possible(self) -> NDArray[np.bool_]:
        """Whether each row's evidence can occur at all."""
        possible = np.ones(len(self.evidence), np.bool_)
        for factor, scope in zip(self.factors, self.plan.scopes, strict=True):
            if not scope:
                possible &= factor > 0
        return possible

    def marginal(self, variable: int) -> Floats:
        for bucket, joint in zip(self.plan.buckets, self.joints, strict=True):
            if bucket.variable == variable:
                return _sum_to(joint, bucket.scope, (variable,))
        return np.eye(self.sizes[variable])[self.evidence[:, variable]]


def infer(
    families: tuple[Family, ...], tables: Sequence[Floats], evidence: NDArray[np.intp]
) -> Posteriors:
    sizes = [table.shape[-1] for table in tables]
    missing = evidence == UNOBSERVED
    hidden = tuple(missing.any(axis=0).tolist())
    never_seen = missing.all(axis=0).tolist()
    plan = _plan(families, hidden)
    factors = []
    for family, table, scope in zip(families, tables, plan.scopes, strict=False):
        seen = [variable for variable in family if not hidden[variable]]
        arranged = table.transpose([family.index(variable) for variable in (*seen, *scope)])
        factors.append(arranged[tuple(evidence[:, v] for v in seen)] if seen else arranged[None])
    joints = []
    for variable, scope, inputs, _ in plan.buckets:
        product = _spread(factors[inputs[0]], plan.scopes[inputs[0]], scope)
        for factor in inputs[1:]:
            product = product * _spread(factors[factor], plan.scopes[factor], scope)
        if not never_seen[variable]:
            possible = np.eye(sizes[variable])[evidence[:, variable]]
            possible[missing[:, variable]] = 1
            product = product * _spread(possible, (variable,), scope)
        message = product.sum(axis=1 + scope.index(variable), keepdims=True)
        joints.append(product / (message + _TINY))
        factors.append(message.squeeze(1 + scope.index(variable)))
    # Each joint is now conditional on the rest of its scope, which its parent bucket knows.
    for at in reversed(range(len(joints))):
        _, scope, _, parent = plan.buckets[at]
        if parent is not None:
            shared = plan.scopes[len(families) + at]
            known = _sum_to(joints[parent], plan.buckets[parent].scope, shared)
            joints[at] = joints[at] * _spread(known, shared, scope)
        elif len(joints[at]) != len(evidence):
            joints[at] = np.broadcast_to(joints[at], (len(evidence), *joints[at].shape[1:]))
    return Posteriors(evidence, sizes, plan, joints, factors)


@lru_cache(maxsize=4096)
def _plan(families: tuple[Family, ...], hidden: tuple[bool, ...]) -> _Plan:
    """Eliminate the variable with the fewest neighbours first."""
    scopes = [tuple(sorted(v for v in family if hidden[v])) for family in families]
    waiting = {at for at, scope in enumerate(scopes) if scope}
    left = [variable for variable, is_hidden in enumerate(hidden) if is_hidden]
    steps: list[tuple[int, tuple[int, ...], tuple[int, ...]]] = []
    home: dict[int, int] = {}

    def around(variable: int) -> set[int]:
        return {v for at in waiting if variable in scopes[at] for v in scopes[at]}

    while left:
        variable = min(reversed(left), key=lambda each: len(around(each)))
        scope = tuple(sorted(around(variable)))
        inputs = tuple(sorted(at for at in waiting if variable in scopes[at]))
        home.update(dict.fromkeys(inputs, len(steps)))
        steps.append((variable, scope, inputs))
        waiting = waiting.difference(inputs) | {len(scopes)}
        scopes.append(tuple(v for v in scope if v != variable))
        left.remove(variable)
    buckets = (_Bucket(*step, home.get(len(families) + at)) for at, step in enumerate(steps))
    return _Plan(tuple(scopes), tuple(buckets))


def _spread(array: Floats, scope: tuple[int, ...], wider: tuple[int, ...]) -> Floats:
    return array if scope == wider else array[_new_axes(scope, wider)]


def _sum_to(array: Floats, scope: tuple[int, ...], kept: tuple[int, ...]) -> Floats:
    summed: Floats = array if scope == kept else array.sum(axis=_other_axes(scope, kept))
    return summed


@lru_cache(maxsize=4096)
def _new_axes(scope: tuple[int, ...], wider: tuple[int, ...]) -> tuple[slice | None, ...]:
    return (slice(None), *(slice(None) if variable in scope else None for variable in wider))


@lru_cache(maxsize=4096)
def _other_axes(scope: tuple[int, ...], kept: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(axis for axis, variable in enumerate(scope, 1) if variable not in kept)
