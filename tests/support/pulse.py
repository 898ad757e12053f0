"""A virtual eight-channel sound desk: PulseAudio's null sink, seen through ALSA as the input "desk"."""

import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.support.rigs import require, wait_for
from versecue.engine.speech.sound import RATE

CHANNEL_MAP = "front-left,front-right,rear-left,rear-right,front-center,lfe,side-left,side-right"
CHANNELS = 8


class Desk:
    name = "desk"

    def __init__(self, folder):
        self._folder = folder
        # Add this to the environment of whatever is to hear the desk. HOME, and so the cache, stay.
        self.env = {"PULSE_SERVER": f"unix:{folder}/pulse.sock", "XDG_CONFIG_HOME": str(folder)}
        self._own_env = {**os.environ, **self.env, "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        self._players = []
        (folder / "alsa").mkdir()
        (folder / "alsa" / "asoundrc").write_text(
            'pcm.desk { type pulse  device desk.monitor  hint { show on  description "Desk" } }'
        )
        socket = f"module-native-protocol-unix socket={folder}/pulse.sock auth-anonymous=1"
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        self._server = subprocess.Popen(
            ["pulseaudio", *options, "-L", socket], env=self._own_env, stderr=subprocess.DEVNULL
        )

    def plug(self):
        wait_for(lambda: self._pactl("info").returncode == 0)
        sink = f"sink_name=desk rate=48000 channels={CHANNELS} channel_map={CHANNEL_MAP} norewinds=1"
        self._pactl("load-module", "module-null-sink", *sink.split()).check_returncode()

    def unplug(self):
        self._pactl("unload-module", "module-null-sink").check_returncode()

    def freeze(self):
        """As a hung driver."""
        self._server.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._server.send_signal(signal.SIGCONT)

    def play(self, sound, channels=(1, 2)):
        """Start 16 kHz mono sound on these channels; gives the player's process."""
        tracks = np.zeros((len(sound), CHANNELS), "<f4")
        tracks[:, [channel - 1 for channel in channels]] = sound[:, None]
        path = self._folder / f"{len(self._players)}.raw"
        tracks.tofile(path)
        form = [
            "--format=float32le",
            f"--rate={RATE}",
            f"--channels={CHANNELS}",
            f"--channel-map={CHANNEL_MAP}",
        ]
        command = ["paplay", "--raw", "--device=desk", *form, path]
        self._players.append(subprocess.Popen(command, env=self._own_env, stderr=subprocess.DEVNULL))
        return self._players[-1]

    def close(self):
        for process in (*self._players, self._server):
            process.kill()
            process.wait()

    def _pactl(self, *words):
        return subprocess.run(["pactl", *words], env=self._own_env, capture_output=True, timeout=30)


@contextlib.contextmanager
def virtual_desk(plugged=True):
    require("pulseaudio", "pactl", "paplay")
    with tempfile.TemporaryDirectory(prefix="desk") as folder, contextlib.closing(Desk(Path(folder))) as desk:
        if plugged:
            desk.plug()
        yield desk
