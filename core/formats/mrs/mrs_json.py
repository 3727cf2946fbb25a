"""MRS and DMRS in JSON: an array, one object after another, or answers of the DELPH-IN web API."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from delphin.codecs import dmrsjson, mrsjson, simplemrs

from thetamap.core.errors import InputError
from thetamap.core.files import MAX_LINE, open_text
from thetamap.core.formats import ReadOptions, jsonl
from thetamap.core.formats.mrs.converted import sentence_of
from thetamap.core.records import Sentence, replace

_CHUNK = 1 << 18
_BETWEEN = re.compile(r"[\s\[\],\ufeff]*")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for line, item in _objects(path):
        place = f"line {line}"
        if not isinstance(item, dict):
            raise InputError("expected an MRS or a DMRS as a JSON object", path, line)
        if item.keys() & {"relations", "nodes"}:
            yield sentence_of(_decode, item, place)
        elif isinstance(item.get("results"), list):
            yield _answer(item, place)
        elif item.keys() & {"text", "parses"}:
            try:
                yield jsonl.from_record(item)
            except InputError as error:
                raise InputError(f"not a record of thetamap: {error}", path, line) from None
        else:
            raise InputError("this object has neither “relations” nor “nodes”", path, line)


def _decode(item: Any) -> Any:
    if isinstance(item, str):
        return simplemrs.decode(item)
    if "nodes" in item:
        return dmrsjson.from_dict({**item, "nodes": list(map(_spelled, item["nodes"]))})
    return mrsjson.from_dict(
        {"top": None, **item, "relations": list(map(_spelled, item.get("relations", ())))}
    )


def _spelled(predication: dict[str, Any]) -> dict[str, Any]:
    """A predicate may be given in its parts."""
    parts = predication["predicate"]
    if not isinstance(parts, dict):
        return predication
    name = "_".join(["", parts["lemma"], parts["pos"], *filter(None, [parts.get("sense")])])
    return {**predication, "predicate": name}


def _answer(answer: dict[str, Any], place: str) -> Sentence:
    readings = [
        sentence_of(lambda result: _decode(result.get("mrs") or result["dmrs"]), result, place)
        for result in answer["results"]
    ]
    parses = tuple(parse for reading in readings for parse in reading.parses)
    sentence = Sentence("", str(answer.get("input") or ""), parses=parses)
    error = readings[0].error if readings else "the parser found no reading"
    return sentence if parses else replace(sentence, error=error)


def _objects(path: Path) -> Iterator[tuple[int, object]]:
    """One object at a time, so that an array of any length takes little memory."""
    decoder, text, start, line = json.JSONDecoder(), "", 0, 1
    with open_text(path) as stream:
        while True:
            between = _BETWEEN.match(text, start)
            assert between
            line, start = line + between[0].count("\n"), between.end()
            try:
                item, end = decoder.raw_decode(text, start)
            except RecursionError:
                raise InputError("nested too deeply", path, line) from None
            except ValueError as error:
                size = len(text) - start
                if size <= MAX_LINE and (more := stream.read(max(_CHUNK, size))):
                    text, start = text[start:] + more, 0
                    continue
                if not size:
                    return
                line += text.count("\n", start, getattr(error, "pos", start))
                cause = f"not valid JSON: {getattr(error, 'msg', error)}"
                raise InputError(cause, path, line) from None
            yield line, item
            line, start = line + text.count("\n", start, end), end
