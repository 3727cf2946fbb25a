"""One colour per role, the same in the window and in every plot.

The hues are those of Okabe and Ito and of Paul Tol, which colour-blind readers can tell apart,
darkened or lightened until they can be read as text. There are more roles than safe hues, so
roles that seldom meet in one clause share a hue, and a colour is always shown with its name.
"""

from zlib import crc32

# Each hue on a light ground and on a dark one, with the VerbNet, PropBank and AnCora labels
# that have it.
_HUES = {
    ("#0067a5", "#6cb8f0"): "Agent Cause Causer Pivot Precondition ARG0 agt cau",
    ("#b84a00", "#ff9d5c"): "Theme Topic Eventuality ARG1 tem",
    ("#007a5a", "#4fd1a5"): "Recipient Destination Goal Co-Theme Co-Patient ARG2 des",
    ("#a83c7e", "#f09bcb"): "Patient Stimulus Affector ARG3 pat",
    ("#5a45b5", "#b3a4f7"): "Experiencer Beneficiary Co-Agent Instrument ARG4 exp ben ins",
    ("#856400", "#e6c547"): (
        "Attribute Result Product Predicate Extent Value Asset ARG5 atr ext efi"
    ),
    ("#00727f", "#5fd0e0"): (
        "Location Source Initial_Location Material Trajectory Path ARGL loc src ori ein"
    ),
}
_MODIFIER = ("#5f6673", "#a4acb9")
_BY_NAME = {name: pair for pair, names in _HUES.items() for name in names.split()}
_BY_NAME |= dict.fromkeys(["", "none", "null", "Time", "tmp", "adv", "mnr", "fin"], _MODIFIER)


def role_colour(name: str | None, dark: bool = False) -> str:
    """The colour of a role or a PropBank label. Modifiers, and no label at all, are grey.

    >>> role_colour("Agent"), role_colour("Agent", dark=True)
    ('#0067a5', '#6cb8f0')
    """
    if name is None or name.startswith("ARGM"):
        return _MODIFIER[dark]
    pair = _BY_NAME.get(name) or list(_HUES)[crc32(name.encode()) % len(_HUES)]
    return pair[dark]
