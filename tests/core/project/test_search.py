import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thetamap.core.errors import InputError
from thetamap.core.project import Place, edits, search
from thetamap.core.project.search import counting, overview, review, similar
from thetamap.core.records import Label, replace


def found(project, query):
    return " ".join(
        ".".join(str(part) for part in place[:3] if part is not None)
        for place in search.find(project, query)
    )


def test_queries(project):
    expected = {
        "": "0 1 2 3 4 5",
        "ADA -comet": "0",
        '"the  window"': "1",
        "“the window”": "1",
        "zoe\u0308": "3",
        "word:rain": "",
        "word:rained|ada": "0 2 3",
        "b*ke": "0 1",
        "%": "",
        "id:2 doc:dem*": "1",
        "status:error": "5",
        "lemma:break": "0.0 1.0",
        "Lemma: Break vase": "0.0",
        "lemma:rain|see": "2.0 3.1",
        "class:see-30.1": "2.0",
        "class:30.1-1": "2.0",
        "class:45": "0.0 1.0",
        "class:say": "3.0",
        "class:5": "",
        "pred:_break_v_1": "1.0",
        "role:patient": "0.0.1 1.0.0",
        "role:Patient role:Instrument": "0.0.1",
        "lemma:break -has:Agent": "1.0",
        "lemma:break -role:Patient": "0.0.0 0.0.2",
        "slot:_with_p": "0.0.2",
        "slot:with": "0.0.2",
        'slot:"_with"': "",
        "has:with": "0.0",
        "pred:_break_v": "0.0 1.0",
        "filler:comet": "2.0.1",
        "pb:ARG2*": "0.0.2",
        "p<0.8": "0.0 1.0 3.1",
        "p >= 97%": "2.0 3.0",
        "lemma:break role:Instrument p<0.8": "0.0.2",
        "lemma:break role:Patient p<0.8": "",
    }
    assert {query: found(project, query) for query in expected} == expected


def test_the_help_is_made_of_valid_queries(project):
    assert sum(bool(search.find(project, example)) for example, _ in search.HELP) > 5


@pytest.mark.parametrize(
    ("query", "cause"),
    [("lema:x", "lemma"), ("p<80", "0.8"), ("is:done", "accepted"), ("x" * 2000, "limited")],
    ids=range(4),
)
def test_a_bad_query_says_what_would_be_right(project, query, cause):
    with pytest.raises(InputError, match=cause):
        search.find(project, query)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab '\"\\%_*|:;-()[?”", min_size=1).filter(str.strip))
def test_any_value_is_only_ever_a_value(project, value):
    for field in ("lemma", "role", "slot", "filler", "has"):
        assert not search.find(project, search.query_for(**{field: value}))


def test_searches_and_counts_follow_edits(project, sentences, edit, relabel):
    parse = sentences[1].parses[0]
    wrong = replace(parse.predicates[0], verb_class=Label("break-45.1", 0.6, "split-23.2"))
    relabel(project, replace(sentences[1], parses=(replace(parse, predicates=(wrong,)),)))
    edit(project, "set_status", (0, 0), "accepted")
    edit(project, "set_status", (3, 1), "rejected")
    edit(project, "set_status", (2, 0), "flagged")
    edit(project, "comment", (2, 0), "Check this")
    queries = "is:disagreement", "is:edited", "status:rejected", "lemma:rain", "comment:check"
    assert [found(project, each) for each in queries] == ["1.0", "0.0", "3.1", "", "2.0"]
    assert found(project, "comment:*") == "2.0"
    assert overview.counts(project) == (6, 1, 5, 1, 1, 1, 0, 1)


def test_a_label_that_was_only_confirmed_is_not_corrected(project, edit):
    edit(project, "set_status", (0, 0), "accepted")
    edit(project, "set_label", (1, 0, 0), "role", "Theme")
    assert (found(project, "is:edited"), found(project, "is:corrected")) == ("0.0 1.0", "1.0")
    assert overview.counts(project).corrected == 1


@pytest.mark.parametrize("query", ["", "lemma:*", "slot:*"])
@pytest.mark.parametrize("order", ["certainty", "labels", "status", "text"])
def test_sorting_keeps_every_hit(project, query, order):
    hits = search.find(project, query, order)
    assert sorted(hits, key=lambda place: place.code) == list(search.find(project, query))
    if order == "certainty" and query:
        figures = [line.certainty or 2 for line in search.concordance(project, hits)]
        assert figures == sorted(figures)


