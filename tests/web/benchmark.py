"""Times opening a game of 10 turns and one of 2,000: python tests/web/benchmark.py PATH/TO/loremesh"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from rig.server import Server

RUNS = 9
REPLY = "The tide comes in over the flats, and the gulls go up before it. " * 10
# The milliseconds from the start of navigation to the first frame that has turns in it.
STOPWATCH = """window.opened = new Promise(function look(done) {
  if (document.querySelector("article")) requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  else requestAnimationFrame(() => look(done));
})"""


def game_of(server: Server, turns: int) -> str:
    game = str(server.call("game.CreateGame", party=[{"name": "Maren"}])["game"]["id"])
    for _ in range(turns):
        server.turn(game, REPLY, "I wait.")
    return game


def opening_time(browser: Browser, url: str) -> float:
    """With an empty cache."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(STOPWATCH)
        page.goto(url)
        return float(page.evaluate("window.opened"))


def main() -> None:
    with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
        server = Server(Path(sys.argv[1]), Path(data))
        try:
            urls = {turns: f"{server.url}/#/game/{game_of(server, turns)}" for turns in (10, 2000)}
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            runs = [{turns: opening_time(browser, url) for turns, url in urls.items()} for _ in range(RUNS)]
            for turns in urls:
                median = statistics.median(run[turns] for run in runs)
                print(f"{turns:>5} turns: {median:.0f} ms to open (median of {RUNS})")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
