from itertools import combinations, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core.diagrams.layout import boxes, grid
from thetamap.core.diagrams.routing import route
from thetamap.core.learning.bayes.network import Network, Node


@st.composite
def networks(draw):
    nodes, learned = [], []
    for number in range(draw(st.integers(1, 10))):
        parents = [each.name for each in nodes if draw(st.booleans())][:3]
        learned += [(each, str(number)) for each in parents if draw(st.booleans())]
        column = draw(st.sampled_from([None, 0, 2, 3]))
        nodes.append(Node(str(number), ("a",), tuple(parents), np.ones(1), column=column))
    return Network("any", nodes, learned)


def crosses(box, one, other):
    (left, right), (top, bottom) = (sorted(axis) for axis in zip(one, other, strict=True))
    return box.left < right and left < box.right and box.top < bottom and top < box.bottom


@given(networks(), st.data())
def test_no_edge_passes_behind_a_box(network, data):
    size = st.tuples(st.integers(60, 150), st.integers(15, 70))
    placed = boxes(grid(network), {name: data.draw(size) for name in network.nodes})
    assert len(placed) == len(network.nodes)
    for one, other in combinations(placed.values(), 2):
        assert not crosses(one, other[:2], (other.right, other.bottom))
    for (parent, child), corners in route(placed, network.edges).items():
        for name, (x, y) in (parent, corners[0]), (child, corners[-1]):
            assert crosses(placed[name], (x - 1, y - 1), (x + 1, y + 1))
        for one, other in pairwise(corners):
            assert one[0] == other[0] or one[1] == other[1]
            assert not any(crosses(box, one, other) for box in placed.values())
