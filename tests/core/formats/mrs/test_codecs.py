import json

import pytest
from delphin import dmrs, mrs
from delphin.codecs import dmrsjson, dmrspenman, dmrx, mrsjson, mrx, simpledmrs, simplemrs

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.graph import read_mrs

CODECS = [
    *((mrx, ".xml"), (mrsjson, ".json"), (dmrx, ".xml")),
    *((dmrsjson, ".json"), (simpledmrs, ".txt"), (dmrspenman, ".txt")),
]

RMRS = """<?xml version='1.0'?>
<!DOCTYPE rmrs-list SYSTEM "rmrs.dtd">
<rmrs-list><rmrs cfrom='0' cto='19' surface='Ada slept soundly.' ident='7'><label vid='1'/>
<ep cfrom='0' cto='3'><gpred>named_rel</gpred><label vid='4'/><var sort='x' vid='3'/></ep>
<ep cfrom='4' cto='9'><realpred lemma='sleep' pos='v' sense='1'/><label vid='1'/>
  <var sort='e' vid='2' tense='past' prog='minus'/></ep>
<ep cfrom='10' cto='17'><realpred lemma='sound' pos='a'/><label vid='10001'/>
  <var sort='e' vid='5'/></ep>
<rarg><rargname>CARG</rargname><label vid='4'/><constant>Ada</constant></rarg>
<rarg><rargname>ARG1</rargname><label vid='1'/><var sort='x' vid='3'/></rarg>
<rarg><rargname>ARG1</rargname><label vid='10001'/><var sort='e' vid='2'/></rarg>
<ing><ing-a><var sort='h' vid='1'/></ing-a><ing-b><var sort='h' vid='10001'/></ing-b></ing>
</rmrs></rmrs-list>
"""


@pytest.fixture(scope="module")
def graphs(cases):
    found = []
    for sentence in list(formats.read([cases / "labelled.jsonl"]))[:5]:
        found.append(
            simplemrs.decode(sentence.parses[0].mrs.replace("vase_n_1", "vase/nn_u_unknown"))
        )
        found[-1].surface = sentence.text
    return found


def read(tmp_path, text, name="input.xml"):
    (tmp_path / name).write_text(text, "utf-8-sig", newline="\r\n")
    return list(formats.read([tmp_path / name]))


@pytest.mark.parametrize("layout", ["list", "indented", "one after another"])
@pytest.mark.parametrize(("codec", "suffix"), CODECS, ids=lambda x: getattr(x, "__name__", x))
def test_each_codec_gives_the_same_graphs(graphs, tmp_path, codec, suffix, layout):
    is_dmrs = codec.CODEC_INFO["representation"] == "dmrs"
    given = [dmrs.from_mrs(graph) if is_dmrs else graph for graph in graphs]
    text = codec.dumps(given, indent=layout == "indented")
    if layout == "one after another":
        text = "\n".join(map(codec.encode, given))
    sentences = read(tmp_path, text, f"input{suffix}")
    assert [each.error for each in sentences] == [None] * len(graphs)
    for sentence, graph in zip(sentences, graphs, strict=True):
        back = simplemrs.decode(sentence.parses[0].mrs)
        assert sentence.text == ("" if codec in (dmrspenman, mrsjson) else graph.surface)
        assert {(ep.predicate, ep.cfrom) for ep in back.rels} == {
            (ep.predicate, ep.cfrom) for ep in graph.rels
        }
        assert mrs.is_isomorphic(back, graph, properties=codec is not dmrspenman)


def test_robust_mrs(tmp_path):
    (sentence,) = read(tmp_path, RMRS)
    graph = read_mrs(sentence.parses[0].mrs)
    name, verb, adverb = graph.eps
    assert (sentence.id, sentence.text, name.constant) == ("7", "Ada slept soundly.", "Ada")
    assert (verb.predicate, verb.span, verb.arguments["ARG1"]) == ("_sleep_v_1", (4, 9), "x3")
    assert (adverb.label, adverb.arguments["ARG1"]) == (verb.label, graph.index)
    assert graph.properties("e2") == {"TENSE": "past", "PROG": "-"}


def test_an_answer_of_the_web_api_keeps_its_readings(graphs, tmp_path):
    results = [{"mrs": mrsjson.to_dict(graphs[0])}, {"mrs": simplemrs.encode(graphs[1])}]
    (sentence,) = read(tmp_path, json.dumps({"input": "Text.", "results": results}), "a.json")
    assert (sentence.text, len(sentence.parses)) == ("Text.", 2)


def test_a_damaged_graph_spoils_no_other(graphs, tmp_path):
    linked = dmrs.from_mrs(graphs[1])
    inputs = {
        "a.xml": "<mrs><ep/></mrs>" + mrx.encode(graphs[1]),
        "a.json": '{"relations": [{}]}' + mrsjson.encode(graphs[1]),
        "a.dmrs": simpledmrs.encode(linked)[:-20] + "\n" + simpledmrs.encode(linked),
    }
    for name, text in inputs.items():
        damaged, sound = read(tmp_path, text, name)
        assert "not a valid MRS" in damaged.error
        assert sound.parses


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.mrx", "<mrs-list>\n<mrs>\n</mrs-list>", "line 3: not valid XML"),
        ("a.mrx", "<a>" * 500, "limit"),
        ("a.mrx", "<html/>", "no <mrs>"),
        ("a.json", '[\n{"relations": [}]', "line 2: not valid JSON"),
        ("a.json", '{"a":' * 100_000, "nested"),
        ("a.json", '{"name": "x"}', "neither"),
    ],
    ids=range(6),
)
def test_a_damaged_file_gets_a_message(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text, name)
