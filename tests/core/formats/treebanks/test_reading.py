"""The four Spanish and Catalan formats. `cases/treebanks` has the same sentences in each."""

import gzip
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.formats.treebanks.clauses import MAX_WORDS
from thetamap.core.formats.treebanks.trees import MAX_DEPTH
from thetamap.core.formats.treebanks.verb_lexicon import read_frames

EXTENSIONS = ["xml", "tbf", "conll09", "conllu"]
CLAUSES = [
    ("ha roto", ["suj La niña", "mod no", "cd el jarrón", "cc en la cocina"]),
    ("Dijo", ["cd que la sopa está fría"]),
    ("está", [" que", "suj la sopa", "atr fría"]),
    ("cree", ["suj Luis", "cd que los vecinos pudieron comer pan ayer"]),
    ("pudieron comer", [" que", "suj los vecinos", "cd pan", "cc ayer"]),
]
ANNOTATION = [
    ("romper", "A11", ["ARG0 cau La niña", "ARG1 tem el jarrón", "ARGM loc en la cocina"]),
    ("decir", "A34", ["ARG1 pat que la sopa está fría"]),
    ("estar", "C21", ["ARG1 tem la sopa", "ARG2 atr fría"]),
    ("creer", "A21", ["ARG0 agt Luis", "ARG1 pat que los vecinos pudieron comer pan ayer"]),
    ("comer", "A21", ["ARG0 agt los vecinos", "ARG1 pat pan", "ARGM tmp ayer"]),
]


def read(path, language=None):
    return list(formats.read([path], formats.ReadOptions(language=language)))


def clauses(sentences):
    return [
        (
            " ".join(syntax.tokens[at].form for at in clause.group),
            [f"{s.function} {each.text[slice(*s.span)]}" for s in clause.siblings if s.span],
        )
        for each in sentences
        for syntax in [each.parses[0].syntax]
        for clause in syntax.clauses
    ]


def annotation(sentences):
    return [
        (
            verb.lemma,
            verb.verb_class,
            [
                f"{a.propbank} {a.role} {each.text[slice(*a.spans[0])]}"
                for a in verb.arguments
                if a.spans
            ],
        )
        for each in sentences
        for verb in each.annotation
    ]


def universal(*words):
    """CoNLL-U from "form lemma UPOS head relation"."""
    rows = (
        f"{number}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for number, (form, lemma, upos, head, relation) in enumerate(map(str.split, words), 1)
    )
    return "".join(rows) + "\n"


@pytest.fixture
def clean(cases):
    return lambda extension: (cases / "treebanks" / f"clauses.{extension}").read_text("utf-8")


@pytest.fixture
def saved(tmp_path):
    def save(extension, content):
        path = tmp_path / f"input.{extension}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_format_gives_the_same_clauses_and_annotation(cases, extension):
    sentences = read(cases / "treebanks" / f"clauses.{extension}")
    assert sentences[1].text == "Dijo que la sopa está fría ."
    assert {each.language for each in sentences} == {"es"}
    assert clauses(sentences) == CLAUSES
    assert annotation(sentences) == ANNOTATION


def test_roleless_functions_are_out_of_focus(cases):
    [clause] = read(cases / "treebanks" / "clauses.xml")[0].parses[0].syntax.clauses
    assert [each.function for each in clause.focus] == ["suj", "cd", "cc"]


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("\n\n", "\n\t\t\n\n"),
        lambda text: text.replace("\t", "  "),
        lambda text: text.rstrip(),
    ],
    ids=["bom", "crlf", "cr", "trailing-spaces", "empty-rows", "spaces", "no-last-newline"],
)
def test_files_as_editors_save_them(clean, saved, extension, change):
    # As .txt, so that the format has to be told from the content.
    assert annotation(read(saved("txt", change(clean(extension))))) == ANNOTATION


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_gzipped(clean, saved, extension):
    path = saved(f"{extension}.gz", gzip.compress(clean(extension).encode()))
    assert clauses(read(path)) == CLAUSES


