"""``thetamap label`` on English, as a user runs it."""

import json
import zipfile

import pytest

import thetamap.core as thetamap
from thetamap.core.files import resource
from thetamap.core.lexicon import verbnet


def verbs(record, reading=0):
    return {each["lemma"]: each for each in record["parses"][reading]["predicates"]}


def labels(verb, layer="role"):
    return {each["slot"]: each[layer] for each in verb["arguments"]}


def test_the_record_of_a_typed_sentence(command):
    (record,) = command("label", "--text", "Farmers expect showers.").records
    assert (record["text"], record["language"]) == ("Farmers expect showers.", "en")
    assert record["error"] is None
    assert record["parses"][0]["source"] == "builtin"
    verb = verbs(record)["expect"]
    assert (verb["span"], verb["class"], verb["class_source"]) == ([8, 14], "wish-62", "model")
    first = verb["arguments"][0]
    assert (first["slot"], first["head"], first["span"]) == ("ARG1", [0, 7], [0, 7])
    assert (first["propbank"], first["role"]) == ("ARG0", "Experiencer")
    assert (first["propbank_source"], first["role_source"]) == ("model", "model")
    assert 0.5 < first["role_probability"] <= 1


@pytest.mark.parametrize(
    ("text", "verb_class", "roles"),
    [
        ("The vase broke.", "break-45.1", ["Patient"]),
        ("She broke the vase with a hammer.", "break-45.1", ["Agent", "Patient", "Instrument"]),
        ("The noise frightened the baby.", "amuse-31.1", ["Stimulus", "Experiencer"]),
        ("I love you.", "admire-31.2-1", ["Experiencer", "Stimulus"]),
        ("They loaded hay onto the cart.", "spray-9.7-2", ["Agent", "Theme", "Destination"]),
        ("They loaded the cart with hay.", "spray-9.7-2", ["Agent", "Destination", "Theme"]),
        ("Kim gave Lee a pear.", "give-13.1-1", ["Agent", "Theme", "Recipient"]),
    ],
)
def test_everyday_sentences(command, text, verb_class, roles):
    (verb,) = verbs(command("label", "--text", text).records[0]).values()
    assert (verb["class"], list(labels(verb).values())) == (verb_class, roles)


def test_modifiers_get_labels(command):
    (record,) = command("label", "--text", "They didn't leave yesterday.").records
    found = labels(verbs(record)["leave"], "propbank")
    assert set(found.values()) == {"ARG0", "ARGM-NEG", "ARGM-TMP"}


def test_saved_ace_output(command, cases):
    both, skipped, fragment = command("label", cases / "ace-output.txt").records
    assert labels(verbs(both, 0)["stay"]).keys() != labels(verbs(both, 1)["stay"]).keys()
    assert skipped["text"]
    assert skipped["parses"] == []
    assert verbs(fragment) == {}


def test_an_old_grammar(command, cases):
    (record,) = command("label", cases / "old-grammar.mrs").records
    assert labels(verbs(record)["expect"]) == {"ARG1": "Experiencer", "ARG2": "Theme"}


def test_no_offsets(command, cases):
    verb = verbs(command("label", cases / "no-offsets.mrs").records[0])["break"]
    assert (verb["class"], labels(verb)) == ("break-45.1", {"ARG1": "Patient"})
    assert verb["span"] is verb["arguments"][0]["head"] is verb["arguments"][0]["span"] is None


def test_unknown_words(command, cases):
    verb = verbs(command("label", cases / "unknown-words.txt").records[0])["defenestrate"]
    assert labels(verb, "propbank") == {"ARG1": "ARG0", "ARG2": "ARG1"}
    assert "never saw" in verb["backoff"]


def test_an_ill_formed_parse(command, cases):
    (record,) = command("label", cases / "ill-formed.mrs").records
    assert record["parses"][0]["well_formed"] is False
    assert labels(verbs(record)["open"])["ARG1"] == "Patient"


def test_every_verb_in_verbnet_gets_one_of_its_classes_and_that_class_s_roles(tmp_path):
    lexicon = verbnet.load()
    lemmas = list(filter(str.isalpha, lexicon.verbs))[::3]
    template = (
        "[ RELS: < [ _cook_n_1 LBL: h4 ARG0: x3 ] [ _{}_v_1 LBL: h1 ARG0: e2 ARG1: x3 ARG2: x5 ]"
        " [ _pot_n_1 LBL: h6 ARG0: x5 ] > ]\n"
    )
    (tmp_path / "all.mrs").write_text("".join(map(template.format, lemmas)))
    for sentence in thetamap.label_files(tmp_path / "all.mrs", jobs=1):
        (verb,) = sentence.parses[0].predicates
        roles = {each.role.value for each in verb.arguments}
        assert roles <= {None, *lexicon.classes[verb.verb_class.value].roles}, verb.lemma
        assert 0 < verb.verb_class.probability <= 1


def test_mcmc_is_seeded_and_comes_close_to_exact_inference(command):
    words = "label", "--text", "She left the room."
    exact = verbs(command(*words).records[0])["leave"]
    once, again = (command(*words, "--steps", 1500).records for _ in range(2))
    assert once == again
    sampled = verbs(once[0])["leave"]
    assert (sampled["class"], labels(sampled)) == (exact["class"], labels(exact))
    assert sampled["class_probability"] == pytest.approx(exact["class_probability"], abs=0.12)


def test_one_bad_sentence_keeps_its_record_and_is_counted(command, cases, tmp_path):
    good = (cases / "no-offsets.mrs").read_text()
    (tmp_path / "mixed.mrs").write_text(good + good.replace("LBL: h1", "h1") + good)
    outcome = command("label", tmp_path / "mixed.mrs")
    assert [bool(each["error"]) for each in outcome.records] == [False, True, False]
    assert "1 with an error" in outcome.messages


def test_a_missing_file_gives_one_line(command, tmp_path):
    outcome = command("label", tmp_path / "gone.mrs", "-o", tmp_path / "out.jsonl")
    assert (outcome.status, outcome.messages.count("\n")) == (1, 1)
    assert "gone.mrs" in outcome.messages
    assert not list(tmp_path.iterdir())


def rewritten(path, name, content):
    with zipfile.ZipFile(resource("english.model")) as old, zipfile.ZipFile(path, "w") as new:
        for each in old.namelist():
            new.writestr(each, content if each == name else old.read(each))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(b"cos\nsystem\n(S'true'\ntR."), "not a thetamap model"),
        (lambda path: path.write_bytes(resource("english.model").read_bytes()[:9000]), "damaged"),
        (lambda path: rewritten(path, "data.json", "[]"), "damaged"),
        (lambda path: rewritten(path, "class weights.npy", b"\x93NUMPY"), "damaged"),
        (lambda path: path.write_bytes(resource("verbnet.zip").read_bytes()), "VerbNet table"),
        (
            lambda path: rewritten(
                path, "thetamap.json", json.dumps({"kind": "English model", "version": 99})
            ),
            "newer version",
        ),
    ],
)
def test_a_damaged_or_foreign_model_gets_a_plain_message(command, cases, tmp_path, damage, message):
    damage(tmp_path / "bad.model")
    outcome = command("label", cases / "no-offsets.mrs", "--model", tmp_path / "bad.model")
    assert (outcome.status, outcome.output, outcome.messages.count("\n")) == (1, "", 1)
    assert message in outcome.messages
