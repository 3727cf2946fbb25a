import pytest

from thetamap.core.errors import InputError
from thetamap.core.formats.corpora import ewt, pmb, semcor

# Word, Penn tag, head, relation, roleset, and the columns of "did" and "give".
WEB = [
    ("The", "DT", 2, "det", "-", "*", "(ARG0*"),
    ("cook", "NN", 5, "nsubj", "-", "*", "*)"),
    ("did", "VBD", 5, "aux", "do.01", "(V*)", "*"),
    ("n't", "RB", 5, "advmod", "-", "*", "(ARGM-NEG*)"),
    ("give", "VB", 0, "root", "give_up.07", "*", "(V*"),
    ("up", "RP", 5, "compound:prt", "-", "*", "*)"),
    ("singing", "VBG", 5, "xcomp", "-", "*", "(ARG1*)"),
]
CLAUSES = """%%% I fed the hens .
% I [0...1]
b1 feed "v.02" e1      % fed [2...5]
b1 Agent e1 "speaker"  % fed [2...5]
b1 Recipient e1 x1     % fed [2...5]
b1 hen "n.01" x1       % hens [10...14]
"""
COLUMNS = r"""# newdoc id = p1
# raw sent = Ann's aunt has sent him a card from Oslo.
Ann Ann ann PER n female.n.02 []
's 's 's HAS (np/(n/pp))\np O [Of]
aunt aunt aunt ROL n/pp aunt.n.01 []
has has have NOW (s:dcl\np)/(s:pt\np) O []
sent sent send EXT ((s:pt\np)/np)/np send.v.03 [Recipient,Theme,Agent]
him him male PRO np male.n.02 []
a a a DIS np/n O []
card card card CON n card.n.01 []
from from from REL ((s\np)\(s\np))/np O [Source]
Oslo Oslo oslo GPE n city.n.01 []
"""


def words(sentence, *spans):
    return " ".join(sentence.text[start:end] for start, end in spans)


def web_treebank(folder, rows=WEB, newline="\n"):
    (folder / "ewt.dev.txt").write_text("mail/00/a.xml\n")
    skeleton = [f"a 0 {n} [WORD] {r[1]} * - {' '.join(r[4:])}" for n, r in enumerate(rows)]
    tree = [f"{n}\t{r[0]}\t{r[0]}\t_\t_\t_\t{r[2]}\t{r[3]}\t_\t_" for n, r in enumerate(WEB, 1)]
    tree[:0] = ["# text = The cook didn't give up singing"]
    tree[3:3] = ["3-4\tdidn't" + "\t_" * 8]
    for name, lines in (("gold_skel", skeleton), ("conllu", tree)):
        (folder / f"a.xml.{name}").write_text("\n".join(lines) + "\n\n", newline=newline)
    return list(ewt.read(folder, folder, "dev"))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_web_treebank_has_main_verbs_with_their_phrases_and_heads(tmp_path, newline):
    [sentence] = web_treebank(tmp_path, newline=newline)
    [verb] = sentence.verbs
    assert (words(sentence, verb.span), verb.roleset) == ("give", "give_up.07")
    assert [
        (each.propbank, words(sentence, *each.spans), words(sentence, each.head))
        for each in verb.fillers
    ] == [("ARG0", "The cook", "cook"), ("ARGM-NEG", "n't", "n't"), ("ARG1", "singing", "singing")]
    assert words(sentence, *sentence.undecided) == "singing"


def test_a_skeleton_with_other_tokens_is_left_out(tmp_path):
    assert web_treebank(tmp_path, WEB[:-1]) == []


@pytest.mark.parametrize(
    "rows", [[row[:-1] for row in WEB], [(*row[:-1], "(ARG0*") for row in WEB]]
)
def test_a_damaged_skeleton_is_named(tmp_path, rows):
    with pytest.raises(InputError, match=r"a\.xml\.gold_skel"):
        web_treebank(tmp_path, rows)


def test_semcor_is_running_text_in_two_parts(tmp_path):
    forms = ["``", "Ann_Lee", "gave_up", "''", "."]
    text = "".join(f'<wf id="w{n}" sent="1">{form}</wf>' for n, form in enumerate(forms))
    term = """<term pos="VB" lemma="give_up"><span><target id="w2"/></span><externalReferences>
        <externalRef reftype="lexical_key" reference="2:42:00::"/></externalReferences></term>"""
    for number in range(30):
        (tmp_path / f"br-{number}.naf").write_text(f"<NAF>{text}{term}</NAF>")
    development, training = (list(semcor.read(tmp_path, part)) for part in (True, False))
    assert len(development) + len(training) == 30
    assert 0 < len(development) < 8
    [verb] = training[0].verbs
    assert training[0].text == "“Ann Lee gave up”."
    assert (words(training[0], verb.span), verb.sense) == ("gave", "give_up%2:42:00")


def test_the_meaning_banks_clauses_have_the_fillers_that_have_words(tmp_path):
    (tmp_path / "dev.txt").write_text(CLAUSES)
    (tmp_path / "dev.txt.raw").write_text("I fed the hens.\n")
    [sentence] = pmb.read_clauses(tmp_path, "dev")
    [verb] = sentence.verbs
    assert verb.sense == "feed.v.02"
    assert [(f.role, words(sentence, *f.spans)) for f in verb.fillers] == [("Recipient", "hens")]


def test_the_meaning_banks_columns_give_each_role_to_its_noun(tmp_path):
    lines = (line if line[0] == "#" else line.replace(" ", "\t") for line in COLUMNS.splitlines())
    (tmp_path / "train.conll").write_text("\n".join(lines))
    [sentence] = pmb.read_columns(tmp_path, "train")
    found = {each.role: words(sentence, *each.spans) for each in sentence.verbs[0].fillers}
    assert found == {"Agent": "aunt", "Recipient": "him", "Theme": "card", "Source": "Oslo"}


@pytest.mark.parametrize(
    ("read", "message"),
    [
        (lambda folder: ewt.read(folder, folder, "dev"), "no ewt.dev.txt"),
        (lambda folder: semcor.read(folder, True), "no SemCor files"),
        (lambda folder: pmb.read_clauses(folder, "dev"), "no dev.txt"),
    ],
)
def test_a_folder_without_the_corpus_is_refused(tmp_path, read, message):
    with pytest.raises(InputError, match=message):
        list(read(tmp_path))