def test_columns_that_went_through_a_spreadsheet(saved):
    words = ('" " PUNCT 2 punct', "Ven venir VERB 0 root", ", , PUNCT 2 punct", '"ya" ya X 2 dep')
    text = '# text = "Ven, ya\n' + universal(*words)
    quoted = text.replace('\t"\t"\t', '\t""""\t""""\t').replace("\t,\t,", '\t","\t","')
    quoted = quoted.replace('# text = "Ven, ya', '"# text = ""Ven, ya"\t\t')
    assert read(saved("conllu", quoted), "es") == read(saved("conllu", text), "es")


def test_latin_1(clean, saved):
    declared = clean("xml").replace("UTF-8", "ISO-8859-1")
    assert clauses(read(saved("xml", declared.encode("latin-1")))) == CLAUSES
    assert clauses(read(saved("tbf", clean("tbf").encode("latin-1") + b"\0\0"))) == CLAUSES
    assert clauses(read(saved("conllu", clean("conllu").encode("latin-1")))) == CLAUSES


def test_decomposed_accents_stay_in_the_text_and_not_in_the_lemmas(clean, saved):
    first = read(saved("conllu", unicodedata.normalize("NFD", clean("conllu"))))[0]
    token = first.parses[0].syntax.tokens[1]
    assert (first.text[slice(*token.span)], token.lemma) == ("nin\u0303a", "niña")


def test_a_parser_s_conll2009_has_only_the_predicted_columns(clean, saved):
    rows = [line.split("\t")[:12] for line in clean("conll09").splitlines()]
    blanked = (["_" if at in (2, 4, 6, 8, 10) else c for at, c in enumerate(row)] for row in rows)
    sentences = read(saved("conll09", "\n".join(map("\t".join, blanked))))
    assert (clauses(sentences), annotation(sentences)) == (CLAUSES, [])


def test_universal_relations_become_functions(saved):
    text = universal(
        *("Ana Ana PROPN 3 nsubj", "le él PRON 3 obj", "habló hablar VERB 0 root"),
        *("de de ADP 5 case", "cine cine NOUN 3 obl:arg", "y y CCONJ 7 cc"),
        "sonrió sonreír VERB 3 conj",
    )
    with_range = text.replace("4\tde", "4-5\tde cine" + "\t_" * 8 + "\n4\tde")
    assert clauses(read(saved("conllu", with_range))) == [
        ("habló", ["suj Ana", "ci le", "creg de cine"]),
        ("sonrió", []),
    ]


def test_a_copula_before_a_clause_is_no_passive(saved):
    text = universal(
        *("Eso eso PRON 6 nsubj:outer", "es ser AUX 6 cop", "que que SCONJ 6 mark"),
        *("Ana Ana PROPN 6 nsubj", "ha haber AUX 6 aux", "ganado ganar VERB 0 root"),
    ).replace("ganar\tVERB\t_", "ganar\tVERB\tvmp00sm")
    assert clauses(read(saved("conllu", text))) == [
        ("es", ["suj Eso", "atr que Ana ha ganado"]),
        ("ha ganado", [" que", "suj Ana"]),
    ]


def test_a_preposition_after_an_auxiliary_is_in_the_verb_group(saved):
    words = "Ana Ana PROPN 4 nsubj", "ha haber AUX 4 aux", "de de ADP 4 mark", "ir ir VERB 0 root"
    assert clauses(read(saved("conllu", universal(*words)), "es")) == [("ha de ir", ["suj Ana"])]


def test_a_free_relative_has_its_role_on_its_verb(saved):
    text = universal(
        *("El el DET 4 nsubj", "que que PRON 3 nsubj", "canta cantar VERB 1 acl:relcl"),
        "gana ganar VERB 0 root",
    ).replace("acl:relcl\t_\t_", "acl:relcl\t_\tArgTem=arg0:agt")
    assert annotation(read(saved("conllu", text), "es")) == [
        ("ganar", None, ["ARG0 agt El que canta"])
    ]


def test_the_language_is_told_from_the_words_or_asked_for(saved):
    catalan = universal("Els el DET 2 det", "gats gat NOUN 3 nsubj", "dormen dormir VERB 0 root")
    assert read(saved("conllu", catalan))[0].language == "ca"
    unclear = saved("conllu", universal("Marta Marta PROPN 2 nsubj", "canta cantar VERB 0 root"))
    with pytest.raises(InputError, match="--language es or --language ca"):
        read(unclear)
    assert read(unclear, "ca")[0].language == "ca"


