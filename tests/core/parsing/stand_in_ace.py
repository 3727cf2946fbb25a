"""Speaks ACE's protocol under --tsdb-stdout, and fails as ACE does when a sentence asks for it."""

import argparse
import os
import re
import sys
import time
from pathlib import Path

options = argparse.ArgumentParser()
options.add_argument("-V", action="version", version="ACE version 0.9.34")
options.add_argument("-g", required=True, type=Path)
options.add_argument("-n", required=True, type=int)
for name in ("--timeout", "--max-words", "--max-chart-megabytes", "--max-unpack-megabytes"):
    options.add_argument(name, required=True, type=int)
for name in ("--tsdb-notes", "--tsdb-stdout", "--report-labels"):
    options.add_argument(name, required=True, action="store_true")
given = options.parse_args()
sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")


def escape(text):
    return text.replace("\\", "\\\\").replace('"', '\\"')


def result(line, rank):
    """Each word is a name, whose constant shows what arrived."""
    eps = " ".join(
        f'[ named<{word.start()}:{word.end()}> LBL: h1 CARG: "{word[0]}" ARG0: x{i} ]'
        for i, word in enumerate(re.finditer(r"\w+", line), 3)
    )
    mrs = f"[ LTOP: h0 INDEX: x3 RELS: < {eps} > HCONS: < h0 qeq h1 > ]"
    return (
        f'((:result-id . {rank}) (:derivation ."({os.getpid()} root)") (:mrs ."{escape(mrs)}")'
        f" (:flags ((:ascore . {2.5 - 2 * rank:f}) (:probability . 0.500000))))"
    )


if given.g.read_text() != "grammar":
    sys.exit("version mismatch: this is ACE version 0.9.34, but this grammar image is not")
print('NOTE: tsdb run: (:application . "answer") (:grammar . "stand-in")', flush=True)
for line in sys.stdin:
    if "garble" in line or not (line.isascii() or "UTF-8" in os.environ.get("LC_ALL", "UTF-8")):
        print(flush=True)
        continue
    if "die" in line:
        sys.exit("Segmentation fault")
    if "choke" in line:
        print('(:results . (((:result-id . 0) (:mrs ."[ LTOP', end="", flush=True)
        os._exit(1)
    if "hang" in line:
        time.sleep(60)
    errors = {
        "greedy": "ran out of RAM while unpacking",
        "slow": "ran out of time while unpacking",
        "gap": "post-reduction lexical gap",
    }
    error = "too many words" if len(line.split()) > given.max_words else errors.get(line.split()[0])
    count = 0 if error or "nonsense" in line else min(given.n, 3)
    results = " ".join(result(line, rank) for rank in range(count))
    said = f' (:error . "{error}")' if error else ""
    print(f"(:results . ({results})) (:readings . {count})  (:total . 5){said}\n\n", flush=True)
