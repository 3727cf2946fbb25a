"""Predictions never come back as annotation, nor decisions as predictions."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import thetamap.core as thetamap
from thetamap import sample_data
from thetamap.core import formats
from thetamap.core.pipeline.engine import Engine
from thetamap.core.project import Place, Project, edits
from thetamap.core.records import NO_LABEL, Label, replace

SPANISH, CATALAN = (path for path in sample_data.PATHS if path.suffix == ".conllu")
ENGLISH = (
    "She broke the vase with a hammer. Kim rose to leave, because Lee had not come. "
    "The man who sold us the boat said that it never leaked."
)
WRITTEN = sorted({each.extensions[0] for each in formats.FORMATS if each.writes} - {".conllup"})
UNFIT = {"en": (".conllu", ".conll09"), "es": (".mrs",), "ca": (".mrs",)}
VALUES = {
    "en": {"class": ["hit-18.1", "say-37.7"], "propbank": ["ARG3", "ARGM-LOC"], "role": ["Goal"]},
    "es": {"class": ["B11", "D31"], "propbank": ["ARG3", "ARGM"], "role": ["ins", "ori"]},
}


@pytest.fixture(scope="module")
def engine():
    return Engine()


@pytest.fixture(scope="module")
def labelled(cases):
    trees = [cases / "treebanks" / f"clauses.{each}" for each in ("xml", "conll09")]
    return {
        "en": thetamap.label_text(ENGLISH),
        "es": [*thetamap.label_files(SPANISH, *trees)],
        "ca": [*thetamap.label_files(CATALAN)],
    }


def with_opinions(sentence, draw):
    values = VALUES["en" if sentence.language == "en" else "es"]

    def label(old, layer):
        source = draw(st.sampled_from(["model", "gold", "user"]))
        value = draw(st.sampled_from(values[layer] + [NO_LABEL] * (source == "user")))
        return old if source == "model" else replace(old, **{source: value})

    verbs = tuple(
        replace(
            verb,
            verb_class=label(verb.verb_class, "class"),
            arguments=tuple(
                replace(a, propbank=label(a.propbank, "propbank"), role=label(a.role, "role"))
                for a in verb.arguments
            ),
        )
        for verb in sentence.parses[0].predicates
    )
    return replace(sentence, parses=(replace(sentence.parses[0], predicates=verbs),))


def given_labels(sentence):
    """The labels that are not a model's, by verb, head word and layer."""
    found = {}
    for verb in sentence.parses[0].predicates if sentence.parses else ():
        for argument, layer, label in edits.labels(verb):
            if label.source in ("gold", "user"):
                head = argument and sentence.text[slice(*argument.head)]
                found[verb.lemma, head, layer] = label.source, label.value
    return found


@pytest.mark.parametrize(
    ("language", "suffix"),
    [(each, s) for each in UNFIT for s in (*WRITTEN, ".thetamap") if s not in UNFIT[each]],
)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_each_label_keeps_its_source(engine, labelled, tmp_path, language, suffix, data):
    sentence = with_opinions(data.draw(st.sampled_from(labelled[language])), data.draw)
    path = tmp_path / f"out{suffix}"
    path.unlink(missing_ok=True)
    thetamap.write([sentence], path)
    (again,) = engine.label(list(thetamap.read(path, language=language)))
    if again.error:  # CoNLL-2012 has no trees, so these labels stay in the annotation.
        spans = [a for each in again.annotation for a in each.arguments]
        pairs = [(each.source, each.verb_class) for each in again.annotation]
        pairs += [p for a in spans for p in zip(a.sources, (a.propbank, a.role), strict=True)]
        found = {(source, value or None) for source, value in pairs if value is not None}
        assert found == set(given_labels(sentence).values())
    else:
        assert given_labels(again) == given_labels(sentence)
        decisions = {k: v for k, v in given_labels(sentence).items() if v[0] == "user"}
        (plain,) = thetamap.label_files(path, language=language)
        assert decisions.items() <= given_labels(plain).items()


