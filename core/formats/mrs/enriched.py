"""SimpleMRS with classes and roles as extra EPs, which any MRS tool can read.

Each shares its verb's label, takes the verb's event as ARG1 and the filler as ARG2, and has the
class or role as its constant. The properties of its own variable say who gave it. Reading takes
these EPs out again, and passes an MRS that has none through as it is.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import TextIO
from urllib.parse import quote, unquote

from thetamap.core.errors import InputError
from thetamap.core.formats import ReadOptions, jsonl
from thetamap.core.formats.mrs import simplemrs
from thetamap.core.formats.tables.table_writer import one_line
from thetamap.core.graph import EP, STRING, Graph, read_mrs
from thetamap.core.records import Label, Predicate, Sentence, Span, replace

_PREDICATES = {"class": "verbnet_class", "propbank": "propbank_role", "role": "verbnet_role"}
_OTHER = "thetamap_label"
"""The predicate for a label of any other layer, which its property LAYER names."""
_LAYERS = {predicate: layer for layer, predicate in _PREDICATES.items()}
_CLOSING = re.compile(r"(?i)>\s*(?:HCONS\s*:\s*<[^>]*>\s*)?(?:ICONS\s*:\s*<[^>]*>\s*)?\]\s*$")
_EXTRA = re.compile(
    rf'\[\s*(?:{"|".join([*_LAYERS, _OTHER])})\b(?>(?:[^\]\["]++|\[[^\]\[]*+\]|{STRING})*)\]\s*'
)
_UNQUOTED = re.compile(r"""(?<=\[ )_\S*?[<>\[\]:"']\S*?_u_unknown(?:_rel)?(?=<|\s)""")


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    """The first reading of each sentence on a line. One without any is an MRS with no EPs."""
    for sentence in sentences:
        if sentence.language != "en":
            raise InputError("Spanish and Catalan have no MRS: choose another format")
        stream.write(one_line(_enriched(sentence)) + "\n")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for sentence in simplemrs.read(path, options):
        mrs = (sentence.parses[0].mrs or "") if sentence.parses else ""
        if mrs.endswith('" RELS: < > ]'):
            yield replace(sentence, parses=())
        elif "verbnet_class" in mrs:
            try:
                yield _restored(sentence, mrs)
            except (InputError, ValueError) as error:
                yield replace(sentence, parses=(), error=f"its labels are damaged: {error}")
        else:
            yield sentence


def _enriched(sentence: Sentence) -> str:
    surface = f"[ {_string(sentence.text)} " if sentence.text else "[ "
    mrs = (sentence.parses[0].mrs or "") if sentence.parses else ""
    opening, closing = simplemrs.OPENING.match(mrs), _CLOSING.search(mrs)
    if not opening or not closing or sentence.error:
        return f"{surface}RELS: < > ]"
    graph = read_mrs(mrs)
    numbers = count(max(map(int, re.findall(r"\b[a-z](\d+)\b", mrs)), default=0) + 1)
    extra = (ep for verb in sentence.parses[0].verbs for ep in _eps(verb, graph, numbers))
    # ACE does not quote the brackets in an unknown word, and pydelphin needs it to.
    own = _UNQUOTED.sub(lambda word: _string(word[0]), mrs[opening.end() : closing.start()])
    return f"{surface}{own.rstrip()} {''.join(extra)}{closing[0].rstrip()}"


def _eps(verb: Predicate, graph: Graph, numbers: Iterator[int]) -> Iterator[str]:
    own = _ep_at(graph, verb.node)
    handle = own.label if own else f"h{next(numbers)}"
    event = (own and own.variable) or f"e{next(numbers)}"

    def ep(layer: str, span: Span | None, label: Label, more: str, **given: object) -> str:
        probability = label.probability if label.source == "model" else None
        name = _PREDICATES.get(layer, _OTHER)
        given |= {"layer": layer if name == _OTHER else None}
        given |= {"source": label.source, "probability": probability}
        properties = " ".join(
            f"{key.upper()}: {_symbol(value)}"
            for key, value in given.items()
            if value not in (None, "")
        )
        link = f"<{span[0]}:{span[1]}>" if span else ""
        constant = f" CARG: {_string(label.value)}" if label.value else ""
        variable = f"e{next(numbers)} [ e {properties} ]"
        return f"[ {name}{link} LBL: {handle} ARG0: {variable} ARG1: {event}{more}{constant} ] "

    status = None if verb.status == "new" else verb.status
    about = {"lemma": verb.lemma, "node": verb.node, "status": status}
    for layer, label in verb.labels().items():
        yield ep(layer, verb.span, label, "", **about)
    for number, argument in enumerate(verb.arguments):
        head = _ep_at(graph, argument.node)
        filler = f" ARG2: {head.variable}" if head and head.variable else ""
        via = _ep_at(graph, argument.via)
        slot = None if via and via.predicate == argument.slot else argument.slot
        about = {"argument": number, "slot": slot, "node": argument.node}
        about |= {"via": argument.via, "head": argument.head and "{}-{}".format(*argument.head)}
        for layer, label in argument.labels().items():
            if label.value or label.source in ("gold", "user"):
                yield ep(layer, argument.span, label, filler, **about)


def _restored(sentence: Sentence, mrs: str) -> Sentence:
    graph = read_mrs(mrs)
    verbs: list[jsonl.JsonObject] = []
    arguments: dict[str | None, jsonl.JsonObject] = {}
    for ep in graph.eps:
        if ep.predicate in (*_LAYERS, _OTHER):
            given = {key.lower(): unquote(v) for key, v in graph.properties(ep.variable).items()}
            layer = _LAYERS.get(ep.predicate) or given.get("layer", "")
            node, via = (int(given[key]) if key in given else None for key in ("node", "via"))
            name = own.predicate if (own := _ep_at(graph, node)) else ""
            if layer == "class":
                record: jsonl.JsonObject = {"lemma": given.get("lemma", ""), "name": name}
                record |= {"status": given.get("status", "new"), "arguments": []}
                verbs.append(record)
                arguments = {}
            elif not verbs:
                raise InputError(f"{ep.predicate} comes before any verbnet_class")
            elif "argument" not in given and ep.predicate == _OTHER:
                record = verbs[-1]
            elif not (record := arguments.setdefault(given.get("argument"), {})):
                modifier = _ep_at(graph, via)
                slot = given.get("slot", modifier.predicate if modifier else "")
                slot = slot.upper() if re.fullmatch(r"arg\d?", slot) else slot
                head = list(map(int, given["head"].split("-"))) if "head" in given else None
                record |= {"slot": slot, "filler": name, "via": via, "head": head}
                verbs[-1]["arguments"].append(record)
            probability = float(given["probability"]) if "probability" in given else None
            record |= {"span": ep.span, "node": node, layer: ep.constant}
            record |= {f"{layer}_source": given.get("source"), f"{layer}_probability": probability}
    parse = {"source": "file", "mrs": _EXTRA.sub("", mrs), "predicates": verbs}
    return jsonl.from_record({"text": sentence.text, "parses": [parse]})


def _ep_at(graph: Graph, node: int | None) -> EP | None:
    return graph.eps[node] if node is not None and 0 <= node < len(graph.eps) else None


def _symbol(value: object) -> str:
    """Percent-encoded. To pydelphin, whatever starts with an underscore is a predicate."""
    return re.sub("^_", "%5F", quote(str(value), safe=""))


def _string(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
