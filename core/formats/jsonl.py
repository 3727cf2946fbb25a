"""JSON Lines: one record per sentence, with everything that thetamap knows about it.

A record is the sentence's own fields, except that each label is spread over plain keys. A key
with a ``_source`` beside it is a label, so a record can be read without its layers' declarations.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

import msgspec

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.records import Argument, Label, Parse, Predicate, Sentence, Span, replace
from thetamap.core.schemes import Layer, Owner, Scheme, all_layers, scheme_of

VERSION = 1

JsonObject = dict[str, Any]

_USUAL_KEYS = frozenset(Predicate.__struct_fields__ + Argument.__struct_fields__) | {
    name + ending
    for name in Predicate.FIELDS | Argument.FIELDS
    for ending in ("", "_probability", "_source", "_opinions")
}
# Legal inside JSON strings, but many programs end a line at them.
_LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence in sentences:
        line = msgspec.json.encode(to_record(sentence)).decode()
        for character, escape in _LINE_BREAKS.items():
            line = line.replace(character, escape)
        stream.write(line + "\n")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for number, line in numbered_lines(path):
        if line.strip():
            try:
                yield from_record(msgspec.json.decode(line))
            except (msgspec.ValidationError, InputError) as error:
                raise InputError(f"not a record of thetamap: {error}", path, number) from None
            except (msgspec.DecodeError, RecursionError) as error:
                cause = f"expected one JSON object on each line: {error}"
                raise InputError(cause, path, number) from None


def to_record(sentence: Sentence) -> JsonObject:
    """
    >>> to_record(Sentence("7", "It rains."))["parses"]
    []
    """
    return {
        "id": sentence.id,
        "text": sentence.text,
        "language": sentence.language,
        "error": sentence.error,
        "parses": [_parse_record(each, scheme_of(sentence.language)) for each in sentence.parses],
        "document": sentence.document,
        "position": sentence.position,
        **msgspec.to_builtins(replace(sentence, parses=())),
        **({"metadata": dict(sentence.metadata)} if sentence.metadata else {}),
        "version": VERSION,
    }


def from_record(record: object) -> Sentence:
    """The inverse of `to_record`. Only ``text`` or ``parses`` has to be there."""
    if not isinstance(record, dict) or not record.keys() & {"text", "parses"}:
        raise InputError("expected an object with the key “text” or “parses”")
    version = record.get("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"it has version {version}, from a newer thetamap: please upgrade")
    identifier = record.get("id")
    fields = {
        **{key: value for key, value in record.items() if value is not None},
        "id": "" if identifier is None else str(identifier),
        "parses": [_parse_fields(parse) for parse in _objects(record, "parses")],
        "metadata": _metadata_fields(record.get("metadata")),
    }
    try:
        sentence = msgspec.convert(fields, Sentence, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
    _check_offsets(sentence)
    return sentence


def _parse_record(parse: Parse, scheme: Scheme) -> JsonObject:
    verbs = [_predicate_record(predicate, scheme) for predicate in parse.predicates]
    record = {
        "source": parse.source,
        "score": parse.score,
        "mrs": parse.mrs,
        "predicates": [verb for verb in verbs if verb["status"] != "rejected"],
        "well_formed": parse.well_formed,
        **msgspec.to_builtins(replace(parse, predicates=())),
    }
    for index, verb in enumerate(verbs):
        if verb["status"] == "rejected":
            record.setdefault("rejected", []).append({**verb, "index": index})
    return record


def _predicate_record(predicate: Predicate, scheme: Scheme) -> JsonObject:
    record = {
        "lemma": predicate.lemma,
        "span": predicate.span,
        **_label_records(predicate, scheme.on("verb")),
        "arguments": [_argument_record(each, scheme) for each in predicate.arguments],
        "successor": predicate.successor,
        "status": predicate.status,
        **msgspec.to_builtins(replace(predicate, arguments=(), removed=(), other_labels=())),
    }
    record.pop("verb_class", None)
    if predicate.removed:
        record["removed"] = [_argument_record(each, scheme) for each in predicate.removed]
    return record


def _argument_record(argument: Argument, scheme: Scheme) -> JsonObject:
    record = {
        "slot": argument.slot,
        "head": argument.head,
        "span": argument.span,
        **msgspec.to_builtins(argument),
        **_label_records(argument, scheme.on("argument")),
    }
    record.pop("other_labels", None)
    return record


def _label_records(item: Predicate | Argument, layers: Iterable[Layer]) -> JsonObject:
    """Of each of these layers, and of any other on which the item has a label."""
    record: JsonObject = {}
    for layer in layers:
        record |= _label_record(layer.name, item.label(layer.name))
    for name, label in item.other_labels:
        record |= _label_record(name, label)
    return record


def _label_record(name: str, label: Label) -> JsonObject:
    source = label.source
    decided = source in ("gold", "user")
    record: JsonObject = {
        name: label.value,
        f"{name}_probability": 1.0 if decided else label.probability,
        f"{name}_source": source,
    }
    if decided:
        record[f"{name}_opinions"] = msgspec.to_builtins(label)
    return record


def _metadata_fields(given: object) -> list[tuple[str, str]]:
    """Other programs' records may have any values there."""
    pairs = given.items() if isinstance(given, dict) else ()
    return [
        (name, value if isinstance(value, str) else msgspec.json.encode(value).decode())
        for name, value in pairs
        if value is not None
    ]


