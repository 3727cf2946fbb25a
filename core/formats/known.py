"""The one table that maps a file to its format."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    extensions: tuple[str, ...] = ()
    signature: str | None = None
    """A pattern that finds the format in a file's first lines, whatever its extension."""
    writes: bool = False
    encoding: str = "utf-8"
    """Of files that it writes."""
    own_mark: str | None = None
    """A pattern that finds, in a file's first lines, that thetamap has written its labels."""
    names_documents: bool = False
    """Whether what thetamap writes says which document each sentence is from."""
    is_binary: bool = False
    """Then its extension alone tells it, and its module's ``write`` takes a stream of bytes."""

    @property
    def is_prose(self) -> bool:
        return self.module.startswith("text.")


_TABLE = r"(?im)^.{0,500}?\bkey\b.{0,500}\b(?:exported|role_source)\b"
PROFILE = Format("[incr tsdb()] profile", "mrs.profile")
TEXT = Format("plain text", "text.plain", (".txt", ".text"))
FORMATS = (
    PROFILE,
    Format(
        "ACE output",
        "mrs.ace",
        (".ace",),
        r"\A(?:\s*(?:NOTE|WARNING): .*\n)*\s*(?:SENT: |SKIP: |\(:(?:ninputs|copies|results) \."
        # With -q, only a derivation, a note or two empty lines tell it from other SimpleMRS.
        r"|\[ LTOP: .*\] ; +\(|(?:\[ LTOP: .*\n)+(?:NOTE: \d+ readings|\n\n(?:\[ LTOP|SKIP): ))",
    ),
    Format(
        "SimpleMRS",
        "mrs.enriched",
        (".mrs", ".simplemrs"),
        r"(?i)\A(?:\s*(?:#|;|NOTE: ).*\n)*"
        r'\s*\[\s*(?:<[^>]*>\s*)?(?:".*"\s*)?(?:L?TOP|INDEX|RELS)\s*:',
        True,
        own_mark=r"\[ verbnet_class<",
    ),
    Format(
        "MRS or DMRS in JSON",
        "mrs.mrs_json",
        (".json",),
        r'\A\s*(?:\[\s*\{|\{(?!.*"parses"))(?s:.*?)"(?:relations|nodes|results|parses)"\s*:',
    ),
    Format(
        "MRS, DMRS or Robust MRS in XML",
        "mrs.mrs_xml",
        (".mrx", ".dmrx", ".rmrs"),
        r"(?i)\A(?=\s*<)(?s:.*?)<[dr]?mrs(?:-list)?[\s>]",
    ),
    Format(
        "SimpleDMRS or DMRS in PENMAN",
        "mrs.dmrs_text",
        (".dmrs", ".penman"),
        r"\A(?:\s*#.*\n)*\s*(?:dmrs(?: \S+)?\s*\{|\(\w+ / \S+\s+:(?:lnk|carg|cvarsort) )",
    ),
    Format(
        "JSON Lines",
        "jsonl",
        (".jsonl", ".ndjson"),
        r'\A\s*\{.*"(?:text|parses)"\s*:',
        True,
        own_mark=r'\A\{"id":.*,"language":"\w+","error":',
        names_documents=True,
    ),
    Format(
        "HTML",
        "text.html",
        (".html", ".htm", ".xhtml"),
        r"(?i)\A(?>\s*(?:<\?xml[^>]*>|<!--(?s:.*?)-->))*\s*<(?:!doctype\s+)?html\b",
    ),
    Format(
        "AnCora XML", "treebanks.ancora_xml", (".xml",), r"\A\s*<(?s:.*?)(?:article|sentence)[\s>]"
    ),
    Format(
        "Universal Propositions",
        "treebanks.conllup",
        (".conllup",),
        r"\A# global\.columns =",
        True,
        own_mark="\n# source = model",
    ),
    Format(
        "CoNLL-U",
        "treebanks.conllu",
        (".conllu",),
        r"(?m)\A(?:\s*#.*\n)*\s*1(?:-\d+)?(?:(?:\t[^\t\n]*){5}\t(?:\d+|_)(?:\t[^\t\n]*){3}\t*"
        r"|(?:\t[^\t\n]*){5}\t\d+(?:\t[^\t\n]*){4,}"
        r"|(?: +\S+){2} +[A-Z_]+(?: +\S+){2} +(?:\d+|_)(?: +\S+){3} *)$",
        True,
        own_mark="(?:ArgTem|VerbClass)Source=model",
    ),
    Format(
        "CoNLL-2009",
        "treebanks.conll2009",
        (".conll09", ".conll2009"),
        r"\A(?:\s*#.*\n)*\s*1(?:[ \t]+\S+){7}(?:[ \t]+(?:\d+|_)){2}(?:[ \t]+[a-zA-Z_]\S*){2}",
        True,
        own_mark="[Pp]redSource=",
    ),
    Format("CESS trees", "treebanks.cess", (".tbf",), r"\A\s*\(\s*\(\s*S[-.*\w]*\s+\((?![A-Z]{2})"),
    Format(
        "CoNLL-2012 columns",
        "propbank.conll2012",
        (".conll", ".conll12", ".gold_conll", ".v4_gold_conll"),
        r"\A(?:\s*#.*\n)*\s*\S+[ \t]+\d+[ \t]+[01](?:[ \t]+\S+){2}[ \t]+\S*[-*]\S*(?:[ \t]+\S+){2}",
        True,
        own_mark="\n# source = model",
        names_documents=True,
    ),
    Format(
        "CSV",
        "tables.table",
        (".csv",),
        r"\A.*\bkey,.*,role_source\b",
        True,
        "utf-8-sig",
        _TABLE,
        True,
    ),
    Format(
        "TSV",
        "tables.tsv",
        (".tsv",),
        r"\A.*\bkey\t.*\trole_source\b",
        True,
        "utf-8-sig",
        _TABLE,
        True,
    ),
    Format(
        "Excel workbook",
        "tables.workbook",
        (".xlsx",),
        writes=True,
        own_mark=_TABLE,
        names_documents=True,
        is_binary=True,
    ),
    Format("Markdown", "text.markdown", (".md", ".markdown")),
    Format("Word", "text.word", (".docx",), is_binary=True),
    Format("PDF", "text.pdf", (".pdf",), is_binary=True),
    TEXT,
)
WRITTEN = (
    *(each for each in FORMATS if each.writes),
    Format("CoNLL-2012 with PropBank alone", "propbank.plain", (".plain_gold_conll",), writes=True),
    Format("CoNLL-2005 propositions", "propbank.props", (".props",), writes=True),
    Format("LaTeX examples", "examples", (".tex",), writes=True),
)
"""`FORMATS` are those that can be read."""
