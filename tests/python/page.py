"""A page with no browser and no socket: it speaks to a relay as the notebook's widget does."""

import io
import threading

import lightwell as lw
import numpy as np
from lightwell import _native
from PIL import Image
from support import eventually


class Page(lw.View):
    def __init__(self, figure, size=(320, 240), **pace):
        super().__init__(figure, _native.Relay.open(figure._figure, pace))
        self.said, self.heard, self.status = 0, 0, ""
        self.kind, self.picture = None, None
        self._lock = threading.Lock()
        self.resize(*size)
        self.say("report", "ready")
        threading.Thread(target=self._receive, daemon=True).start()

    def say(self, *messages):
        """Returns how many have been said so far."""
        with self._lock:
            for message in messages:
                self._native.send(message)
                self.said += 1
            return self.said

    def resize(self, width, height):
        self.say(f"size {width} {height} 1")

    def _receive(self):
        while self.is_open:
            if message := self._native.receive(0.05):
                header, _, picture = message.partition(b"\n")
                kind, heard, words = header.decode().split(" ", 2)
                if kind == "status":
                    self.status = words
                else:
                    self.kind, self.picture, self.heard = kind, picture, int(heard)
                    self.say("ready")

    def pixels(self):
        with Image.open(io.BytesIO(self.picture)) as image:
            return np.asarray(image.convert("RGB"))

    def answer(self, message):
        """Waits for a picture that takes the message into account."""
        self.say(message)
        said = self.said
        eventually(lambda: self.heard >= said - 1 and self.picture, f"an answer to {message}")

    def comes_to_show(self, expected):
        expected = np.asarray(expected)[..., :3]
        eventually(lambda: self.picture and np.array_equal(self.pixels(), expected), "the picture")
