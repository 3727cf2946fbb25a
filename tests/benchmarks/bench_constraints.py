"""How often a constraint from the treebank's parse is obeyed and mends a verb, and how fast.

    python tests/benchmarks/bench_constraints.py PROFILE [--every N]

Where the free reading gets a verb wrong, it is given what a person would say: one constraint for
each fault alone, and then all of the sentence's at once. Times are the processor's, on one core.
"""

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path

from thetamap.core.constraints import BelongsTo, IsVerb, OnePhrase
from thetamap.core.english.slots.extract import extract
from thetamap.core.errors import ThetamapError
from thetamap.core.graph import read_mrs
from thetamap.core.parsing.builtin.parser import BuiltinParser
from thetamap.core.parsing.evaluation import treebanked
from thetamap.core.records import overlap


def verbs(sentence):
    """For each verb's span, its slots: the head, ARGn or None for a modifier, and the phrase."""
    found = extract(read_mrs(sentence.parses[0].mrs), sentence.text)
    return {
        verb.span: {
            slot.head: (slot.name if slot.via is None else None, slot.span)
            for slot in verb.slots
            if slot.span and not slot.path
        }
        for verb in found
        if verb.span
    }


def faults(gold, found):
    """Each constraint that the reading calls for, with its verb."""
    for verb, slots in gold.items():
        if verb not in found:
            yield IsVerb(verb), verb
            continue
        phrases = {span for _, span in found[verb].values()}
        for head, (_, span) in slots.items():
            if span in phrases or overlap(span, verb):
                continue
            # Where the verb has too much, nothing is amiss with the phrase itself.
            if head not in found[verb]:
                yield BelongsTo(span, verb), verb
            elif not covers(found[verb][head][1], span):
                yield OnePhrase(span), verb


def covers(one, other):
    return one[0] <= other[0] and other[1] <= one[1]


def has(found, constraint, verb):
    """Whether the verb is there, with a slot of just the words that the constraint names."""
    if isinstance(constraint, IsVerb):
        return verb in found
    return any(span == constraint.phrase for _, span in found.get(verb, {}).values())


def is_right(gold, found, verb):
    return gold[verb] == found.get(verb)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("profile", type=Path)
    options.add_argument("--every", type=int, default=3)
    given = options.parse_args()
    parser, sentences = BuiltinParser(), treebanked(given.profile)[:: given.every]
    parser.parse_under(sentences[0], [])
    rows = defaultdict(list)
    total = before = after = 0
    for sentence, free in zip(sentences, parser.parse(sentences, 1), strict=True):
        gold, found = verbs(sentence), verbs(free)
        wanted = list(faults(gold, found))
        trials = [(type(fault[0]).__name__, [fault]) for fault in wanted]
        mended = found
        for name, trial in [*trials, ("All at once", wanted)] if wanted else []:
            start = time.process_time()
            try:
                result = parser.parse_under(sentence, [each for each, _ in trial])
            except ThetamapError:
                result = None
            milliseconds = 1000 * (time.process_time() - start)
            mended = verbs(result) if result else found
            gone = all(has(mended, *each) for each in trial)
            right = all(is_right(gold, mended, verb) for _, verb in trial)
            rows[name].append((result is not None, gone, right, milliseconds))
        total += len(gold)
        before += sum(is_right(gold, found, verb) for verb in gold)
        after += sum(is_right(gold, mended, verb) for verb in gold)
    print("| Constraint | Cases | Obeyed % | Mended % | Verb right % | ms: median, 95th, most |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, cases in sorted(rows.items(), reverse=True):
        *shares, times = zip(*cases, strict=True)
        cells = " | ".join(f"{100 * statistics.fmean(each):.0f}" for each in shares)
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        timing = f"{statistics.median(times):.0f}, {slow:.0f}, {max(times):.0f}"
        print(f"| {name} | {len(cases)} | {cells} | {timing} |")
    print(f"Of {total} verbs, {before / total:.1%} were right, and now {after / total:.1%}.")


if __name__ == "__main__":
    main()
