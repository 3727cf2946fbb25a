"""A codec for text as editors and spreadsheets save it. charset-normalizer names the encoding.

ASCII reads the same in all of them, so the question waits for the first other byte. In a table
from Excel, that may be megabytes in.
"""

import codecs
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

AS_SAVED = "thetamap_as_saved"
"""The codec's name, for `open` and its kin."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
"""In order of preference. Guesses among more code pages go wrong on short text."""
_SAMPLE = 1 << 15


def _encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # An MRS is no prose, so no sample is too odd to be text.
    fitting = from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    return min((e for each in fitting for e in each.could_be_from_charset), key=_ENCODINGS.index)


def _whole_characters(start: bytes) -> bytes:
    """Less any character that is cut short, in UTF-8 or UTF-16."""
    end = len(start) - len(start) % 2
    while end and start[end - 1] > 127:
        end -= 2
    return start[:end]


class _Decoder(codecs.IncrementalDecoder):
    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self._held = b""
        self._chosen: codecs.IncrementalDecoder | None = None

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        if self._chosen:
            return self._chosen.decode(input, final)
        data, self._held = self._held + input, b""
        if data.isascii():
            return data.decode()
        if len(data) < _SAMPLE and not final:
            self._held = data
            return ""
        name = _encoding(data if final else _whole_characters(data))
        self._chosen = codecs.getincrementaldecoder(name)(self.errors)
        return self._chosen.decode(data, final).removeprefix("\ufeff")


def _decode(input: "ReadableBuffer", errors: str = "strict") -> tuple[str, int]:
    return _Decoder(errors).decode(input, True), len(bytes(input))


_CODEC = codecs.CodecInfo(codecs.utf_8_encode, _decode, incrementaldecoder=_Decoder, name=AS_SAVED)
codecs.register({AS_SAVED: _CODEC}.get)
