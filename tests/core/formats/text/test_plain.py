import textwrap
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core import formats
from thetamap.core.formats.text.plain import split

PROSE = [
    "Dr. Okafor joined Hartwell Inc. in Jan. 2019, after ten years with the U.S. Navy.",
    "She earns $1.5 million a year, i.e. more than J. R. Smith does.",
    "“Is that fair?” he asked.",
    "Nobody in the room knew the answer, and the meeting ended at 5 p.m.",
    "The board (see p. 4) will meet again in No. 3 Hall!",
    "So will I.",
    "Kim won’t.",
]


def read(tmp_path, content, **options):
    path = tmp_path / "text.txt"
    path.write_bytes(content.encode())
    return formats.read([path], formats.ReadOptions(**options))


@pytest.mark.parametrize("width", [40, 55, 72, 100, 100_000])
@pytest.mark.parametrize("copies", [1, 100])
def test_wrapping_does_not_change_the_sentences(width, copies):
    assert split(textwrap.fill(" ".join(PROSE * copies), width)) == PROSE * copies


@pytest.mark.parametrize(
    "lines",
    [
        PROSE,
        ["the dog barked", "she gave him a book", "who left"],
        [
            "The farmer loaded the truck with fresh hay",
            "The farmer loaded fresh hay onto the truck",
        ],
        ["The farmer loaded the truck with fresh hay", "She loaded the hay onto the truck."],
        ["A heading", "Its first sentence is a good deal longer than the heading is."],
        ["(12)\ta. The vase broke.", "b. *Kim appeared the vase.", "(13) Who broke it?"],
        ["1. The vase broke.", "2. Kim broke the vase", "3. It was broken."],
    ],
)
def test_one_sentence_a_line_needs_no_option(lines):
    assert split("\n".join(lines)) == lines


def test_lower_case_and_emoji():
    assert split("it broke. who did it? not me 😀") == ["it broke.", "who did it?", "not me 😀"]
    assert split("We won! 🎉 They lost.") == ["We won! 🎉", "They lost."]


def test_a_file_from_notepad_reads_as_a_clean_one(tmp_path):
    wrapped = textwrap.fill(" ".join(PROSE), 60).replace("\n", " \r\n")
    sentences = list(read(tmp_path, f"\ufeffTitle\r\n\r\n{wrapped}\r\n"))
    assert [s.text for s in sentences] == ["Title", *PROSE]
    assert [s.position for s in sentences] == list(range(len(PROSE) + 1))


def test_lines_are_never_split_or_joined(tmp_path):
    sentences = read(tmp_path, "One. Two.\n\nand the\nrest\n", lines=True)
    assert [(s.id, s.text) for s in sentences] == [
        ("1", "One. Two."),
        ("3", "and the"),
        ("4", "rest"),
    ]


def test_sentences_come_before_the_file_is_read_to_its_end(tmp_path):
    path = tmp_path / "long.txt"
    path.write_bytes(b"It rained all day.\n" * 20_000 + b"\xff")
    assert [s.text for s in islice(formats.read([path]), 2)] == ["It rained all day."] * 2


@given(st.lists(st.sampled_from([*"ab A.?!”,1\n", "Mr.", "the", "\n\n", "…"])).map("".join))
def test_no_character_is_lost_or_added(text):
    sentences = split(text)
    assert all(sentence == sentence.strip() != "" for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
