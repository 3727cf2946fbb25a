"""Says which system package Qt lacks. Left alone, Qt aborts with a message that misleads."""

import ctypes
import os
import re
import sys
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


def advice(error: str) -> str:
    """What to do about a library that failed to load.

    >>> print(advice("libEGL.so.1: cannot open shared object file: No such file or directory"))
    Qt needs the system library libEGL.so.1. Install it with
      sudo apt install libegl1   (Debian, Ubuntu)
      sudo dnf install mesa-libEGL   (Fedora)
    """
    missing = re.search(r"(lib[\w.+-]+?)\.so\.(\d+)(?=: cannot open)", error)
    if not missing:
        return f"Qt cannot be loaded: {error}"
    library, name, version = missing[0], *missing.groups()
    debian, fedora = _PACKAGES.get(name, (f"{name.lower()}{version}", f"'{library}()(64bit)'"))
    return (
        f"Qt needs the system library {library}. Install it with\n"
        f"  sudo apt install {debian}   (Debian, Ubuntu)\n"
        f"  sudo dnf install {fedora}   (Fedora)"
    )


def problem() -> str | None:
    """Why no window can be opened, if that is so."""
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401
    except ImportError as error:
        return advice(str(error))
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    uses_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if sys.platform.startswith("linux") and uses_x11:
        if not os.environ.get("DISPLAY"):
            return "There is no display to open a window on. `thetamap label` works without one."
        plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
        try:
            ctypes.CDLL(str(Path(plugins, "platforms", "libqxcb.so")))
        except OSError as error:
            return advice(str(error))
    return None
