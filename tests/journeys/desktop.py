"""A private X11 desktop, worked through its pointer and keyboard."""

import re
import select
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

PATIENCE_SECONDS = 60


def wait_for(condition, description):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {description}."
        time.sleep(0.05)
    return found


class Desktop(ExitStack):
    """Leaving the context ends every program that it started, latest first."""

    def __init__(self, environment):
        super().__init__()
        self.environment = {**environment, "QT_QPA_PLATFORM": "xcb"}

    def log_in(self):
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset"]
        display = self.start(*server, stdout=subprocess.PIPE).stdout.readline()
        self.environment["DISPLAY"] = f":{int(display)}"
        # X swaps keymaps at the first key, and a window manager misses keys while it catches up.
        self.press("shift")
        self.start("openbox", "--startup", "touch openbox-ready")
        wait_for(Path(self.environment["HOME"], "openbox-ready").exists, "the window manager")

    def start(self, *command, **options):
        process = subprocess.Popen(
            command, env=self.environment, cwd=self.environment["HOME"], text=True, **options
        )
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def xdotool(self, *arguments, check=True):
        return subprocess.run(
            ["xdotool", *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=check,
        ).stdout.strip()

    def focused_window(self):
        return self.xdotool("getactivewindow", check=False)

    def focused_title(self):
        return self.xdotool("getactivewindow", "getwindowname", check=False)

    def wait_for_title(self, title):
        wait_for(lambda: self.focused_title() == title, f"a window titled {title!r}")

    def press(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", text)

    def drop(self, path):
        """Drag a file from another program to the middle of the focused window."""
        window = self.focused_window()
        size = re.search(r"(\d+)x(\d+)", self.xdotool("getwindowgeometry", window))
        x, y = (int(length) // 2 for length in size.groups())
        script = Path(__file__).with_name("drag_source.py")
        source = self.start(sys.executable, script, path, stdout=subprocess.PIPE)
        self.xdotool("search", "--sync", "--onlyvisible", "--name", "^drag source$")
        self.xdotool("mousemove", 15, 15, "mousedown", 1)

        def hover_is_welcomed():
            self.xdotool("mousemove", "--window", window, x, y, "mousemove_relative", 2, 2)
            return select.select([source.stdout], [], [], 0)[0]

        wait_for(hover_is_welcomed, "the window to accept the drag")
        self.xdotool("mouseup", 1)
