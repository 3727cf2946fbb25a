"""Workbooks, Excel's plain CSV, and tables of sentences."""

import openpyxl
import pytest

from thetamap import core

TEXT = "=Zoë broke the vase. She gave him a book."


@pytest.fixture
def project(command, tmp_path):
    assert command("label", "--text", TEXT, "-o", tmp_path / "p.thetamap").status == 0
    return tmp_path / "p.thetamap"


def cell(sheet, name, row=2):
    return sheet.cell(row, [each.value for each in sheet[1]].index(name) + 1)


def test_a_workbook_has_lists_and_keeps_text_as_text(command, project, tmp_path):
    command("export", project, "-o", tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    sheet = book.active
    assert (cell(sheet, "text").value, cell(sheet, "text").data_type) == (TEXT[:20], "s")
    assert cell(sheet, "class").number_format == cell(sheet, "comment").number_format == "@"
    for name, value in ("class", "give-13.1-1"), ("role", "Theme"), ("status", "flagged"):
        rules = sheet.data_validations.dataValidation
        [rule] = [each for each in rules if cell(sheet, name).coordinate in each]
        title, cells = rule.formula1.split("!")
        assert value in [row[0].value for row in book[title][cells.replace("$", "")]]
    command("export", project, "-o", tmp_path / "t.csv")
    assert list(core.read(tmp_path / "t.xlsx")) == list(core.read(tmp_path / "t.csv"))


def test_an_edited_workbook_is_kept_until_it_is_imported(command, project, tmp_path):
    path = tmp_path / "t.xlsx"
    for _ in range(2):
        assert command("export", project, "-o", path).status == 0
    book = openpyxl.load_workbook(path)
    cell(book.active, "role").value, cell(book.active, "comment").value = "theme", "'+ or not"
    book.save(path)
    assert "thetamap import" in command("export", project, "-o", path).messages
    assert command("import", project, path).status == 0
    verb = next(core.read(project)).parses[0].verbs[0]
    assert (verb.arguments[0].role.user, verb.comment) == ("Theme", "'+ or not")
    assert command("export", project, "-o", path).status == 0
    book = openpyxl.load_workbook(path)
    book.create_sheet("Counts")["A1"] = 3
    book.save(path)
    assert "sheets of your own" in command("export", project, "-o", path).messages


def test_a_folder_is_read_without_its_workbook_or_what_is_no_corpus(command, tmp_path):
    (tmp_path / "a.txt").write_text("She left.")
    (tmp_path / "speakers.csv").write_text("name,age\nKim,30")
    (tmp_path / "CONTRIBUTING.md").write_text("Send a patch.")
    for _ in range(2):
        assert "Wrote 1 sentence" in command("label", tmp_path, "-o", tmp_path / "t.xlsx").messages
    assert len(list(core.read(tmp_path))) == 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_as_excel_saves_it_is_imported(command, project, tmp_path, encoding):
    command("export", project, "-o", path := tmp_path / "t.csv")
    path.write_text(path.read_text("utf-8-sig").replace(",new,,", ",new,naïve,", 1), encoding)
    assert command("import", project, path).status == 0
    assert next(core.read(project)).parses[0].verbs[0].comment == "naïve"


@pytest.mark.parametrize("extension", [".csv", ".xlsx"])
def test_a_table_of_sentences_keeps_its_other_columns(command, tmp_path, extension):
    rows = [["Hits"], [], ["ID", "Sentence", "Year"], ["a", "She left.", 1999], ["b", "Go. Run."]]
    path = tmp_path / f"hits{extension}"
    if extension == ".csv":
        path.write_text("\n".join(";".join(map(str, row)) for row in rows))
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    command("label", path, "-o", tmp_path / "p.thetamap")
    records = command("export", tmp_path / "p.thetamap").records
    assert [(each["id"], each["text"], each["metadata"]) for each in records] == [
        ("a", "She left.", {"ID": "a", "Year": "1999"}),
        ("b.1", "Go.", {"ID": "b"}),
        ("b.2", "Run.", {"ID": "b"}),
    ]
    command("export", tmp_path / "p.thetamap", "-o", tmp_path / "p.jsonl")
    assert next(core.read(tmp_path / "p.jsonl")).metadata == (("ID", "a"), ("Year", "1999"))


def test_a_concordance_gives_the_sentence_of_each_hit(tmp_path):
    (tmp_path / "a.tsv").write_text(
        "Reference\tLeft\tKwic\tRight\n"
        "d1\twas late </s><s> The glass\tbroke\tat once . </s><s> We\n"
        "d2\thome. Then she\tbroke\tit. And"
    )
    assert [(each.text, dict(each.metadata)) for each in core.read(tmp_path / "a.tsv")] == [
        ("The glass broke at once .", {"Reference": "d1", "Kwic": "broke"}),
        ("Then she broke it.", {"Reference": "d2", "Kwic": "broke"}),
    ]
