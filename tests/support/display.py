"""A virtual display and an empty home, for programs with windows."""

import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.support.rigs import require


def stop(process, how=signal.SIGTERM):
    if process and process.poll() is None:
        process.send_signal(how)
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextlib.contextmanager
def desktop():
    """Gives a folder and the environment to run in. The folder's name is short, for the sockets in it."""
    require("Xvfb")
    with tempfile.TemporaryDirectory(prefix="rig", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "home").mkdir()
        (folder / "run").mkdir(0o700)
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
            try:
                environment = {
                    "PATH": os.defpath,
                    "LANG": "C.UTF-8",
                    "DISPLAY": f":{int(xvfb.stdout.readline())}",
                    "HOME": f"{folder}/home",
                    "XDG_CONFIG_HOME": f"{folder}/home/.config",
                    "XDG_RUNTIME_DIR": f"{folder}/run",
                    "TMPDIR": name,
                    "LIBGL_ALWAYS_SOFTWARE": "1",
                }
                yield folder, environment
            finally:
                stop(xvfb)
