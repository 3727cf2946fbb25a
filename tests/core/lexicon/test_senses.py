from zipfile import ZipFile

import pytest

from thetamap.core.errors import InputError
from thetamap.core.lexicon import classes, propbank
from thetamap.core.lexicon.compile.sense_tables import compile_senses

CLASS = """<VNCLASS ID="carry-11.4"><MEMBERS><MEMBER name="lug" wn="?lug%2:35:00"/></MEMBERS>
<THEMROLES><THEMROLE type="Agent"/><THEMROLE type="Co-Theme"/></THEMROLES></VNCLASS>"""
FRAMES = """<frameset><roleset id="lug.01" name="haul">
<aliases><alias pos="v">lug about</alias><alias pos="n">lugging</alias></aliases>
<roles><role n="0" f="pag" descr="hauler"><rolelinks>
  <rolelink class="carry-11.4-9" version="verbnet3.4">agent</rolelink>
  <rolelink class="old-1" version="verbnet3.3">agent</rolelink>
</rolelinks></role></roles>
<example><text>Bo lugged & tugged the trunk</example>
</roleset></frameset>"""


def test_the_tables_join_their_sources_even_if_an_example_is_malformed(tmp_path, monkeypatch):
    (tmp_path / "verbnet").mkdir()
    (tmp_path / "verbnet" / "carry.xml").write_text(CLASS)
    (tmp_path / "lug.xml").write_text(FRAMES)
    with pytest.raises(InputError, match="not SemLink 2"):
        compile_senses(tmp_path / "verbnet", tmp_path, tmp_path, tmp_path)
    links = '{"lug.01": {"11.4": {"ARG1": "co_theme", "ARG2": "goal"}}}'
    (tmp_path / "pb-vn2.json").write_text(links)
    compile_senses(tmp_path / "verbnet", tmp_path, tmp_path, tmp_path)
    for table in (classes, propbank):
        monkeypatch.setattr(table, "resource", tmp_path.joinpath)
    roleset = propbank.load.__wrapped__().rolesets["lug.01"]
    assert roleset.aliases == ("lug_about",)
    assert [roleset.describe(label) for label in ("ARG0", "ARG1")] == ["ARG0: hauler", "ARG1"]
    assert roleset.links == {"carry-11.4": {"ARG0": "Agent", "ARG1": "Co-Theme"}}
    assert roleset.earlier_links == ("old-1",)
    assert classes.load.__wrapped__().senses == {"lug%2:35:00": ("carry-11.4",)}
    assert b"trunk" not in ZipFile(tmp_path / propbank.FILE).read("data.json")


def test_every_shipped_link_leads_to_a_class_and_its_roles():
    table = classes.load()
    links = [link for each in propbank.load().rolesets.values() for link in each.links.items()]
    assert len(links) > 5000
    assert all(name in table.roles for name, _ in links)
    assert {role for _, roles in links for role in roles.values()} <= set(table.role_names)
