"""Finding inputs and telling their kinds, and refusing those past a limit."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from thetamap.core import formats
from thetamap.core.errors import InputError

EP = "[ _a_n_1<0:1> LBL: h1 ARG0: x2 ] "


def test_a_folder_of_mixed_and_gzipped_inputs(tmp_path, cases):
    (tmp_path / "b").mkdir()
    (tmp_path / "A.TXT").write_text("One. Two.")
    (tmp_path / "b" / "a.txt.GZ").write_bytes(
        gzip.compress((cases / "old-grammar.mrs").read_bytes())
    )
    for ignored in ("README.txt", ".hidden.txt", "photo.png", "empty.txt", "~$notes.txt"):
        (tmp_path / ignored).write_text("" if "empty" in ignored else "Not a corpus.")
    found = [(s.document, s.id, len(s.parses)) for s in formats.read([tmp_path])]
    assert found == [("A.TXT", "1", 0), ("A.TXT", "2", 0), ("b/a.txt.GZ", "1", 1)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.odt", b"PK\3\4", r"unknown kind of file\. Known: .*SimpleMRS.*plain text"),
        ("a.docx", b"PK\3\4", "Word document is damaged"),
        ("a.xlsx", b"key,role", "workbook is damaged"),
        ("a.pdf", b"%PDF-1.4", "is damaged"),
        ("a.html", b"", "there is no sentence in it"),
        ("a.csv", b"a,b\n1,It rains.", "name the column that has the sentences"),
        pytest.param("a.txt", "It’s so.\n".encode() * 9000 + b"It\x92s", "mixes enc", id="mixed"),
        ("a.txt", b"Il gatto mangia il pesce in cucina.", "looks like Italian"),
        ("a.txt", b" \r\n", "there is no sentence in it"),
        ("a.txt.gz", b"It rains.", "Not a gzipped file"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        list(formats.read([tmp_path / name]))


def test_a_missing_input_is_refused_before_any_is_read(tmp_path, cases):
    with pytest.raises(InputError, match=r"missing\.txt"):
        formats.read([cases / "old-grammar.mrs", tmp_path / "missing.txt"])


CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1200 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.parsing.builtin.parser import BuiltinParser
parser = BuiltinParser(threads=1)
for path in sys.argv[1:]:
    try:
        sentence = next(formats.read([path]))
        if not sentence.parses and not sentence.error:
            [sentence] = parser.parse([sentence], 10)
        print(json.dumps(sentence.error or "read"))
    except InputError as error:
        print(json.dumps(error.cause))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_limits_hold_under_a_cap_on_memory_and_time(tmp_path):
    many = range(1, 100_000)
    inputs = {
        "longest.txt": ("the dog saw a cat and " * 41 + "it ran home.", "read"),
        "words.txt": ("word " * 251, "limit of 250 words"),
        "characters.txt": ("word " * 1_000_000, "limit of 10,000 characters"),
        "eps.mrs": (f"[ RELS: < {EP * 2001}> ]", "limit of 2,000 predications"),
        "brackets.mrs": ("[" * 1_000_001, "limit of 1,000,000 characters"),
        "quotes.mrs": ('[ "' + '\\"' * 200_000, "not valid SimpleMRS"),
        "role.mrs": (f"[ RELS: < [ a LBL: h1 {'a' * 900_000} ] > ]", "read"),
        "hcons.mrs": (f"[ RELS: < {EP}> HCONS: < {'[' * 300_000} > ]", "read"),
        "nested.mrx": ("<mrs>" * 1_000_000, "limit of 100"),
        "nested.json": ('{"a":' * 1_000_000, "nested too deeply"),
        "nested.jsonl": ("[" * 1_000_000, "expected one JSON object"),
        "nested.penman": ("(a / b :x " * 50_000, "not a valid MRS or DMRS"),
        "words.conll": ("".join(f"d 0 {n} a - * - -\n" for n in range(2001)), "limit of 2,000"),
        "words.conllu": (
            "".join(f"{n}\tel\tel\tDET\t_\t_\t0\troot\t_\t_\n" for n in many),
            "2,000",
        ),
        "nested.tbf": ("(S " * 200_000 + "(da el el)" + ")" * 200_000, "200"),
        "nested.xml": ("<article><sentence>" + "<sn>" * 200_000, "200"),
        "cell.csv": ('key,role\n"' + "a" * 200_000, "field limit"),
    }
    for name, (content, _) in inputs.items():
        (tmp_path / name).write_text(content)
    endless = gzip.compress(b"a" * 10_000_000) * 200
    (tmp_path / "line.txt.gz").write_bytes(endless)
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile" / "relations").write_text("item:\n i-id\n i-input\n")
    (tmp_path / "profile" / "item.gz").write_bytes(endless)
    inputs |= dict.fromkeys(("line.txt.gz", "profile"), ("", "limit of 20,000,000 characters"))
    run = subprocess.run(
        [sys.executable, "-c", CAPPED, *(tmp_path / name for name in inputs)],
        capture_output=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
    )
    assert run.returncode == 0, run.stderr
    for (name, (_, cause)), said in zip(inputs.items(), run.stdout.splitlines(), strict=True):
        assert cause in json.loads(said), name