@pytest.mark.parametrize(
    ("extension", "old", "new", "message"),
    [
        ("conllu", "\t5\tnsubj", "\t_\tnsubj", "line 3: the head is '_'"),
        ("conllu", "\t5\tnsubj", "\t1\tnsubj", "the heads form a cycle"),
        ("conllu", "\t5\tnsubj", "\t99\tnsubj", "the head of word 2 is not in the sentence"),
        ("conllu", "2\tniña", "3\tniña", "line 3: expected word number 2"),
        ("tbf", "no no))", "no no)", "line 1: this tree has too few closing brackets"),
        ("tbf", "no no))", "no no)))", "line 1: this tree has too many closing brackets"),
        ("conll09", "\targ0-cau", "\t_\targ0-cau", "line 2: 2 columns of roles for 1 predicate"),
    ],
)
def test_one_bad_sentence_does_not_stop_the_rest(clean, saved, extension, old, new, message):
    bad, *rest = read(saved(extension, clean(extension).replace(old, new, 1)))
    assert message in bad.error
    assert clauses(rest) == CLAUSES[1:]


@pytest.mark.parametrize(
    ("extension", "content", "message"),
    [
        ("xml", "<article>\n<sentence></article>", "line 2: malformed XML"),
        ("xml", "<html><p/></html>", "not AnCora XML"),
        ("xml", "<article>" + "<S>" * 10**5, f"limit of {MAX_DEPTH}"),
        ("xml", "<article><sentence>" + "<n/>" * 10**5, f"limit of {MAX_WORDS:,} words"),
        ("tbf", "(" * 10**5, f"limit of {MAX_DEPTH}"),
        ("tbf", "((S" + " (n y)" * 10**5, f"limit of {MAX_WORDS:,} words"),
        ("conllu", universal("y y CCONJ 0 root")[:-1] * 10**5, "is a blank line missing"),
    ],
    ids=["malformed", "foreign", "deep-xml", "wide-xml", "deep-brackets", "wide", "endless"],
)
def test_refusals(saved, extension, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(saved(extension, content), "es")


def test_the_longest_sentence_may_be_one_chain(saved):
    def chain(length):
        words = (f"dijo decir VERB {at} ccomp" for at in range(length))
        return read(saved("conllu", universal(*words)), "es")[0]

    assert len(chain(MAX_WORDS).parses[0].syntax.clauses) == MAX_WORDS
    assert f"limit of {MAX_WORDS:,} words" in chain(MAX_WORDS + 1).error


def test_a_verb_lexicon(tmp_path):
    with pytest.raises(InputError, match="no AnCora-Verb lexicon"):
        read_frames(tmp_path)
    (tmp_path / "ir.lex.xml").write_text(
        '<lexentry lemma="ir" type="verb"><sense><frame lss="B11.motion" type="default">'
        '<argument argument="arg4" function="cc" thematicrole="des">'
        '<constituent preposition="a"/></argument></frame></sense></lexentry>'
    )
    [frame] = read_frames(tmp_path)
    [argument] = frame.arguments
    assert (frame.verb_class, argument.role, argument.prepositions) == ("B11", "des", ("a",))


WORDS = ["es ser AUX", "puede poder VERB", "ir ir VERB", "de de ADP", "pan pan NOUN", "se él PRON"]
RELATIONS = ["nsubj", "obj", "obl", "case", "cop", "aux", "xcomp", "mark", "fixed", "conj", "expl"]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.integers(0), st.sampled_from(RELATIONS))))
def test_any_tree_that_a_parser_may_give_is_read(tmp_path_factory, choices):
    words = [
        f"{word} {head % (at + 1)} {relation}" for at, (word, head, relation) in enumerate(choices)
    ]
    path = tmp_path_factory.getbasetemp() / "random.conllu"
    path.write_text(universal("ve ver VERB 0 root") + universal(*words), "utf-8")
    for sentence in read(path, "es"):
        assert sentence.error is None
        for clause in sentence.parses[0].syntax.clauses:
            for sibling in clause.siblings:
                assert sibling.first <= sibling.head <= sibling.last
                assert 0 <= sibling.span[0] < sibling.span[1] <= len(sentence.text)
