"""Files of SimpleMRS, and saved ACE output."""

import re

import pytest

from thetamap.core import formats
from thetamap.core.graph import read_mrs

RAIN = "[ TOP: h0 INDEX: e2 RELS: < [ _rain_v_1<3:8> LBL: h1 ARG0: e2 ] > HCONS: < h0 qeq h1 > ]"
DERIVATION = ' ;  (root_strict (7 sb-hd_mc_c 1.250000 0 2 (3 it 0.000000 0 1 ("[it]"))))'


def read(tmp_path, text):
    (tmp_path / "input").write_bytes(text.encode())
    return list(formats.read([tmp_path / "input"]))


def gist(sentences):
    return [(s.text, s.error, [read_mrs(p.mrs) for p in s.parses]) for s in sentences]


@pytest.fixture
def output(cases):
    return (cases / "ace-output.txt").read_text("utf-8")


def test_ace_output_keeps_every_sentence_and_reading(tmp_path, output):
    stay, skipped, fragment = read(tmp_path, output)
    verbs = [read_mrs(parse.mrs).eps[2] for parse in stay.parses]
    assert [(v.predicate, "ARG2" in v.arguments) for v in verbs] == [
        ("_stay_v_1", False),
        ("_stay_v_prd", True),
    ]
    assert {parse.source for parse in stay.parses} == {"ace"}
    assert (skipped.text, skipped.error) == ("Of the the and.", "ACE found no parse")
    assert (fragment.text, len(fragment.parses)) == ("Good luck.", 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub(r"NOTE: .*\n", "", text),
        lambda text: "NOTE: loading frozen grammar ERG (2025)\n" + text,
        lambda text: text.replace("> ]\n", f"> ]{DERIVATION}\n"),
        lambda text: re.sub(r" (?=\[ |RELS|HCONS)", "\n   ", text),
        lambda text: "\ufeff" + text.replace("\n", " \r\n"),
        lambda text: re.sub(r"\n+", "\n", text).rstrip(),
    ],
    ids=["no notes", "a note first", "derivations", "spread", "Windows", "no blank lines"],
)
def test_the_layout_of_ace_output_changes_nothing(tmp_path, output, change):
    assert gist(read(tmp_path, change(output))) == gist(read(tmp_path, output))


def test_the_score_comes_from_the_derivation(tmp_path):
    [sentence] = read(tmp_path, f"SENT: It rains.\n{RAIN}{DERIVATION}\n")
    [parse] = sentence.parses
    assert (parse.score, parse.mrs, parse.derivation) == (1.25, RAIN, DERIVATION.lstrip(" ;"))


def test_offsets_count_the_spaces_that_a_sentence_starts_with(tmp_path):
    [sentence] = read(tmp_path, f"SENT:   It rains.\n{RAIN.replace('3:8', '5:10')}\n")
    assert sentence.text[5:10] == "rains"


def test_ace_output_that_was_joined_end_to_end(tmp_path, output):
    assert gist(read(tmp_path, 2 * f"\ufeff{output}")) == 2 * gist(read(tmp_path, output))


def test_the_quoted_text_may_hold_brackets_and_quotes(tmp_path):
    sentences = read(tmp_path, RAIN.replace("[ ", '[ "It \\"rains\\" ]" ', 1) + RAIN)
    assert [(s.text, s.error) for s in sentences] == [('It "rains" ]', None), ("", None)]


def test_an_mrs_that_is_cut_short_spoils_no_other(tmp_path):
    sentences = read(tmp_path, f"# Three\n{RAIN}\n{RAIN[:50]}\n{RAIN}\n")
    assert [len(s.parses) for s in sentences] == [1, 0, 1]
    assert sentences[1].error.startswith("line 3: not valid SimpleMRS")
