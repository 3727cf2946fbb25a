"""Times the reader, and its heads apart from its encoder.

    python tests/benchmarks/bench_reader.py

The text is WSJ 20 if THETAMAP_DATA is set, and otherwise the sample corpus.
"""

import os
import time
from pathlib import Path

from thetamap import sample_data
from thetamap.core import formats
from thetamap.core.english.reader.reader import Reader
from thetamap.core.parsing.builtin.parser import by_length
from thetamap.core.tokens import tokenize


def main():
    data = os.environ.get("THETAMAP_DATA")
    corpus = Path(data, "redwoods", "wsj20") if data else sample_data.PATHS[0]
    texts = [each.text for each in formats.read([corpus])]
    start = time.process_time()
    reader = Reader()
    loading = time.process_time() - start
    tokens, encoder, heads = dict(enumerate(map(tokenize, texts))), 0, 0
    for batch in by_length(tokens):
        own = [tokens[n] for n in batch]
        start = time.process_time()
        encoding = reader.model.encode(own)
        middle = time.process_time()
        reader.interpret(own, encoding, [()] * len(own))
        encoder, heads = encoder + middle - start, heads + time.process_time() - middle
    print("| Reader, in processor time on one core | |\n|---|--:|")
    print(f"| Loading the model | {1000 * loading:.0f} ms |")
    print(f"| {corpus.name} | {len(texts) / (encoder + heads):.0f} sentences a second |")
    for name, spent in (("The encoder", encoder), ("The heads", heads)):
        print(f"| {name} | {1000 * spent / len(texts):.1f} ms a sentence |")


if __name__ == "__main__":
    main()
