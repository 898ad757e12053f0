"""A real OBS on a virtual display. It listens on every interface, so run it in a network namespace."""

import base64
import contextlib
import hashlib
import io
import json
import signal
import subprocess

from PIL import Image
from websockets.sync.client import connect

from tests.support.display import desktop, stop
from tests.support.rigs import free_port, require, wait_for

PASSWORD = "secret123"
FRAME_S = 0.2


class Obs:
    """Its controls are a client of their own, which shares no code with the product."""

    def __init__(self, folder, environment):
        self.port = free_port()
        self.password = PASSWORD
        self.process = None
        self._folder = folder
        self._environment = environment
        settings = folder / "home/.config/obs-studio"
        (settings / "basic/profiles/Untitled").mkdir(parents=True)
        (settings / "global.ini").write_text(
            "[General]\nFirstRun=true\nLastVersion=486539266\nEnableAutoUpdates=false\n"
            "[BasicWindow]\nPreviewEnabled=false\n"
            f"[OBSWebSocket]\nFirstLoad=false\nServerEnabled=true\nServerPort={self.port}\n"
            f"AuthRequired=true\nServerPassword={PASSWORD}\n"
        )
        (settings / "basic/profiles/Untitled/basic.ini").write_text(
            "[General]\nName=Untitled\n[Video]\nBaseCX=1280\nBaseCY=720\nOutputCX=320\nOutputCY=180\n"
            f"FPSType=1\nFPSInt={round(1 / FRAME_S)}\n"
        )

    def start(self):
        with (self._folder / "obs.log").open("a") as log:
            command = ["obs", "--multi", "--disable-missing-files-check"]
            self.process = subprocess.Popen(command, env=self._environment, stdout=log, stderr=log)
        wait_for(self._answers, 90)

    def stop(self):
        """As when the user quits: it saves its scenes."""
        stop(self.process, signal.SIGINT)

    def call(self, kind, **data):
        with connect(f"ws://127.0.0.1:{self.port}", max_size=None, proxy=None) as socket:
            puzzle = json.loads(socket.recv(20))["d"]["authentication"]
            answer = _digest(_digest(PASSWORD + puzzle["salt"]) + puzzle["challenge"])
            identity = {"rpcVersion": 1, "eventSubscriptions": 0, "authentication": answer}
            socket.send(json.dumps({"op": 1, "d": identity}))
            socket.recv(20)
            socket.send(
                json.dumps({"op": 6, "d": {"requestType": kind, "requestId": "1", "requestData": data}})
            )
            response = json.loads(socket.recv(20))["d"]
        if not response["requestStatus"]["result"]:
            raise LookupError(response["requestStatus"])
        return response.get("responseData")

    def text(self, source="VerseCue Text"):
        with contextlib.suppress(LookupError):
            return self.call("GetInputSettings", inputName=source)["inputSettings"].get("text")

    def items(self, scene):
        return {
            item["sourceName"]: item for item in self.call("GetSceneItemList", sceneName=scene)["sceneItems"]
        }

    def add_scene(self, name, colour=None):
        """With a colour (0xAABBGGRR), a picture fills it as a camera would."""
        self.call("CreateScene", sceneName=name)
        if colour:
            settings = {"color": colour, "width": 1280, "height": 720}
            picture = {
                "inputName": f"{name} picture",
                "inputKind": "color_source_v3",
                "inputSettings": settings,
            }
            self.call("CreateInput", sceneName=name, **picture)

    def screenshot(self, scene=None):
        """Of the program scene, unless one is named."""
        scene = scene or self.call("GetCurrentProgramScene")["currentProgramSceneName"]
        uri = self.call("GetSourceScreenshot", sourceName=scene, imageFormat="png")["imageData"]
        return Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2]))).convert("RGBA")

    def lettering(self, scene=None):
        """The box round the white pixels, or None."""
        picture = Image.alpha_composite(Image.new("RGBA", (1280, 720), "black"), self.screenshot(scene))
        return picture.convert("L").point(lambda level: 255 * (level > 245)).getbbox()

    def _answers(self):
        assert self.process.poll() is None, (self._folder / "obs.log").read_text()
        with contextlib.suppress(OSError, LookupError):
            return self.call("GetSceneList")["currentProgramSceneName"]


@contextlib.contextmanager
def running_obs():
    require("obs")
    with desktop() as (folder, environment):
        obs = Obs(folder, environment)
        try:
            obs.start()
            yield obs
        finally:
            stop(obs.process, signal.SIGKILL)


def _digest(text):
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
