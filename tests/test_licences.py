"""The installed package has the licence texts that its data requires, and says so."""

import re
from fnmatch import fnmatch
from importlib import metadata
from importlib.resources import files

import pytest

RESOURCES = files("thetamap.resources")
NOTICE = RESOURCES.joinpath("NOTICE").read_text("utf-8")
# For each text, its name in the licence expression and words that only it has.
LICENCES = {
    "Apache-2.0.txt": ("Apache-2.0", "Version 2.0, January 2004"),
    "CC-BY-SA-4.0.txt": ("CC-BY-SA-4.0", "Attribution-ShareAlike 4.0 International"),
    "DbCL-1.0.txt": ("LicenseRef-DbCL-1.0", "ODC Database Contents License"),
    "ERG.txt": ("MIT", "Permission is hereby granted, free of charge"),
    "ODbL-1.0.txt": ("ODbL-1.0", "ODC Open Database License"),
    "VerbNet.txt": ("LicenseRef-VerbNet", "Copyright 2009 by University of Colorado"),
    "WordNet.txt": ("LicenseRef-WordNet", "Copyright 2006 by Princeton University"),
}


@pytest.fixture(scope="module")
def installed():
    for distribution in metadata.distributions(name="thetamap"):
        if distribution.locate_file("thetamap/resources/NOTICE") == RESOURCES / "NOTICE":
            return distribution
    pytest.skip("thetamap is not running from its wheel")


def test_each_text_lies_beside_the_models_and_the_notice_names_it():
    texts = {each.name: each.read_text("utf-8") for each in (RESOURCES / "licences").iterdir()}
    assert texts.keys() == LICENCES.keys() == set(re.findall(r"\b[A-Z][\w.-]+\.txt", NOTICE))
    for name, (_, words) in LICENCES.items():
        assert words in texts[name]


def test_the_notice_has_an_entry_for_every_model_and_table():
    headings = re.findall(r"^\S.*(?=\n  )", NOTICE, re.MULTILINE)
    ours = ["NOTICE", "__init__.py", "py.typed", "*.svg"]
    shipped = {
        each.name
        for each in RESOURCES.iterdir()
        if each.is_file() and not any(fnmatch(each.name, pattern) for pattern in ours)
    }
    assert shipped == {name for heading in headings for name in heading.split(", ")}


def test_the_wheel_declares_every_licence_and_has_its_text(installed):
    expression = installed.metadata["License-Expression"]
    assert set(expression.split(" AND ")) == {name for name, _ in LICENCES.values()}
    declared = installed.metadata.get_all("License-File")
    texts = {f"resources/licences/{name}" for name in LICENCES}
    assert set(declared) == {"LICENSE", "resources/NOTICE", *texts}
    assert all(installed.read_text(f"licenses/{path}") for path in declared)
