"""Builds the VerbNet table, with what WordNet, SemLink and VerbNet 3.4 add to it."""

from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import msgspec

from thetamap.core.archive import write_archive
from thetamap.core.files import members
from thetamap.core.lexicon import verbnet
from thetamap.core.lexicon.compile import sources
from thetamap.core.lexicon.verbnet import (
    Constituent,
    Frame,
    Membership,
    RolesetMap,
    VerbClass,
    VerbNet,
    number_of,
)


def compile_verbnet(current: Path, later: Path, semlink: Path, wordnet: Any, output: Path) -> None:
    table, senses = read_verbnet(current)
    later_table, later_senses = read_verbnet(later)
    for lemma, classes in sorted(senses.items()):
        known = sources.verb_senses(wordnet, lemma)
        candidates = later_senses.get(lemma, {})
        successors = _successors(table, classes, later_table, candidates)
        table.verbs[lemma] = {
            class_id: Membership(
                tuple(keys),
                sum(known[key].count() for key in keys if key in known),
                next((rank for rank, key in enumerate(known, 1) if key in keys), 0),
                successors[class_id],
            )
            for class_id, keys in sorted(classes.items())
        }
    table.rolesets = _rolesets(semlink, table)
    table.later_classes = tuple(later_table.classes)
    write_archive(output, verbnet.KIND, verbnet.VERSION, msgspec.to_builtins(table), {})


def read_verbnet(path: Path) -> tuple[VerbNet, dict[str, dict[str, list[str]]]]:
    """The classes, and each verb's sense keys in each of its classes."""
    classes: dict[str, VerbClass] = {}
    senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
    examples: set[int] = set()
    for element, parent in sources.verbnet_classes(path):
        class_id = element.attrib["ID"]
        if parent and parent.endswith(class_id.rpartition("-")[0]):  # 3.4 has "odge-46-1".
            class_id = f"{parent}-{class_id.rpartition('-')[2]}"
        roles = dict(classes[parent].roles) if parent else {}
        for role in element.findall("THEMROLES/THEMROLE"):
            roles[role.attrib["type"].strip()] = _restrictions(role.find("SELRESTRS"))
        frames = tuple(map(_frame, element.findall("FRAMES/FRAME")))
        examples.update(verbnet.fingerprint(each.text or "") for each in element.iter("EXAMPLE"))
        names = []
        for member in element.findall("MEMBERS/MEMBER"):
            names.append(member.attrib["name"].strip().lower())
            senses[names[-1]].setdefault(class_id, []).extend(sources.sense_keys(member))
        inherited = classes[parent].frames if parent else ()
        classes[class_id] = VerbClass(class_id, parent, tuple(names), roles, inherited + frames)
    return VerbNet(classes, {}, {}, (), tuple(sorted(examples))), senses


def _restrictions(group: Element | None) -> str:
    if group is None:
        return ""
    parts = [_signed(e) if e.tag == "SELRESTR" else f"({_restrictions(e)})" for e in group]
    return (" | " if group.get("logic") == "or" else " & ").join(parts)


def _signed(restriction: Element) -> str:
    return restriction.attrib["Value"] + restriction.attrib["type"]


def _frame(frame: Element) -> Frame:
    constituents = tuple(
        Constituent(
            part.tag,
            part.get("value", "").strip(),
            tuple(_signed(e) for e in part.iter() if e.tag in ("SELRESTR", "SYNRESTR")),
        )
        for part in frame.findall("SYNTAX/*")
    )
    return Frame(frame.findall("DESCRIPTION")[0].attrib["primary"].strip(), constituents)


def _successors(
    old: VerbNet, old_senses: dict[str, list[str]], new: VerbNet, new_senses: dict[str, list[str]]
) -> dict[str, str | None]:
    """For each of a verb's classes, the one class of the later version that continues it.

    That is the class with the same name or number; else, of those that continue none in that
    way, the one that has the same WordNet senses.
    """

    def same(before: str, after: str) -> bool:
        before, after = old.lineage(before)[-1], new.lineage(after)[-1]
        return before.split("-")[0] == after.split("-")[0] or number_of(before) == number_of(after)

    fresh = [after for after in new_senses if not any(same(before, after) for before in old_senses)]
    successors = {}
    for before, keys in old_senses.items():
        found = [after for after in new_senses if same(before, after)]
        found = found or [after for after in fresh if set(keys) & set(new_senses[after])]
        if not found and len(old_senses) == len(new_senses) == 1:
            found = fresh
        successors[before] = found[0] if len(found) == 1 else None
    return successors


def _rolesets(semlink: Path, table: VerbNet) -> dict[str, tuple[RolesetMap, ...]]:
    rolesets: dict[str, list[RolesetMap]] = defaultdict(list)
    for _, text in members(semlink, "vnpbMappings"):
        for predicate in ElementTree.fromstring(text):
            for mapping in predicate:
                if class_id := table.find(mapping.attrib["vn-class"]):
                    roles = {
                        f"ARG{role.attrib['pb-arg']}": role.attrib["vn-theta"]
                        for role in mapping
                        if role.attrib["vn-theta"] in table.classes[class_id].roles
                    }
                    roleset = RolesetMap(mapping.attrib["pb-roleset"], class_id, roles)
                    rolesets[predicate.attrib["lemma"].lower()].append(roleset)
    return {lemma: tuple(found) for lemma, found in sorted(rolesets.items())}
