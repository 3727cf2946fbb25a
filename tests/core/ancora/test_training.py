"""Training, selection and evaluation through the commands, on a small made-up corpus."""

import json
import random
import re
import tarfile

import pytest
from click.testing import CliRunner

from thetamap.core import api
from thetamap.core.ancora.evaluation.scores import score
from thetamap.core.ancora.features.pool import GROUPS, PUBLISHED
from thetamap.core.ancora.model import AncoraModel
from thetamap.core.ancora.training import trainer as training
from thetamap.core.ancora.training.corpus import read_documents
from thetamap.core.ancora.training.selection import select_features
from thetamap.core.cli import thetamap
from thetamap.core.errors import Cancelled, InputError
from thetamap.core.learning.ib1.folds import CrossValidation
from thetamap.core.learning.ib1.learner import IB1
from thetamap.core.learning.ib1.selection import SelectionOptions, select
from thetamap.core.learning.ib1.votes import VoteOptions
from thetamap.core.learning.rows import Instances
from thetamap.core.pipeline.engine import Engine
from thetamap.core.records import Label, replace

VERBS = {
    "romper": ("a11", "Arg0-CAU", "Arg1-TEM"),
    "comer": ("a21", "Arg0-AGT", "Arg1-PAT"),
    # Unlike AnCora, so that a label shows which model gave it.
    "construir": ("d21", "Arg0-EXP", "Arg1-EXT"),
}
NOUNS = [f"ciudad{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
ADJUNCTS = {"verano": "TMP", "enero": "TMP", "casa": "LOC", "clase": "LOC"}


def tree(chance, verb):
    verb_class, subject, thing = VERBS.get(verb, VERBS["comer"])
    one, other, adjunct = *chance.sample(NOUNS, 2), chance.choice(list(ADJUNCTS))
    return (
        f"((S (sn-SUJ-{subject} (espec (da0mp0 los el)) (grup.nom (ncmp000 {one} {one})))"
        f" (grup.verb-{verb_class} (vmis3p0 {verb[:-2]}ieron {verb}))"
        f" (sn-CD-{thing} (ncms000 {other} {other}))"
        f" (sp-CC-ArgM-{ADJUNCTS[adjunct]} (prep (sps00 en en)) (sn (ncms000 {adjunct} {adjunct})))"
        "))\n"
    )


def run(*words):
    result = CliRunner().invoke(thetamap, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def row(output, start):
    """The numbers in the first row of a table that starts so."""
    line = re.search(rf"(?m)^\s*{start}(.*)", output)[1]
    return [float(each.replace(",", "")) for each in re.findall(r"[\d.,]+", line)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("corpus"), random.Random(0)
    for part in ("3LB-CAST", "CESS-CAST"):
        (folder / part).mkdir()
        for number in range(25):
            trees = "".join(tree(chance, verb) for verb in VERBS)
            (folder / part / f"{part[0]}{number}.tbf").write_text(trees, "utf-8")
    return folder


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "own.model"
    run("train", "ancora", corpus, "--hold-out", "test", "-o", path)
    return path


def test_label_uses_a_trained_model(model, tmp_path):
    (tmp_path / "new.tbf").write_text(tree(random.Random(1), "construir"), "utf-8")
    [verb] = json.loads(run("label", tmp_path / "new.tbf", "--model", model))["parses"][0][
        "predicates"
    ]
    assert [verb["class"], *(each["role"] for each in verb["arguments"][:2])] == [
        "D21",
        "exp",
        "ext",
    ]


def test_an_archive_in_any_order_trains_the_same_bytes(corpus, model, tmp_path):
    with tarfile.open(tmp_path / "corpus.tar.gz", "w:gz") as archive:
        for file in sorted(corpus.rglob("*.tbf"), reverse=True):
            archive.add(file, file.relative_to(corpus))
    run("train", "ancora", tmp_path / "corpus.tar.gz", "--hold-out", "test", "-o", tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == model.read_bytes()


def test_evaluation_keeps_to_held_out_documents(corpus, model):
    held_out = sum(each.split == "test" for each in read_documents([corpus]))
    output = run("evaluate", "ancora", corpus, "--model", model)
    assert f"Held-out documents: {held_out}." in output
    annotated, precision, recall, f1, perfect, baseline, _ = row(output, r"all +roles \(SR\)")
    assert (annotated, precision, recall, f1, perfect) == (9 * held_out, 100, 100, 100, 100)
    assert 60 < baseline < 100
    assert row(output, "ARG0 exp +experiencer") == [held_out, 100, 100, 100]
    assert min(*row(output, "IB1 alone"), *row(output, "Linear model alone")) > baseline


def test_a_model_is_never_scored_on_its_training_documents(corpus, tmp_path):
    run("train", "ancora", corpus, "--learner", "memory", "-o", tmp_path / "all.model")
    with pytest.raises(InputError, match="no annotated documents are left"):
        run("evaluate", "ancora", corpus, "--model", tmp_path / "all.model")


def test_test_documents_never_stand_in_for_development_ones(corpus, model):
    with pytest.raises(InputError, match="no annotated documents are left"):
        run("evaluate", "ancora", corpus, "--model", model, "--development")


def test_the_paper_s_set_up_stands_beside_its_figures(corpus):
    output = run("evaluate", "ancora", corpus, "--paper", "--ablation")
    assert row(output, r"3LB +roles \(SR\)")[-1] == 83.10
    assert row(output, r"CESS +classes \(SC\)")[-1] == 89.89
    assert "Gain ratio" in output
    # Without the lexicon, nothing tells the three verbs apart.
    classes = output.partition("IB1 alone on classes")[2]
    assert row(classes, "nothing") == [0, 100, 0]
    assert row(classes, "group: lexicon")[-1] > 30


def test_scores_count_missed_wrong_and_spurious_arguments(cases):
    [sentence] = Engine().label(list(api.read(cases / "treebanks" / "clauses.xml"))[:1])
    [verb] = sentence.parses[0].predicates
    subject, thing, _ = verb.arguments
    right = replace(subject, propbank=Label("ARG0"), role=Label("cau"))
    half_right = replace(thing, propbank=Label("ARG1"), role=Label("pat"))
    verb = replace(verb, verb_class=Label("A12"), arguments=(right, right, half_right, half_right))
    scores = score([replace(sentence, parses=(replace(sentence.parses[0], predicates=(verb,)),))])
    assert scores.roles.measures() == pytest.approx((3, 100 / 4, 100 / 3, 200 / 7))
    assert (scores.groups.f1, scores.classes.f1, scores.perfect["both"]) == (100, 0, [False])


def test_lexicon_features_never_come_from_an_instance_s_own_document(tmp_path):
    chance = random.Random(2)
    (tmp_path / "a.tbf").write_text(tree(chance, "romper") * 2 + tree(chance, "comer"), "utf-8")
    (tmp_path / "b.tbf").write_text(tree(chance, "comer"), "utf-8")
    names = ["verb lemma", "allows ARG0 cau", "allows ARG0 agt", "usual class"]
    found = training.TrainingSet(read_documents([tmp_path]), training.AncoraTrainOptions())
    assert set(found.instances("role", names).rows) == {
        ("romper", "no", "no", "-"),
        ("comer", "no", "yes", "A21"),
    }


def test_a_user_s_lexicon_takes_the_place_of_the_corpus_s(corpus, tmp_path):
    (tmp_path / "comer.lex.xml").write_text(
        '<lexentry lemma="comer" type="verb"><sense><frame lss="C11.x" type="default">'
        '<argument argument="arg0" function="suj" thematicrole="src"/></frame></sense></lexentry>'
    )
    run("train", "ancora", corpus, "--lexicon", tmp_path, "-o", tmp_path / "m")
    lexicon = AncoraModel.load(tmp_path / "m").lexicon
    assert (lexicon.frames("comer"), lexicon.frames("romper")) == (
        [("C11", 1), ("ARG0 src", 1)],
        [],
    )


def test_the_published_pool_has_the_paper_s_groups():
    groups = [GROUPS[name] for name in PUBLISHED["role"]]
    assert set(groups) == {"verb", "sibling", "content word", "clause", "lexicon"}
    assert groups.count("lexicon") == 43
    assert {"verb lemma", "function", "sibling 8 word 1"}.isdisjoint(PUBLISHED["class"])


def test_a_pronoun_joined_to_the_verb_counts_as_if_it_stood_apart(tmp_path):
    text = tree(random.Random(3), "romper").replace("vmis3p0 rompieron", "vmn0000 rompérsele")
    (tmp_path / "a.tbf").write_text(text, "utf-8")
    found = training.TrainingSet(read_documents([tmp_path], "es"), training.AncoraTrainOptions())
    assert found.instances("class", ["voice", "complements"]).rows == [("pronominal", "cd ci")]


def test_transfer_reads_catalan_through_the_glossary_and_cognates(model, tmp_path):
    run("train", "transfer", "--model", model, "-o", tmp_path / "ca.model")
    chance = random.Random(4)
    text = "".join(tree(chance, verb) for verb in ("trencar", "bastir", "construïr"))
    (tmp_path / "ca.tbf").write_text(text, "utf-8")
    found = api.label_files(tmp_path / "ca.tbf", language="ca", model=tmp_path / "ca.model")
    assert [each.parses[0].predicates[0].verb_class.value for each in found] == [
        "A11",
        "D21",
        "D21",
    ]


def test_a_catalan_ud_treebank_trains_in_one_command(corpus, model, tmp_path):
    treebank, own = tmp_path / "ca.conllu", tmp_path / "ca.model"
    api.write(api.label_files(corpus, model=model), treebank)
    # UD AnCora has roles and no classes.
    treebank.write_text(
        re.sub(r"(VerbClass|\w+Source)=\w+", "_", treebank.read_text("utf-8")), "utf-8"
    )
    run("train", "ancora", treebank, "--language", "ca", "-o", own)
    [verb] = list(api.label_files(treebank, language="ca", model=own))[2].parses[0].predicates
    assert verb.arguments[0].role.value == "exp"
    assert verb.verb_class.value.startswith("A")  # Lent by the shipped model.


def test_a_project_trains_by_its_annotation_and_not_by_its_predictions(corpus, tmp_path):
    run("label", corpus / "3LB-CAST", "-o", tmp_path / "p.thetamap")
    run("train", "ancora", tmp_path / "p.thetamap", "--from-scratch", "-o", tmp_path / "m")
    frames = dict(AncoraModel.load(tmp_path / "m").lexicon.frames("construir"))
    assert (frames["D21"], frames["ARG0 exp"], frames.get("ARG0 agt")) == (25, 25, None)


def test_training_without_roles_is_refused(tmp_path):
    (tmp_path / "a.tbf").write_text("((S (grup.verb (vmis3p0 comieron comer))))", "utf-8")
    with pytest.raises(InputError, match="no Spanish or Catalan trees with roles"):
        run("train", "ancora", tmp_path / "a.tbf", "-o", tmp_path / "m")


def instances(count=300):
    """The label depends on "first" and "second". "misleading" names a row and nothing else."""
    chance, rows, labels = random.Random(5), [], []
    for _ in range(count):
        first, second = chance.choice("ab"), chance.choice("cde")
        rows.append((first, str(chance.randrange(count // 2)), "x", second))
        labels.append(first + second if chance.random() < 0.8 else chance.choice(["ac", "be"]))
    documents = [at // 10 for at in range(count)]
    return Instances(("first", "misleading", "constant", "second"), rows, labels, documents)


def test_cross_validation_counts_what_ib1_gets_right_in_each_fold():
    data, right = instances(), 0
    rows = data.only(["first", "misleading", "second"])
    for fold in range(10):
        tested = [at for at, document in enumerate(data.documents) if document % 10 == fold]
        stored = [at for at in range(len(rows)) if at not in tested]
        learner = IB1([rows[at] for at in stored], [data.labels[at] for at in stored])
        answers = learner.predict([rows[at] for at in tested])
        right += sum(data.labels[at] == each for at, each in zip(tested, answers, strict=True))
    validation = CrossValidation(data, 10, None, VoteOptions())
    assert validation.correct(["first", "misleading"], "second", lambda: None) == right


def test_only_a_bidirectional_search_drops_a_feature():
    basic = ["first", "constant"]
    forward = select(instances(), basic, SelectionOptions("forward")).features
    assert {"constant", "second"} <= set(forward)
    both_ways = select(instances(), basic, SelectionOptions("bidirectional")).features
    assert set(both_ways) == set(forward) - {"constant"}


def test_a_stopped_selection_goes_on_from_where_it_was(corpus, tmp_path):
    def attempt(output, stop_at=None):
        calls = []

        def progress(stage, done, total):
            if stage.startswith("Selecting"):
                calls.append((stage, done))
                if done == stop_at:
                    raise Cancelled

        search = SelectionOptions(folds=2, passes=1)
        select_features([corpus / "3LB-CAST"], output, "published", search, progress=progress)
        return calls

    with pytest.raises(Cancelled):
        attempt(tmp_path / "resumed.json", stop_at=40)
    assert attempt(tmp_path / "resumed.json")[0] == ("Selecting features, pass 1 (role)", 40)
    assert [each.name for each in tmp_path.iterdir()] == ["resumed.json"]

    whole = tmp_path / "whole.json"
    flags = "--pool", "published", "--folds", 2, "--passes", 1
    run("train", "features", corpus / "3LB-CAST", *flags, "-o", whole)
    assert whole.read_bytes() == (tmp_path / "resumed.json").read_bytes()
    run("train", "ancora", corpus, "--features", whole, "--learner", "memory", "-o", tmp_path / "m")
    chosen = json.loads(whole.read_text("utf-8"))["role"]["features"]
    assert list(AncoraModel.load(tmp_path / "m").roles.features) == chosen


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "not a file that `thetamap train features` wrote"),
        ('{"version": 99}', "needs a newer version"),
        ('{"version": 1, "role": {"features": ["x"]}, "class": {"features": []}}', "named 'x'"),
    ],
)
def test_a_bad_selection_is_refused(corpus, tmp_path, content, message):
    (tmp_path / "f.json").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        run("train", "ancora", corpus, "--features", tmp_path / "f.json", "-o", tmp_path / "m")
