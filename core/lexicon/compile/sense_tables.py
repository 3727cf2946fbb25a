"""Builds the tables of VerbNet 3.4 and of PropBank's rolesets. No example sentence is kept."""

import json
import re
from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec import to_builtins

from thetamap.core.archive import write_archive
from thetamap.core.errors import InputError
from thetamap.core.files import members
from thetamap.core.lexicon import classes, propbank
from thetamap.core.lexicon.classes import Classes, name_of, top_of
from thetamap.core.lexicon.compile import sources
from thetamap.core.lexicon.compile.verbnet_table import read_verbnet
from thetamap.core.lexicon.propbank import LIGHT, Role, Roleset, Rolesets

_Links = dict[str, dict[str, str]]


def compile_senses(verbnet: Path, frames: Path, semlink: Path, output: Path) -> None:
    """Write both tables into the folder `output`, from VerbNet 3.4, the frames and SemLink 2."""
    table = _classes(verbnet)
    write_archive(output / classes.FILE, classes.KIND, classes.VERSION, to_builtins(table), {})
    linked = _semlink(semlink)
    rolesets = {}
    light = defaultdict(set)
    for element in sources.rolesets(frames):
        name = element.attrib["id"]
        aliases = _aliases(element)
        for alias in element.findall("aliases/alias[@pos='l']"):
            verb, *rest = _joined(alias.text or "").split("_")
            light[verb].update(rest[-1:])
        if aliases:
            roles = {
                _label(role): Role(role.get("descr", "").strip(), role.get("f", "").upper())
                for role in element.iter("role")
                if role.get("n", "").isdigit()
            }
            earlier = _frame_links(element, "verbnet3.3")
            links = _resolved([_frame_links(element, "verbnet3.4"), linked.get(name, {})], table)
            links = links or _still_holding(_resolved([earlier], table), aliases, table)
            others = tuple(c for c in earlier if name_of(c) not in map(name_of, links))
            rolesets[name] = Roleset(element.get("name", "").strip(), aliases, roles, links, others)
    nouns = {
        verb: tuple(sorted(own)) for verb, own in sorted(light.items()) if verb + LIGHT in rolesets
    }
    data = to_builtins(Rolesets(dict(sorted(rolesets.items())), nouns))
    write_archive(output / propbank.FILE, propbank.KIND, propbank.VERSION, data, {})


def _classes(path: Path) -> Classes:
    table, senses = read_verbnet(path)
    listing: dict[str, dict[str, None]] = defaultdict(dict)
    for own in senses.values():
        for class_id, keys in own.items():
            for key in keys:
                listing[key][class_id] = None
    return Classes(
        {name: tuple(each.roles) for name, each in sorted(table.classes.items())},
        {_joined(lemma): tuple(own) for lemma, own in sorted(senses.items())},
        {key: tuple(found) for key, found in sorted(listing.items())},
    )


def _aliases(roleset: Element) -> tuple[str, ...]:
    """Its verbs and multiword expressions. A light verb's roleset may list no verb."""
    name = roleset.attrib["id"]
    found = [_joined(a.text or "") for a in roleset.iter("alias") if a.get("pos") in ("v", "m")]
    if name.endswith(LIGHT):
        found.append(name.removesuffix(LIGHT))
    return tuple(dict.fromkeys(filter(None, found)))


def _joined(words: str) -> str:
    return re.sub(r"[\s_]+", "_", words.strip().lower())


def _label(role: Element) -> str:
    return f"ARG{role.attrib['n']}"


def _frame_links(roleset: Element, version: str) -> _Links:
    wanted = f"[@version='{version}']"
    links: _Links = {link.attrib["class"]: {} for link in roleset.findall(f".//lexlink{wanted}")}
    for role in roleset.iter("role"):
        for link in role.findall(f".//rolelink{wanted}"):
            links.setdefault(link.attrib["class"], {})[_label(role)] = link.text or ""
    return links


def _still_holding(links: _Links, aliases: tuple[str, ...], table: Classes) -> _Links:
    """Links that were made for VerbNet 3.3, where 3.4 still has the verb in the class."""
    verbs = {*aliases, *(alias.partition("_")[0] for alias in aliases)}
    own = {top_of(each) for verb in verbs for each in table.verbs.get(verb, ())}
    return {class_id: roles for class_id, roles in links.items() if top_of(class_id) in own}


def _semlink(path: Path) -> dict[str, _Links]:
    for _, content in members(path, "pb-vn2.json"):
        try:
            return dict(json.loads(content))
        except (ValueError, TypeError):
            raise InputError("pb-vn2.json is damaged", path) from None
    raise InputError("this is not SemLink 2: it has no pb-vn2.json", path)


def _resolved(sources_in_order: list[_Links], table: Classes) -> _Links:
    """One link for each top class, in VerbNet's spelling, without roles that the class lacks."""
    links: _Links = {}
    for source in sources_in_order:
        for written, roles in source.items():
            if found := table.find(written):
                class_id = next((each for each in links if top_of(each) == top_of(found)), found)
                family = (each for each in table.roles if top_of(each) == top_of(found))
                known = {_bare(role): role for each in family for role in table.roles[each]}
                own = links.setdefault(class_id, {})
                for label, role in roles.items():
                    if label[3:].isdigit() and _bare(role) in known:
                        own.setdefault(label, known[_bare(role)])
    return links


def _bare(role: str) -> str:
    """The sources differ in case and hyphens, and VerbNet has renamed Cause."""
    return re.sub("[^a-z]", "", role.lower()).replace("causer", "cause")
