import shutil
import subprocess
from pathlib import Path

import pytest

import thetamap.core as thetamap
from thetamap.core.formats import examples

AWKWARD = r'The firm paid $5 & 10% for "a_b" [#1] {or} ~x^2 \bye <b>|</b>.'


def test_the_hits_of_a_search_become_gb4e_examples(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("label", "--text", "Kim gave Lee a pear and left. It rained.", "-o", "p.thetamap")
    assert command("export", "p.thetamap", "--search", "lemma:give", "-o", "e.tex").status == 0
    assert Path("e.tex").read_text("utf-8").splitlines()[1:] == [
        r"\begin{exe}",
        r"\ex {[}Kim{]}\textsubscript{Agent} \textit{gave} {[}Lee{]}\textsubscript{Recipient} "
        r"{[}a pear{]}\textsubscript{Theme} and left. (give-13.1-1)",
        r"\end{exe}",
    ]
    assert "unknown kind of file" in command("label", "e.tex").messages


def test_a_users_text_is_never_markup():
    uses = list(examples.uses_in(thetamap.label_text(AWKWARD, lines=True)))
    assert "<b>" not in examples.as_html(uses)
    assert r"\textbackslash{}bye" in examples.as_latex(uses)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_sets_the_text_as_it_is(tmp_path):
    thetamap.write(thetamap.label_text(f"{AWKWARD}\nZoë left.", lines=True), tmp_path / "e.tex")
    document = r"\documentclass{article}\usepackage{gb4e}\begin{document}\input{e}\end{document}"
    (tmp_path / "paper.tex").write_text(document)
    words = "pdflatex", "-interaction=nonstopmode", "paper.tex"
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    if "gb4e.sty' not found" in run.stdout:
        pytest.skip("gb4e is not installed")
    assert run.returncode == 0, run.stdout