def _parse_fields(record: JsonObject) -> JsonObject:
    verbs = [_predicate_fields(verb) for verb in _objects(record, "predicates")]
    for verb in _objects(record, "rejected"):
        verbs.insert(msgspec.convert(verb.get("index", len(verbs)), int), _predicate_fields(verb))
    return {"source": "file", **record, "predicates": verbs}


def _predicate_fields(record: JsonObject) -> JsonObject:
    return {
        **record,
        **_labels_in(record, Predicate.FIELDS, "verb"),
        "arguments": [_argument_fields(each) for each in _objects(record, "arguments")],
        "removed": [_argument_fields(each) for each in _objects(record, "removed")],
    }


def _argument_fields(record: JsonObject) -> JsonObject:
    return {**record, **_labels_in(record, Argument.FIELDS, "argument")}


def _labels_in(record: JsonObject, fields: Mapping[str, str], owner: Owner) -> JsonObject:
    """The fields of a verb or an argument that hold its labels."""
    found: JsonObject = {field: _label_fields(name, record) for name, field in fields.items()}
    if unknown := record.keys() - _USUAL_KEYS:
        declared = {layer.name for layer in all_layers() if layer.on == owner}
        names = (key for key in sorted(unknown) if key in declared or f"{key}_source" in record)
        others = ((name, _label_fields(name, record)) for name in names)
        found["other_labels"] = [each for each in others if each[1] != {"gold": None}]
    return found


def _label_fields(name: str, record: JsonObject) -> JsonObject:
    """The plain keys have the last word, since they are the ones that scripts change."""
    value, source = record.get(name), record.get(f"{name}_source")
    if source is None:
        return {"gold": value}
    source = str(source).strip().lower()
    if source not in ("model", "gold", "user"):
        raise InputError(f"{name}_source is “{source}”, not model, gold or user")
    if source == "model":
        return {"model": value or "", "probability": record.get(f"{name}_probability")}
    opinions = msgspec.convert(record.get(f"{name}_opinions") or {}, JsonObject)
    return {**opinions, "user": None, source: value or ""}


def _objects(record: JsonObject, key: str) -> list[JsonObject]:
    value = record.get(key) or []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise InputError(f"“{key}” is not a list of objects")
    return value


def _check_offsets(sentence: Sentence) -> None:
    spans: list[Span | None] = []
    for parse in sentence.parses:
        for predicate in parse.predicates:
            spans.append(predicate.span)
            spans += (span for each in predicate.arguments for span in (each.head, each.span))
    for start, end in filter(None, spans):
        if not 0 <= start <= end <= (len(sentence.text) or end):
            raise InputError(f"the offsets [{start}, {end}] lie outside the text")