def test_concordance(project):
    (line,) = search.concordance(project, search.find(project, "role:Instrument"))
    assert line[2:5] == ("Ada broke the vase ", "with a hammer", ".")
    assert (line.verb_class, line.certainty) == ("break-45.1", 0.7)
    (line,) = search.concordance(project, search.find(project, "LUCK"), "LUCK")
    assert line[2:5] == ("Good ", "luck", ".")


def test_the_queue_has_the_least_certain_label_first(project, edit, verb):
    def chance(question):
        items = question.place.items(project.sentence(question.place.sentence))
        return edits.label_of(*items, question.layer).probability

    asked = review.queue(project, 100)
    chances = list(map(chance, asked))
    assert (chances[0], len(set(asked))) == (0.5, len(asked))
    assert chances == sorted(chances)
    assert list(map(chance, review.queue(project, 3))) == chances[:3]

    edit(project, "accept_label", *asked[1])
    assert review.queue(project, 100) == [asked[0], *asked[2:]]
    edit(project, "set_status", (0, 0), "accepted")
    edit(project, "set_status", (2, 0), "flagged")
    assert {each.place.sentence for each in review.queue(project, 100)} == {1, 3}


def test_a_verb_whose_labels_are_all_decided_waits_at_the_end_for_a_verdict(project, edit):
    for question in review.queue(project, 100):
        if question.place.sentence == 1:
            edit(project, "accept_label", *question)
    assert review.queue(project, 100)[-1] == (Place(1, 0), None)


@pytest.mark.parametrize("by", ["slot,role", "lemma,class", "document,filler", "Verb,pb,status"])
@pytest.mark.parametrize("query", ["", "class:45 p<0.8", "-role:Agent", "rained"])
def test_each_count_is_that_of_the_hits_of_its_search(project, by, query):
    found = counting.count(project, by.split(","), query)
    level = "slot:*" if found.unit == "argument" else "lemma:*"
    assert sum(found.counts.values()) == len(search.find(project, f"{query} {level}")) > 0
    for values, count in found.counts.items():
        cell = search.query_for(**dict(zip(found.fields, values, strict=True)))
        assert len(search.find(project, f"{query} {cell}")) == count


def test_the_count_command(command, project, edit, tmp_path):
    edit(project, "set_status", (1, 0), "accepted")
    edit(project, "set_label", (0, 0, 0), "role", "=1+1")
    words = "count", project.path, "--by", "lemma,role", "--search", "class:break"
    outcome = command(*words, "-o", tmp_path / "counts.csv")
    assert outcome.messages == "Counted 4 arguments, of which a person has checked 1.\n"
    lines = (tmp_path / "counts.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["lemma,role,count", "break,Patient,2", "break,'=1+1,1", "break,Instrument,1"]
    assert command(*words).output.splitlines() == lines
    assert "Known: lemma" in command("count", project.path, "--by", "colour").messages


def test_similar_instances_are_ranked(project, sentences):
    project.append([replace(sentences[0], position=9)])
    same, other = similar.instances(project, Place(0, 0, 1))
    assert (same.place, same.score, other.place) == (Place(6, 0), 1, Place(1, 0))
    assert 0 < other.score < 1


def test_metadata_is_searched_and_counted(open_project, sentences):
    about = (
        [("Año", "1990"), ("Text type", "Ficción"), ("class", "B2")],
        [("Text type", "it's news")],
    )
    tagged = [
        replace(each, metadata=tuple(pairs)) for each, pairs in zip(sentences, about, strict=False)
    ]
    project = open_project("table", [*tagged, sentences[2]])
    expected = {"año:1990": "0", "text_type:FICCIÓN lemma:break": "0.0", "meta_class:b2": "0"}
    expected |= {"text_type:*": "0 1", "text_type:none": "2", "-text_type:it's*": "0 2"}
    assert {query: found(project, query) for query in expected} == expected
    counts = counting.count(project, ["text_type", "lemma"]).counts
    assert counts == {("", "see"): 1, ("Ficción", "break"): 1, ("it's news", "break"): 1}
    with pytest.raises(InputError, match="text_type"):
        search.find(project, "genre:news")
