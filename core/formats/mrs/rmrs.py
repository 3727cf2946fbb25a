"""Robust MRS: arguments stand apart (``rarg``), and shared labels are in-groups (``ing``)."""

from xml.etree.ElementTree import Element

from delphin import mrs
from delphin.lnk import Lnk

from thetamap.core.errors import InputError


def decode(element: Element) -> mrs.MRS:
    """The MRS that an ``<rmrs>`` stands for. Arguments attach by anchor, or else by label."""
    variables: dict[str, dict[str, str]] = {}
    groups: dict[str, str] = {}

    def group(label: str) -> str:
        while label in groups:
            label = groups[label]
        return label

    def variable(node: Element | None) -> str:
        if node is None or not node.get("vid"):
            raise InputError("a variable or a label is missing")
        sort = node.get("sort", "u").lower() if node.tag == "var" else "h"
        name = f"{'h' if sort == 'l' else sort}{node.get('vid')}"
        given = {k.upper(): v for k, v in node.attrib.items() if k not in ("sort", "vid")}
        variables.setdefault(name, {}).update(
            {key: {"plus": "+", "minus": "-"}.get(v, v) for key, v in given.items() if v != "u"}
        )
        return name

    for pair in (each for each in element if each.tag in ("ing", "in-g")):
        labels = [group(variable(each)) for each in pair.iter() if each.tag in ("var", "label")]
        groups |= {other: labels[0] for other in labels[1:] if other != labels[0]}

    arguments: dict[str, dict[str, str]] = {}
    for rarg in element.iterfind("rarg"):
        owner = variable(_anchor(rarg))
        role = (rarg.findtext("rargname") or "").strip().upper()
        constant = rarg.findtext("constant")
        value = group(variable(rarg.find("var"))) if constant is None else constant.strip()
        arguments.setdefault(owner, {})[role if constant is None else "CARG"] = value

    eps = []
    for ep in element.iterfind("ep"):
        own = {"ARG0": variable(ep.find("var"))} if ep.find("var") is not None else {}
        own |= arguments.get(variable(_anchor(ep)), {})
        link = Lnk.charspan(ep.get("cfrom", "-1"), ep.get("cto", "-1"))
        eps.append(mrs.EP(_predicate(ep), group(variable(ep.find("label"))), own, link))
    constraints = [
        mrs.HCons(variable(each.find("hi/")), "qeq", group(variable(each.find("lo/"))))
        for each in element.iterfind("hcons")
    ]
    top = None if element.find("label") is None else group(variable(element.find("label")))
    return mrs.MRS(
        top,
        _index(top, eps, constraints),
        eps,
        constraints,
        variables=variables,
        surface=element.get("surface"),
        identifier=element.get("ident"),
    )


def _anchor(element: Element) -> Element | None:
    anchor = element.find("anchor")
    return element.find("label") if anchor is None else anchor


def _predicate(ep: Element) -> str:
    if (real := ep.find("realpred")) is not None:
        parts = real.get("lemma"), real.get("pos", "u"), real.get("sense")
        return "".join(f"_{part}" for part in parts if part)
    if name := (ep.findtext("gpred") or "").strip():
        return name
    raise InputError("an <ep> has no predicate")


def _index(top: str | None, eps: list[mrs.EP], constraints: list[mrs.HCons]) -> str | None:
    """Robust MRS has no index. The event at the top that modifies no other one will do."""
    label = next((each.lo for each in constraints if each.hi == top), top)
    events = {ep.iv: ep for ep in eps if ep.label == label and (ep.iv or "").startswith("e")}
    return next((own for own, ep in events.items() if ep.args.get("ARG1") not in events), None)
