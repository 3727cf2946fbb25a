"""Says which system packages Qt lacks. Left alone, Qt aborts with a message that misleads."""

import ctypes
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

# For each library, the package that has it in Debian and Ubuntu, and in Fedora.
_PACKAGES = {
    "libEGL": ("libegl1", "mesa-libEGL"),
    "libGL": ("libgl1", "mesa-libGL"),
    "libOpenGL": ("libopengl0", "libglvnd-opengl"),
    "libX11": ("libx11-6", "libX11"),
    "libX11-xcb": ("libx11-xcb1", "libX11-xcb"),
    "libdbus-1": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig": ("libfontconfig1", "fontconfig"),
    "libfreetype": ("libfreetype6", "freetype"),
    "libglib-2.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0": ("libglib2.0-0", "glib2"),
    "libxcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util": ("libxcb-util1", "xcb-util"),
    "libxkbcommon": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
# As the loader names the first library that it misses, and as ldd names each.
_MISSING = re.compile(r"(lib[\w.+-]+?)\.so\.(\d+)(?=: cannot open| => not found)")


def problem() -> str | None:
    """Why no window can be opened, if that is so."""
    platforms = _platforms()
    if platforms == ["xcb"] and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on. `thetamap label` works without one."
    spec = find_spec("PySide6")
    qt = Path(spec.origin).parent if spec and spec.origin else None
    # Wayland's plugin has a longer name in older versions of Qt.
    names = [f"libq{name}{suffix}.so" for name in platforms for suffix in ("", "-generic")]
    plugins = [file for name in names if qt for file in qt.glob(f"Qt/plugins/platforms/{name}")]
    try:
        from PySide6 import QtWidgets  # noqa: F401

        _load_any(plugins)
    except (ImportError, OSError) as error:
        files = [*qt.glob("QtWidgets.*.so"), *plugins[:1]] if qt and platforms else []
        return advice(str(error), _dependencies(files))
    return None


def advice(error: str, dependencies: str = "") -> str:
    """What to do about a failure to load Qt, given also what ``ldd`` prints for its files.

    >>> print(advice("libEGL.so.1: cannot open shared object file", "libGL.so.1 => not found"))
    Qt needs system libraries that are missing: libEGL.so.1, libGL.so.1. Install them with
      sudo apt install libegl1 libgl1   (Debian, Ubuntu)
      sudo dnf install mesa-libEGL mesa-libGL   (Fedora)
    """
    packages = {
        f"{name}.so.{version}": _PACKAGES.get(
            name, (f"{name.lower()}{version}", f"'{name}.so.{version}()(64bit)'")
        )
        for name, version in sorted(_MISSING.findall(f"{error}\n{dependencies}"))
    }
    if not packages:
        return f"Qt cannot be loaded: {error}"
    debian, fedora = (
        " ".join(dict.fromkeys(names)) for names in zip(*packages.values(), strict=True)
    )
    return (
        f"Qt needs system libraries that are missing: {', '.join(packages)}. Install them with\n"
        f"  sudo apt install {debian}   (Debian, Ubuntu)\n"
        f"  sudo dnf install {fedora}   (Fedora)"
    )


def _platforms() -> list[str]:
    """The platform plugins that Qt will try on Linux, in its order."""
    if not sys.platform.startswith("linux"):
        return []
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [each.partition(":")[0] for each in chosen.split(";")]
    if os.environ.get("WAYLAND_DISPLAY"):
        return ["wayland", "xcb"] if os.environ.get("DISPLAY") else ["wayland"]
    return ["xcb"]


def _load_any(plugins: Sequence[Path]) -> None:
    """One that loads is enough. If none does, the first one's error is raised."""
    errors = []
    for plugin in plugins:
        try:
            ctypes.CDLL(str(plugin))
            return
        except OSError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _dependencies(files: Sequence[Path]) -> str:
    """The loader stops at the first missing library, while ``ldd`` lists them all."""
    if not files:
        return ""
    try:
        listing = subprocess.run(["ldd", *files], capture_output=True, text=True, errors="replace")
    except OSError:
        return ""
    return listing.stdout