@pytest.mark.parametrize("suffix", [".thetamap", ".jsonl"])
def test_every_kind_of_spanish_decision_outlives_labelling(command, tmp_path, suffix):
    project, again = tmp_path / "p.thetamap", tmp_path / "again.jsonl"
    command("label", SPANISH, "-o", project)
    with Project.open(project) as opened:

        def edit(name, place, *arguments):
            place = Place(*place)
            opened.apply(getattr(edits, name)(opened.sentence(place.sentence), place, *arguments))

        edit("set_label", (0, 0, 0), "role", "ins")
        edit("set_label", (0, 0, 1), "propbank", NO_LABEL)
        edit("set_label", (0, 0), "class", "D31")
        edit("comment", (0, 0), "Ask Ana")
        edit("set_status", (1, 0), "accepted")
        edit("set_status", (2, 0), "rejected")
        edit("remove_argument", (3, 0, 0))
        added = edits.argument_from_words(opened.sentence(4), Place(4, 0), (0, 2))
        edit("add_argument", (4, 0), added)
        opened.apply(edits.choose_reading(opened.sentence(5), 0))
    source = project.with_suffix(suffix)
    if source != project:
        command("export", project, "-o", source)
    assert command("label", source, "-o", again).status == 0
    before = list(thetamap.read(project))
    assert len({each.field for s in before for each in edits.decisions(s)}) == 7
    assert list(thetamap.read(again)) == before


def test_a_decision_on_words_that_are_no_slot_is_kept(command, tmp_path):
    rows = "A - (ARG0:user*", "big - *)", "dog - *", "barked bark (V*)", "again - *"
    path = tmp_path / "own.conll"
    lines = (f"d 0 {at} {w} - * {v} - {c}\n" for at, (w, v, c) in enumerate(map(str.split, rows)))
    path.write_text("# source = model\n" + "".join(lines))
    (record,) = command("label", path).records
    (verb,) = record["parses"][0]["predicates"]
    decided = [each for each in verb["arguments"] if each["propbank_source"] == "user"]
    assert [(each["span"], each["propbank"]) for each in decided] == [([0, 5], "ARG0")]


@pytest.mark.parametrize(
    ("source", "suffix", "kind"),
    [
        *((SPANISH, suffix, "ancora") for suffix in (".conllu", ".conll09", ".jsonl")),
        *((sample_data.PATHS[0], suffix, "english") for suffix in (".conll", ".mrs", ".jsonl")),
    ],
)
def test_predictions_are_neither_scored_nor_learned(command, tmp_path, source, suffix, kind):
    path = tmp_path / f"labelled{suffix}"
    assert command("label", source, "-o", path).status == 0
    scored = command("evaluate", kind, path)
    assert (scored.status, "a model's labels do not count" in scored.messages) == (1, True)
    assert command("train", kind, path, "-o", tmp_path / "a.model").status == 1


def test_only_the_decisions_among_predictions_are_scored(command, labelled, tmp_path):
    sentence = labelled["en"][0]
    (verb,) = sentence.parses[0].predicates
    verb = replace(verb, verb_class=Label(user="hit-18.1"))
    sentence = replace(sentence, parses=(replace(sentence.parses[0], predicates=(verb,)),))
    thetamap.write([sentence], tmp_path / "a.conll")
    assert thetamap.evaluate([tmp_path / "a.conll"]).rows()[0] == ("Class accuracy", 1, 0.0)


def test_conll_2009_has_its_sources_in_no_column_of_their_own(command, cases, tmp_path):
    source, path = cases / "treebanks" / "clauses.conll09", tmp_path / "out.conll09"
    command("label", source, "-o", path)
    before, after = (
        [e.split("\t") for e in p.read_text("utf-8").split("\n")] for p in (source, path)
    )
    assert list(map(len, before)) == list(map(len, after))
    assert [row[:7] + row[8:13] for row in before] == [row[:7] + row[8:13] for row in after]


@pytest.mark.parametrize("suffix", [".conllu", ".conll09"])
def test_a_sentence_with_an_error_keeps_its_place(command, tmp_path, suffix):
    first, second, *rest = SPANISH.read_text("utf-8").split("\n\n")
    broken = second.replace("\t0\troot", "\t1\troot")
    source, path = tmp_path / "in.conllu", tmp_path / f"out{suffix}"
    source.write_text("\n\n".join([first, broken, *rest]), "utf-8")
    command("label", source, "-o", path)
    before, after = list(thetamap.read(source)), list(thetamap.read(path))
    assert [(s.text, bool(s.error)) for s in after] == [(s.text, bool(s.error)) for s in before]
    assert before[1].text and "cycle" in before[1].error
    if suffix == ".conllu":
        block = path.read_text("utf-8").split("\n\n")[1].split("\n")
        block.remove(f"# error = {before[1].error}")
        assert block == broken.split("\n")
