"""Text as people have it gives the sentences, and the labels, of the clean text."""

import gzip
import re
import textwrap
import zipfile
from collections import Counter

import docx
import pytest
from docx.oxml import OxmlElement
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from thetamap import core
from thetamap.core.errors import InputError
from thetamap.core.files import open_text
from thetamap.core.formats.text.plain import split


def texts(path, **options):
    return [sentence.text for sentence in core.read(path, **options)]


def phrases(sentences):
    return core.to_dataframe(sentences)[["lemma", "class", "filler", "role"]].to_csv()


@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("line-end-hyphen.txt", 1, "night destroyed the wooden pier.* quickly transferred the"),
        ("footnote-marks.txt", 3, r"1410\. A flood destroyed it a century later\. The town"),
        ("no-space-after-stop.txt", 2, r"the van\. The children"),
        ("underscores.txt", 3, "She broke the.* I told you.* actually took a.* pocket, and"),
        ("notes.md", 7, r"^Notes She broke the vase\. He gave her.* read the report twice\. Mix"),
    ],
)
def test_markup_is_no_part_of_the_text(cases, name, count, words):
    found = texts(cases / name)
    assert len(found) == count
    assert re.search(words, " ".join(found))


def test_numbers_and_judgements_are_kept_but_are_in_no_phrase(cases):
    labelled = list(core.label_files(cases / "numbered-examples.txt"))
    assert labelled[0].text == "(1) a. *John donated Mary the money."
    clean = "John donated Mary the money. John gave Mary the book. The bread cut."
    assert phrases(labelled) == phrases(core.label_text(clean))


@pytest.mark.parametrize(
    "text",
    [
        "Who_i did you see __ there?",
        "*John gave *(to) Mary (*quickly) a book.",
        "See www.example.Org for Ph.D. forms from Mr.Smith today.",
        "She walk[s] 2 * 3 m² to _break_v_1.",
        "“Oh! yes, it is.”",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert split(text) == [text]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("well-\nknown", "well-known"),
        ("brother-in-\nlaw", "brother-in-law"),
        ("under-\nstood", "understood"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("har\xad\nbour", "harbour"),
    ],
)
def test_a_word_keeps_only_a_hyphen_of_its_own(broken, whole):
    assert split(f"It was {broken} then.") == [f"It was {whole} then."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("plain_lines", [0, 20_000])
def test_encodings(tmp_path, encoding, plain_lines):
    text = "It rains.\n" * plain_lines + "“Zoë’s café” costs €5.\n" * 3000
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(text.encode(encoding)))
    with open_text(tmp_path / "a.txt.gz") as stream:
        assert "".join(stream) == text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")), st.sampled_from([1, 400])
)
def test_utf_8_is_never_taken_for_anything_else(tmp_path_factory, text, copies):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes((content := f"{text}{' ' * 80}\n" * copies).encode())
    with open_text(path, newline="") as stream:
        assert "".join(stream) == content


def test_a_web_page(tmp_path):
    (tmp_path / "saved").write_text("""<!DOCTYPE html><title>No</title><style>p {}</style>
        <nav><a>Home</a></nav><article><h1>The bridge</h1><script>if (a<b) go()</script>
        <p>Monks <b>built</b> it
        in the 15<sup>th</sup> century.<sup><a>[1]</a></sup> It&rsquo;s gone<sup>2</sup>.
        <ul><li>Cross here<li>Pay there</ul><pre><code>go()</code></pre>""")
    assert texts(tmp_path / "saved") == [
        *("The bridge", "Monks built it in the 15th century.", "It’s gone."),
        *("Cross here", "Pay there"),
    ]


def test_markdown(tmp_path):
    (tmp_path / "a.md").write_text(
        "---\ntitle: No\n---\nShe met\nKim.[^1]\n\n```\ngo()\n```\n\n    (1) a. Kim left\n"
        "        b. *Kim left it\n\n| Verb | Use |\n|-|-|\n| run | She ran. |\n\n[^1]: A friend."
    )
    assert texts(tmp_path / "a.md") == [
        *("She met Kim.", "(1) a. Kim left", "b. *Kim left it"),
        *("Verb", "Use", "run", "She ran.", "A friend."),
    ]


def test_a_word_document_with_its_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("The vase")
    paragraph = document.add_paragraph("She ")
    for change, word in ("w:del", "dropped"), ("w:ins", "broke"):
        paragraph._p.append(marked := OxmlElement(change))
        marked.append(paragraph.add_run(word)._r)
    paragraph.add_run(" it.")
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" He wept.")
    document.add_table(1, 1).cell(0, 0).text = "It was mended."
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["The vase", "She broke it.", "He wept.", "It was mended."]


def write_pdf(path, pages):
    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for lines in pages:
            figure = Figure((8, 11))
            for at, line in enumerate(lines):
                figure.text(0.1, 0.9 - at / 50, line)
            pdf.savefig(figure)


def test_a_pdf_less_its_running_heads(tmp_path):
    prose = [f"On day {n} the harbour master sent word to Captain Jones again." for n in range(9)]
    lines = ["A storm", *textwrap.wrap(" ".join(prose), 50), "The sea then de-", "stroyed it."]
    pages = [["Tales", *lines[at : at + 5], str(at + 1)] for at in range(0, len(lines), 5)]
    write_pdf(tmp_path / "a.pdf", pages)
    assert texts(tmp_path / "a.pdf") == ["A storm", *prose, "The sea then destroyed it."]
    write_pdf(tmp_path / "scan.pdf", [[]])
    with pytest.raises(InputError, match="has no text"):
        texts(tmp_path / "scan.pdf")


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.conllu.gz"])
def test_a_small_archive_may_not_unpack_to_much(tmp_path, name):
    blank = (b" " * 99_999 + b"\n") * 510
    if name.endswith(".gz"):
        (tmp_path / name).write_bytes(gzip.compress(blank[:100_000] * 10) * 51)
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", blank)
    with pytest.raises(InputError, match="200 times its size"):
        texts(tmp_path / name)


@pytest.mark.parametrize("option", [[], ["--language", "es"]])
def test_spanish_text_is_never_parsed_as_english(command, cases, option):
    for given_text in [cases / "spanish-text.txt"], ["--text", "El gato duerme."]:
        outcome = command("label", *given_text, *option)
        assert outcome.status == 1
        assert '"language":"es"' in outcome.output
        assert "UD parser" in outcome.messages


@pytest.mark.parametrize("text", ["The vase broke.", "Tom quit.", "José visited Las Vegas.", "Hm"])
def test_short_english_is_never_refused(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert [each.language for each in core.read(tmp_path / "a.txt")] == ["en"]


def test_a_novel_has_nearly_the_same_sentences_in_three_forms(data):
    plain, *others = (
        Counter(re.sub(r"\W", "", text) for text in texts(data / "novel" / name))
        for name in ("1342-0.txt", "1342-h.htm", "1342-pdf.pdf")
    )
    for other in others:
        assert (plain & other).total() > 0.97 * max(plain.total(), other.total())
