import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from thetamap.core.cli import thetamap
from thetamap.core.constraints import IsVerb
from thetamap.core.errors import Cancelled, ThetamapError
from thetamap.core.graph import read_mrs
from thetamap.core.parsing.ace import AceParser
from thetamap.core.pipeline.engine import Engine
from thetamap.core.records import Sentence
from thetamap.core.settings import Settings

pytestmark = pytest.mark.skipif(os.name == "nt", reason="ACE does not run on Windows")


def ace_parser(grammar, executable, waiting=lambda: None, **limits):
    return AceParser(Settings(ace_grammar=grammar, ace_executable=executable, **limits), waiting)


@pytest.fixture
def grammar(tmp_path):
    path = tmp_path / "erg 2025.dat"
    path.write_text("grammar")
    return path


@pytest.fixture
def executable(tmp_path):
    path = tmp_path / "ace"
    script = Path(__file__).with_name("stand_in_ace.py")
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{script}" "$@"\n')
    path.chmod(0o755)
    return path


@pytest.fixture
def parse(grammar, executable):
    with closing(ace_parser(grammar, str(executable), ace_seconds=1, ace_megabytes=100)) as parser:
        yield lambda *texts, readings=1: parser.parse([Sentence("", t) for t in texts], readings)


def words(sentence):
    return [ep.constant for ep in read_mrs(sentence.parses[0].mrs).eps]


def test_readings_come_with_their_scores_from_one_process(parse):
    first, second = parse("Kim left.", "Sam came.", readings=2)
    assert [(p.source, p.score) for p in first.parses] == [("ace", 2.5), ("ace", 0.5)]
    [third] = parse("Lee stayed.", readings=2)
    # The stand-in gives its process id as the derivation.
    assert len({s.parses[0].derivation for s in (first, second, third)}) == 1
    assert len(parse("Kim left.", readings=10)[0].parses) == 3


@pytest.mark.parametrize("odd", ["one\ntwo", "one\r\n\r\ntwo", "one\0two", "one\u2028two"])
def test_a_line_break_does_not_shift_later_answers(parse, odd):
    assert [words(s) for s in parse(odd, "three")] == [["one", "two"], ["three"]]


def test_offsets_are_those_of_the_text_as_given(parse):
    text = "  ⌊>Zoe\u0308>⌋\u00a0🎉 ate"
    [sentence] = parse(text)
    assert words(sentence) == ["Zoë", "ate"]
    spans = [ep.span for ep in read_mrs(sentence.parses[0].mrs).eps]
    assert [text[start:end] for start, end in spans] == ["Zoe\u0308", "ate"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("die now", "ACE stopped unexpectedly: Segmentation fault"),
        ("choke now", "ACE stopped unexpectedly"),
        ("hang now", "ACE ran out of time (1 s)"),
        ("slow one", "ACE ran out of time (1 s)"),
        ("greedy one", "ACE ran out of memory (100 MB)"),
        ("gap here", "ACE found no parse: post-reduction lexical gap"),
        ("nonsense", "ACE found no parse"),
        (" ", "there are no words to parse"),
        ("é" * 6000, "the sentence is longer than ACE's limit of 10,000 bytes"),
    ],
    ids=lambda value: value[:12],
)
def test_a_failure_costs_one_sentence(parse, text, message):
    before, failed, after = parse("before", text, "after")
    assert (failed.error, failed.parses, failed.text) == (message, (), text)
    assert (words(before), words(after)) == (["before"], ["after"])


def test_what_cannot_run_is_refused_at_once(grammar, executable, tmp_path):
    with pytest.raises(ThetamapError, match="compiled grammar"):
        ace_parser(tmp_path / "missing.dat", str(executable))
    with pytest.raises(ThetamapError, match="not found"):
        ace_parser(grammar, str(tmp_path / "missing"))
    executable.write_text("#!/bin/sh\necho ACE version 0.9.10\n")
    with pytest.raises(ThetamapError, match=r"0\.9\.24 or later"):
        ace_parser(grammar, str(executable))
    executable.chmod(0o644)
    with pytest.raises(ThetamapError, match="not executable"):
        ace_parser(grammar, str(executable))


def test_a_program_in_the_current_folder(grammar, executable, monkeypatch):
    monkeypatch.chdir(executable.parent)
    with closing(ace_parser(grammar, "./ace")) as parser:
        assert words(parser.parse([Sentence("", "Kim")], 1)[0]) == ["Kim"]


def test_a_grammar_that_ace_rejects_is_reported_in_its_words(parse, grammar):
    grammar.write_text("compiled by another version")
    with pytest.raises(ThetamapError, match="ACE could not be started: version mismatch"):
        parse("Kim left.")


def test_cancelling_leaves_no_process_and_shifts_no_answer(grammar, executable):
    patience = [1000]

    def waiting():
        patience[0] -= 1
        if patience[0] == 0:
            raise Cancelled

    with closing(ace_parser(grammar, str(executable), waiting=waiting)) as parser:
        [first] = parser.parse([Sentence("", "first")], 1)
        patience[0] = 3
        with pytest.raises(Cancelled):
            parser.parse([Sentence("", "hang now")], 1)
        with pytest.raises(ProcessLookupError):
            os.kill(int(first.parses[0].derivation[1:].split()[0]), 0)
        assert words(parser.parse([Sentence("", "next")], 1)[0]) == ["next"]


def test_the_command_goes_on_after_a_failure(grammar, executable):
    options = ["--ace", grammar, "--ace-executable", executable, "--ace-megabytes", 64]
    arguments = ["label", "--lines", "--text", "greedy one\nKim left.", "--readings", 2, *options]
    result = CliRunner().invoke(thetamap, list(map(str, arguments)), catch_exceptions=False)
    failed, parsed = map(json.loads, result.stdout.splitlines())
    assert failed["error"] == "ACE ran out of memory (64 MB)"
    assert [(p["source"], p["score"]) for p in parsed["parses"]] == [("ace", 2.5), ("ace", 0.5)]
    assert "1 with an error" in result.stderr


def test_long_sentences_and_what_ace_cannot_decode(parse):
    long, garbled, after = parse("word " * 100, "garble", "Kim")
    assert long.parses and after.parses
    assert "locale" in garbled.error


@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"LC_ALL": "", "LANG": "xx_XX.UTF-8"}])
def test_the_users_locale_does_not_matter(grammar, executable, tmp_path, locale):
    (tmp_path / "a.txt").write_text("the café", "utf-8")
    program = [sys.executable, "-c", "from thetamap.core.cli import main; main()", "label"]
    words = [tmp_path / "a.txt", "--ace", grammar, "--ace-executable", executable, "--language=en"]
    run = subprocess.run([*program, *words], env=os.environ | locale, capture_output=True)
    assert run.returncode == 0, run.stderr
    assert 'CARG: \\"café' in run.stdout.decode()


def test_it_says_that_it_takes_no_constraints(grammar, executable):
    engine = Engine(Settings(ace_grammar=grammar, ace_executable=str(executable)))
    with pytest.raises(ThetamapError, match="ACE cannot parse under constraints"):
        engine.label_under(Sentence("", "Season it."), [IsVerb((0, 6))])
