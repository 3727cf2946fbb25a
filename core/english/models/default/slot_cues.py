"""The cues for a slot's PropBank label and role.

Each is a template's letter, and then the values that it conjoins. The letter has no meaning: it
keeps two templates from giving the same string. Models store cues by these strings, so a template
must keep its letter.
"""

from collections import Counter
from functools import lru_cache

from thetamap.core.english.models.default.cues import ClassOptions, lexical_prior, size_band
from thetamap.core.english.slots.usage import Filler, Usage
from thetamap.core.lexicon import verbnet


def propbank_cues(options: ClassOptions, familiar: bool) -> list[list[str]]:
    """The cues for each filler. For rare verbs, some come from the class that fits best."""
    usage = options.usage
    verb, name, valency = usage.lemma, usage.name, usage.valency
    prior, _ = lexical_prior(verb, usage.sense, options.classes)
    likeliest = min(range(len(prior)), key=lambda option: options.fits[option].cost - prior[option])
    top = verbnet.load().top_class(options.classes[likeliest])
    order = sorted(usage.fillers, key=lambda filler: filler.distance)
    complements = [f for f in usage.fillers if not f.understood and (f.own or f.category == "PP")]
    groups = []
    for number, filler in enumerate(usage.fillers):
        if filler.understood:
            groups.append(_understood_cues(usage, filler))
            continue
        slot, kind, head, marker = filler.slot, filler.kind, filler.lemma, filler.marker
        at = order.index(filler)
        before = order[at - 1].slot if at else ""
        after = order[at + 1].slot if at + 1 < len(order) else ""
        distance = _signed(filler.distance)
        role = options.frame_role(likeliest, number)
        word = marker or slot
        mapped = _mapped_label(verb, top, role)
        cues = [
            # The slot, with the verb and the filler.
            f"a {slot}",
            f"b {slot} {valency} {filler.category}",
            f"c {name} {slot}",
            f"d {name} {slot} {valency}",
            f"e {verb} {word}",
            f"f {slot} {kind}",
            f"g {word} {head}",
            f"h {verb} {word} {kind}",
            f"i {verb} {word} {head}",
            f"j {slot} {marker} {filler.category} {filler.attachment}",
            f"k {name} {slot} {marker} {filler.category}",
            # Its place in the clause.
            f"l {slot} {distance} {filler.edges[0]}",
            f"m {filler.own} {distance} {filler.edges[0]} {filler.attachment}",
            f"n {slot} {before}",
            f"o {slot} {after}",
            f"p {word} {filler.edges[1]}",
            f"q {filler.own} {filler.edges[2]}",
            f"r {slot} {usage.form} {usage.governor}",
            # The role that a VerbNet frame gives it, and the clause's other slots.
            f"s {slot} {role} {familiar}",
            f"t {top} {word} {valency}",
            f"u {slot if filler.own else ''} {role} {valency}",
            f"v {verb} {word} {filler.distance > 0} {valency}",
            f"w {filler.own} {filler.predicate}",
            f"x {filler.own} {kind} {size_band(filler.length)}",
            f"y {verb} {filler.own} {filler.category} {distance}",
            f"z {slot} {valency} {kind} {familiar}",
            # What SemLink's mapping says of the verb.
            f"G {filler.own} {mapped} {familiar}",
            f"H {slot} {valency} {_mapped_labels(verb)} {familiar}",
            f"I {slot} {usage.form} {filler.attachment} {filler.distance < 0}",
        ]
        cues += [f"A {word} {hypernym}" for hypernym in filler.hypernyms]
        cues += [f"B {word} {dependent}" for dependent in filler.dependents]
        for other in complements:
            if other is not filler:
                earlier = other.distance < filler.distance
                company = f"{other.slot} {other.category} {other.marker} {earlier}"
                cues += [f"C {slot} {company}", f"D {verb} {word} {company}"]
                if other.own:
                    cues += [
                        f"E {verb} {word} {other.slot} {other.kind}",
                        f"F {verb} {word} {other.lemma}",
                    ]
        groups.append(cues)
    return groups


def frame_labels(options: ClassOptions, option: int) -> list[str]:
    """For each filler, the PropBank label that goes with its role in a class's best frame."""
    top = verbnet.load().top_class(options.classes[option])
    roles = (options.sure_role(option, number) for number in range(len(options.places)))
    return [_mapped_label(options.usage.lemma, top, role) for role in roles]


@lru_cache(maxsize=20_000)
def _mapped_label(lemma: str, top: str, role: str | None) -> str:
    """The PropBank label that SemLink's roleset map ties to a role of this verb."""
    pairs = verbnet.load().mapped_roles.get((lemma, top), Counter())
    return next((label for (label, mapped), _ in pairs.most_common() if mapped == role), "")


@lru_cache(maxsize=20_000)
def _mapped_labels(lemma: str) -> str:
    rolesets = verbnet.load().rolesets.get(lemma, ())
    return " ".join(sorted({label for each in rolesets for label in each.roles}))


def _understood_cues(usage: Usage, filler: Filler) -> list[str]:
    *steps, end = filler.path.split()
    guesses = [each for each in usage.fillers if each.understood]
    rank = f"{guesses.index(filler)} {filler.slot}"
    first, last = (steps or [""])[0], (steps or [""])[-1]
    kinds = " ".join(
        step.split("_")[2] if step.count("_") > 1 and step[0] == "_" else step for step in steps
    )
    link = " ".join(step for step in steps if "_v_" not in step and "_n_" not in step)
    rivals = " ".join(each.kind for each in guesses[:2] if each is not filler)
    cues = (
        f"a {filler.slot}",
        f"b {rank} {end}",
        f"c {kinds} {end}",
        f"d {link} {end}",
        f"e {first} {end} {usage.form}",
        f"f {last} {end}",
        f"g {filler.kind} {end}",
        f"h {usage.lemma} {filler.slot}",
        f"i {usage.lemma} {filler.kind}",
        f"j {rank} {_signed(filler.distance)}",
        f"k {usage.valency} {usage.form} {first}",
        f"l {filler.lemma}",
        f"m {len(steps)} {end}",
        f"n {filler.path}",
        f"q {usage.name} {end} {usage.valency}",
        f"r {usage.lemma} {end.partition('/')[0]}",
        f"s {link} {end.partition('/')[0]} {filler.kind}",
        f"t {filler.slot} {usage.valency} {end} {filler.distance < 0}",
        f"o {rank} {filler.kind} {rivals}",
        *(f"p {step} {end}" for step in steps),
    )
    return [f"?{cue}" for cue in cues]


def role_cues(options: ClassOptions, option: int, number: int) -> list[str]:
    usage, filler = options.usage, options.usage.fillers[number]
    class_id, role = options.classes[option], options.frame_role(option, number)
    if role is None and not filler.own and filler.category not in ("NP", "PP"):
        return []
    word = f"{filler.slot if filler.own else ''} {filler.marker}"
    return [
        f"a {role}",
        f"b {role} {options.fits[option].cost < 0.5}",
        f"c {word} {filler.kind}",
        f"d {class_id} {word} {usage.valency}",
        f"e {class_id} {word} {filler.kind}",
        f"f {class_id} {usage.name} {word} {usage.valency}",
        f"g {class_id} {word} {filler.category}",
        f"h {class_id} {filler.lemma}",
    ]


def _signed(number: int) -> str:
    return "-" * (number < 0) + size_band(min(abs(number), 16))
