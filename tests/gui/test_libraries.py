"""Starting the window where Qt lacks system libraries."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest
import shiboken6

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Qt brings all it needs elsewhere")


def start(**variables):
    screens = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    command = [sys.executable, "-m", "thetamap.gui.app"]
    return subprocess.run(
        command, env=environment | variables, capture_output=True, text=True, timeout=60
    )


def qt_without(folder, libraries):
    """A search path with a Qt that asks for a version 9 of these libraries, which no system has."""
    for package in PySide6, shiboken6:
        source = Path(package.__file__).parent
        shutil.copytree(source, folder / source.name, copy_function=os.symlink)
    for pattern in "lib/libQt6Gui.so.6", "lib/libQt6XcbQpa.so.6", "plugins/platforms/libqxcb.so":
        file = folder / "PySide6" / "Qt" / pattern
        content = file.read_bytes()
        for name in libraries:
            content = content.replace(name.encode(), name[:-1].encode() + b"9")
        file.unlink()  # It is a link to the installed file.
        file.write_bytes(content)
    return os.pathsep.join([str(folder), *sys.path])


@pytest.mark.parametrize(
    "packages",
    [
        {"libxcb-cursor.so.0": "libxcb-cursor0", "libxcb-icccm.so.4": "libxcb-icccm4"},
        {
            "libEGL.so.1": "libegl1",
            "libfontconfig.so.1": "libfontconfig1",
            "libxcb-cursor.so.0": "libxcb-cursor0",
        },
    ],
    ids=["for the plugin", "for Qt and the plugin"],
)
def test_all_missing_libraries_are_named_at_once(tmp_path, packages):
    done = start(PYTHONPATH=qt_without(tmp_path, packages), DISPLAY=":99")
    assert done.returncode == 1
    _, debian, fedora = done.stderr.splitlines()
    assert set(debian.split()) >= {"apt", *packages.values()}
    assert fedora.split().count("xcb-util-cursor") == 1


def test_no_display_is_said_plainly():
    done = start()
    assert done.returncode == 1
    assert "no display" in done.stderr
