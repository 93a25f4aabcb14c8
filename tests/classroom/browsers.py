"""One small interface to Chromium and Firefox, with real key presses and clicks.

Playwright drives only its own build of Firefox, so the installed one is driven through WebDriver BiDi.
"""

import itertools
import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

KEYS = {"Backspace": "\ue003", "Enter": "\ue007", "Escape": "\ue00c", "Delete": "\ue017", "End": "\ue010"}
KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
# Firefox would otherwise spend longer on spare processes and on its own pages than on ours.
LEAN = {
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "media.rdd-process.enabled": False,
    "ui.prefersReducedMotion": 1,
}


@contextmanager
def without_complaints(page):
    """What a Playwright page opens in this block must raise no error and load nothing but itself."""
    complaints = []
    listeners = {
        "pageerror": lambda error: complaints.append(error),
        "console": lambda message: complaints.append(message.text),
        "request": lambda request: request.is_navigation_request() or complaints.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    page.evaluate("0")  # Any event that is on its way arrives before this answer does.
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert complaints == []


class Tab:
    def click(self, selector):
        centre = f"""(() => {{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{ block: "center" }});
            const box = element.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        }})()"""
        self.click_at(*self.evaluate(centre))


class Chromium(Tab):
    def __init__(self, page, downloads):
        self._page, self._downloads, self._numbers = page, downloads, itertools.count()
        self.goto, self.reload, self.evaluate, self.click_at = page.goto, page.reload, page.evaluate, page.mouse.click
        page.on("dialog", lambda dialog: dialog.accept())

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def save(self):
        with self._page.expect_download() as download:
            self.click("#save")
        download.value.save_as(path := self._downloads / f"{next(self._numbers)} {download.value.suggested_filename}")
        return path


class Firefox(Tab):
    def __init__(self, socket, downloads):
        self._socket, self._downloads = socket, downloads
        self._send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": {"default": "accept"}}})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(timeout=120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, expression):
        script, target = f"JSON.stringify(({expression}) ?? null)", {"context": self._context}
        result = self._send("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def _act(self, device, actions):
        self._send(
            "input.performActions", context=self._context, actions=[{"type": device, "id": device, "actions": actions}]
        )

    def press(self, *keys):
        self._act("key", [{"type": step, "value": KEYS.get(key, key)} for key in keys for step in ("keyDown", "keyUp")])

    def click_at(self, x, y):
        clicks = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *clicks])

    def save(self):
        earlier = set(self._downloads.glob("*.csv"))
        self.click("#save")
        for _ in range(1200):  # Firefox makes an empty file first, and then moves the whole one into its place.
            if saved := [path for path in set(self._downloads.glob("*.csv")) - earlier if path.stat().st_size]:
                return saved[0]
            time.sleep(0.05)
        raise TimeoutError("Firefox saved no file")


@contextmanager
def firefox(program, folder):
    (profile := folder / "profile").mkdir()
    (downloads := folder / "downloads").mkdir()
    settings = OFFLINE | LEAN | {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    settings |= {"browser.download.alwaysOpenPanel": False}
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "WebDriver BiDi listening on" in line)
            with connect(f"{address}/session", proxy=None, max_size=None, open_timeout=120) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()
