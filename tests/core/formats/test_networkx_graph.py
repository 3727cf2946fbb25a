import networkx as nx
import pytest
from delphin import dmrs
from delphin.codecs import simplemrs

import thetamap.core as thetamap
from thetamap import sample_data


@pytest.mark.parametrize("path", sample_data.PATHS, ids=lambda path: path.name)
def test_the_graph_has_every_argument_and_link(path):
    for sentence in thetamap.label_files(path):
        graph, parse = thetamap.to_networkx(sentence), sentence.parses[0]
        arguments = {
            (graph.nodes[verb]["class"], head, about["propbank"], about["role"])
            for verb, head, about in graph.edges(data=True)
            if about["kind"] == "argument"
        }
        assert arguments == {
            (verb.verb_class.value, each.node, each.propbank.value, each.role.value)
            for verb in parse.verbs
            for each in verb.arguments
        }
        links = {(a, b, name) for a, b, name in graph.edges(data="relation") if name}
        if parse.mrs:
            theirs = dmrs.from_mrs(simplemrs.decode(parse.mrs))
            at = {node.id: number for number, node in enumerate(theirs.nodes)}
            assert {
                (at[e.start], at[e.end], e.role) for e in theirs.links if e.role != "MOD"
            } <= links
        else:
            assert nx.is_arborescence(nx.DiGraph((a, b) for a, b, _ in links))


def test_a_reading_that_is_not_there_is_refused():
    (sentence,) = thetamap.label_text("It rains.")
    with pytest.raises(thetamap.InputError, match="no reading 3"):
        thetamap.to_networkx(sentence, 3)
