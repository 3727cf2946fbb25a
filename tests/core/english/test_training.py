"""``thetamap train`` and ``evaluate``, on a tiny corpus of our own with labels made up for it."""

import itertools

import pytest

import thetamap.core as thetamap
from thetamap.core.english.models.loading import load_model
from thetamap.core.english.training import everyday
from thetamap.core.records import replace

PEOPLE, THINGS = ("Kim", "Lee", "Ada", "Omar"), ("vase", "window", "plate", "chair")


def conll(words, column):
    rows = (
        f"made 0 {at} {word} - - {'break break.01' if 'V=' in cell else '- -'} {cell}"
        for at, (word, cell) in enumerate(zip(words, column, strict=True))
    )
    return "\n".join(rows) + "\n\n"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Here things are broken off, which is split-23.2, and things that break get hurt."""
    path = tmp_path_factory.mktemp("made") / "made.conll"
    transitive = ["(ARG0=Agent*)", "(V=split-23.2*)", "(ARG1=Patient*", "*)", "*"]
    intransitive = ["(ARG1=Experiencer*", "*)", "(V=hurt-40.8.3-1-1*)", "*"]
    blocks = [
        *(conll([a, "broke", "the", b, "."], transitive) for a in PEOPLE for b in THINGS),
        *(conll(["The", thing, "broke", "."], intransitive) for thing in THINGS),
    ]
    path.write_text("".join(blocks))
    return path


def labelled(command, model, text, *options):
    (record,) = command("label", "--text", text, "--model", model, *options).records
    (verb,) = record["parses"][0]["predicates"]
    return verb["class"], [(each["propbank"], each["role"]) for each in verb["arguments"]]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--learner ML",
        "--learner ML --features naive --alignment published",
        "--learner SEM --class-edges",
        "--learner memory",
    ],
)
def test_each_learner_learns_the_corpus_and_copes_with_the_unseen(
    command, corpus, tmp_path, options
):
    models = tmp_path / "one.model", tmp_path / "two.model"
    for model in models:
        outcome = command("train", corpus, "-o", model, *options.split())
        assert outcome.status == 0, outcome.messages
    assert models[0].read_bytes() == models[1].read_bytes()
    wanted = "split-23.2", [("ARG0", "Agent"), ("ARG1", "Patient")]
    assert labelled(command, model, "Zoe broke the cup.") == wanted
    assert labelled(command, model, "Zoe broke the cup.", "--steps", 300) == wanted
    assert labelled(command, model, "The cup broke.")[0] == "hurt-40.8.3-1-1"
    assert labelled(command, model, "Zoe zorbled the cup in Rome.")[1][0][0] == "ARG0"


def test_the_default_model_from_scratch(corpus, tmp_path, monkeypatch, command):
    listed = everyday.numbered_lines
    # All the everyday sentences would take ten seconds to parse.
    monkeypatch.setattr(everyday, "numbered_lines", lambda path: itertools.islice(listed(path), 60))
    models = tmp_path / "one.model", tmp_path / "two.model"
    for model in models:
        report = thetamap.train([corpus], model, thetamap.TrainOptions(extend=False))
    assert len(report.instances) == 20
    assert models[0].read_bytes() == models[1].read_bytes()
    assert labelled(command, model, "Kim broke the vase.")[0] == "split-23.2"


def test_a_published_model_adds_corrections_to_what_it_was_trained_on(corpus, tmp_path):
    report = thetamap.train([corpus], tmp_path / "ml", thetamap.TrainOptions("ML"))
    model = load_model(tmp_path / "ml")

    def classes():
        return model.network("break").posteriors()["Class"]

    before = classes()
    model.teach("break", [replace(report.instances[0], verb_class="break-45.1")] * 20)
    expected = {"split-23.2": 16 / 40, "hurt-40.8.3-1-1": 4 / 40, "break-45.1": 20 / 40}
    assert classes() == pytest.approx(expected, abs=0.001)
    model.teach("break", [])
    assert classes() == before


def test_only_the_labels_that_were_asked_for_are_learned(command, corpus, tmp_path):
    model = tmp_path / "propbank.model"
    command(
        "train", corpus, "-o", model, "--learner", "ML", "--labels", "propbank", "--no-class-node"
    )
    assert labelled(command, model, "Zoe broke the cup.") == (
        None,
        [("ARG0", None), ("ARG1", None)],
    )


def test_an_option_of_another_learner_is_refused(command, corpus, tmp_path):
    outcome = command("train", corpus, "-o", tmp_path / "a.model", "--features", "naive")
    assert outcome.status == 1
    assert "--learner" in outcome.messages


def test_text_without_annotation_is_refused(command, cases, tmp_path):
    outcome = command("train", cases / "no-offsets.mrs", "-o", tmp_path / "a.model")
    assert outcome.status == 1
    assert "nothing to learn from" in outcome.messages


def test_evaluation_puts_the_baseline_beside_every_score(command, corpus, tmp_path):
    test = tmp_path / "test.conll"
    test.write_text(corpus.read_text().replace("the", "a").replace("The", "A"))
    report = tmp_path / "report"
    outcome = command(
        "evaluate", test, "--train", corpus, "--learner", "memory", "--report", report
    )
    assert outcome.status == 0, outcome.messages
    rows = {line.split(",")[0]: line for line in (report / "measures.csv").read_text().splitlines()}
    assert rows[""] == ",items,thetamap,baseline,memory"
    # The shipped model takes all of these for break-45.1.
    assert rows["Class accuracy"] == "Class accuracy,20,0.0,100.0,100.0"
    plots = {each.stem for each in report.glob("*.png")}
    assert plots == {"roles", "verbs", "confusion", "calibration"}


def test_the_paper_s_table_has_ten_rows(corpus, tmp_path):
    test = tmp_path / "test.conll"
    test.write_text(corpus.read_text().replace("the", "a").replace("The", "A"))
    rows = thetamap.evaluate([test], training=[corpus], paper=True).paper
    assert [row.published for row in rows][::9] == [78.41, 90.27]
    assert {(row.sampled, row.exact, row.baseline) for row in rows} == {(100, 100, 100)}


def test_evaluate_alone_says_what_it_needs(command):
    outcome = command("evaluate")
    assert outcome.status == 1
    assert "--data" in outcome.messages
