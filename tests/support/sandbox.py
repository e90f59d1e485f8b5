"""Giving the sandbox a file: on its page, or straight through a conversation."""

import base64
import json

from regression_geometry.lessons.engine.conversation import Conversation


def open_file(student, name, data):
    """Choose a file, and wait until it has been taken or refused."""
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    student.page.set_input_files("input[type=file]", file)
    student.page.wait_for_function("!document.querySelector('#table-file').value")
    student.settle()


class Visit:
    """One page's conversation with the sandbox. Every request returns its reply."""

    def __init__(self, data=None, name="data.csv"):
        self.conversation = Conversation()
        self.ask("open", lesson="sandbox")
        if data is not None:
            assert "error" not in (reply := self.load(data, name)), reply["error"]

    def ask(self, do, **fields):
        self.conversation.receive(json.dumps({"do": do, **fields}))
        return json.loads(self.conversation.reply())

    def upload(self, data):
        for at in range(0, len(data) or 1, 180_000):
            part = base64.b64encode(data[at : at + 180_000]).decode()
            reply = self.ask("upload", at=at, size=len(data), data=part)
        return reply

    def load(self, data, name="data.csv", **choices):
        sent = self.upload(data)
        if "error" in sent:
            return sent
        return self.ask("read", source=sent["source"], name=name, choices=choices)

    def choose(self, **settings):
        for name, value in settings.items():
            assert "error" not in (reply := self.ask("set", name=name, value=value)), reply["error"]
        return self

    def drop(self, name, *values):
        to = self.engine.handle(name).position(values).tolist()
        return self.ask("drop", handle=name, to=to)

    def download(self, what):
        parts, start = [], 0
        while start is not None:
            reply = self.ask("download", what=what, **{"from": start})
            parts.append(reply["csv"])
            start = reply["next"]
        return "".join(parts).encode()

    @property
    def engine(self):
        return self.conversation.engine

    @property
    def work(self):
        return self.engine.work.to_json()

    def __getitem__(self, name):
        readout = self.engine.frame["readouts"][name]
        return readout[2] if readout[0] in ("number", "table") else readout[1]
