"""The stock Firefox, driven by its Marionette protocol. Playwright needs commands that ESR releases lack."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.support.browser import PATIENCE_MS
from tests.support.needs import program
from tests.support.stack import eventually

ENTER, CONTROL = "\ue007", "\ue009"
# Port 0 is any free one. Without names, Firefox can't call its maker's servers.
_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}


@contextmanager
def firefox(profile):
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", profile]
    with subprocess.Popen(command) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = eventually(lambda: port_file.exists() and port_file.read_text().strip())
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                yield Window(connection.makefile("rwb"))
        finally:
            process.kill()


class Window:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._call("NewSession")
        self._call("SetTimeouts", implicit=PATIENCE_MS)

    def visit(self, url):
        self._call("Navigate", url=url)

    def find(self, xpath):
        """Waits for the element, and gives its id."""
        [found] = self._call("FindElement", using="xpath", value=xpath).values()
        return found

    def text(self, xpath):
        return self._call("GetElementText", id=self.find(xpath))

    def click(self, xpath):
        self._call("ElementClick", id=self.find(xpath))

    def type(self, xpath, text):
        self._call("ElementSendKeys", id=self.find(xpath), text=text)

    def press(self, keys):
        strokes = [{"type": way, "value": key} for key in keys.split() for way in ("keyDown", "keyUp")]
        self._call("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def run(self, script):
        return self._call("ExecuteScript", script=script, args=[])

    def _call(self, command, **parameters):
        body = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, (command, parameters, error["message"])
        return result and result.get("value")

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)).isdigit():
            length += byte
        return json.loads(self._stream.read(int(length)))
