"""Our light SimpleMRS reader against pydelphin's."""

from contextlib import suppress

import pytest
from delphin import mrs
from delphin.codecs import simplemrs
from delphin.lnk import Lnk
from hypothesis import given
from hypothesis import strategies as st

import thetamap.core as thetamap
from thetamap.core.errors import InputError
from thetamap.core.graph import MAX_EPS, read_mrs

variables = st.builds("{}{}".format, st.sampled_from("xehi"), st.integers(1, 12))
handles = st.builds("h{}".format, st.integers(1, 12))


@st.composite
def predications(draw):
    name = draw(st.sampled_from(["_give_v_up", "named", "_in+front+of_p", "_3.5/cd_u_unknown"]))
    roles = st.sampled_from(["ARG1", "ARG2", "L-INDEX", "RSTR"])
    arguments = {"ARG0": draw(variables), **draw(st.dictionaries(roles, variables))}
    if name == "named":
        arguments["CARG"] = draw(st.text("aé <>[]:LBL", min_size=1, max_size=8))
    start = draw(st.integers(0, 50))
    return mrs.EP(name, draw(handles), arguments, Lnk.charspan(start, start + 3))


def assert_same(text):
    ours, theirs = read_mrs(text), simplemrs.decode(text)
    assert (ours.top, ours.index) == (theirs.top, theirs.index)
    assert ours.qeq == {each.hi: each.lo for each in theirs.hcons}
    assert ours.icons == [tuple(each) for each in theirs.icons]
    for one, other in zip(ours.eps, theirs.rels, strict=True):
        assert (one.predicate, one.label) == (other.predicate, other.label)
        assert one.span == ((other.cfrom, other.cto) if other.cfrom < other.cto else None)
        assert one.arguments | ({"CARG": one.constant} if one.constant else {}) == other.args
        assert ours.properties(one.variable) == theirs.variables[other.iv]


@given(st.lists(predications(), min_size=1, max_size=6), handles, st.booleans())
def test_it_reads_what_pydelphin_writes(eps, label, indent):
    properties = {eps[0].iv: {"TENSE": "past", "PROG": "-"}}
    whole = mrs.MRS("h0", eps[0].iv, eps, [mrs.HCons.qeq("h0", label)], variables=properties)
    assert_same(simplemrs.encode(whole, indent=indent))


def test_it_reads_a_treebank_as_pydelphin_does(data):
    parses = [p for each in thetamap.read(data / "redwoods" / "hike") for p in each.parses]
    assert len(parses) > 300
    for parse in parses:
        assert_same(parse.mrs)


@given(st.data())
def test_a_damaged_mrs_is_read_or_refused_and_never_crashes(cases, data):
    text = (cases / "old-grammar.mrs").read_text()
    start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(1, 30))
    with suppress(InputError):
        assert len(read_mrs(text[:start] + text[start + length :]).eps) <= 6


def test_an_mrs_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit"):
        read_mrs("[ RELS: <" + " [ a LBL: h1 ARG0: e2 ]" * (MAX_EPS + 1) + " > ]")
