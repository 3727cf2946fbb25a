import gzip

import pytest

from thetamap.core import formats
from thetamap.core.errors import InputError

RELATIONS = """item:
  i-id :integer :key
  i-input :string   # the sentence
  i-date :date

parse:
  parse-id :integer :key
  i-id :integer :key

result:
  parse-id :integer :key
  result-id :integer
  mrs :string
  flags :string

preference:
  parse-id :integer :key
  t-version :integer
  result-id :integer
"""


def mrs(verb):
    return f"[ TOP: h0 INDEX: e2 RELS: < [ _{verb}_v_1<3:9> LBL: h1 ARG0: e2 ] > ]"


TABLES = {
    "item": [
        r"10@It rains \s home.\nReally.@31-feb-97",
        "20@Of the.@",
        "30@It snows.@jul-98 (25:61)",
    ],
    "parse": ["1@10", "2@20", "3@30"],
    "result": [
        f"3@0@{mrs('snow')}@",
        f"1@0@{mrs('rain')}@((:ascore . 1.5))",
        f"1@1@{mrs('pour')}@((:ascore . -2e-1))",
        f"1@2@{mrs('hail')}@",
    ],
    "preference": ["1@10@1", "1@9@2"],
}


def profile(folder, tables=TABLES, zipped=False, start="", ending="\n"):
    (folder / "relations").write_bytes((start + RELATIONS.replace("\n", ending)).encode())
    for name, rows in tables.items():
        content = (start + "".join(row + ending for row in rows)).encode()
        if zipped:
            (folder / f"{name}.gz").write_bytes(gzip.compress(content))
        else:
            (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(
    "saved", [{}, {"zipped": True}, {"start": "\ufeff", "ending": "\r\n"}, {"ending": "\n\n"}]
)
def test_the_latest_preference_comes_first_and_an_unparsed_item_is_kept(tmp_path, saved):
    rain, unparsed, snow = formats.read([profile(tmp_path, **saved)])
    assert (rain.id, rain.text) == ("10", "It rains @ home.\nReally.")
    assert [(p.mrs, p.score) for p in rain.parses] == [
        (mrs("pour"), -0.2),
        (mrs("rain"), 1.5),
        (mrs("hail"), None),
    ]
    assert (unparsed.text, unparsed.parses) == ("Of the.", ())
    assert "no parse" in unparsed.error
    assert [p.mrs for p in snow.parses] == [mrs("snow")]


def test_a_profile_is_never_written_to(tmp_path):
    def state():
        return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in tmp_path.iterdir()}

    profile(tmp_path, zipped=True)
    before = state()
    assert len(list(formats.read([tmp_path / "relations"]))) == 3
    assert state() == before


def test_an_empty_table_does_not_hide_its_gzipped_twin(tmp_path):
    profile(tmp_path, zipped=True)
    (tmp_path / "result").touch()
    assert [len(s.parses) for s in formats.read([tmp_path])] == [3, 0, 1]


def test_a_test_suite_waits_for_the_parser(tmp_path):
    sentences = formats.read([profile(tmp_path, {"item": TABLES["item"]})])
    assert [(s.parses, s.error) for s in sentences] == [((), None)] * 3


def test_damage_is_named_with_its_place(tmp_path):
    with pytest.raises(InputError, match="no item table"):
        list(formats.read([profile(tmp_path, {})]))
    with pytest.raises(InputError, match="item, line 2: 4 fields, where the relations file has 3"):
        list(formats.read([profile(tmp_path, {"item": ["1@a@", "2@me@home@"]})]))
    (tmp_path / "item").unlink()
    table = profile(tmp_path, zipped=True) / "result.gz"
    table.write_bytes(table.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"result\.gz: Compressed file ended"):
        list(formats.read([tmp_path]))


def with_tables(folder, **tables):
    profile(folder, TABLES | tables)
    with (folder / "relations").open("a") as relations:
        relations.write("\ntree:\n parse-id\n t-version\n t-active\n")
        relations.write("\nscore:\n parse-id\n result-id\n score-id\n rank\n score\n")
    return folder


def test_the_treebankers_last_word_counts_and_then_the_scores(tmp_path):
    tree, score = ["1@10@1", "1@11@-1", "3@1@1", "3@2@0"], ["1@2@1@1@0.9", "1@0@1@2@0.1"]
    rain, _, snow = formats.read([with_tables(tmp_path, tree=tree, score=score)])
    order = [(mrs("hail"), 0.9), (mrs("rain"), 0.1), (mrs("pour"), -0.2)]
    assert [(each.mrs, each.score) for each in rain.parses] == order
    assert not snow.parses and "rejected" in snow.error


def test_a_virtual_profile_and_a_carriage_return(tmp_path):
    for name in "gold/a", "gold/b", "gold/both":
        (tmp_path / name).mkdir(parents=True)
    profile(tmp_path / "gold/a")
    profile(tmp_path / "gold/b", {"item": ["7@One\rline.@"]})
    (tmp_path / "gold/both/virtual").write_text('"gold/a"\n"b"\n')
    sentences = list(formats.read([tmp_path / "gold/both"]))
    assert [each.id for each in sentences] == ["10", "20", "30", "7"]
    assert sentences[-1].text == "One\rline."
    assert len(list(formats.read([tmp_path]))) == 4
