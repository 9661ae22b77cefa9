"""Someone at the table, who finds everything by its role and its name, as a screen reader would."""

import re
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

SIZES = {"desktop": (1366, 820), "phone": (360, 740)}

# Every control needs a name, and nothing may stick out sideways.
FLAWS = """() => {
  const flaws = [...document.querySelectorAll("button, input, select, textarea, a[href]")]
    .filter((it) => it.checkVisibility({ visibilityProperty: true }))
    .filter((it) => !(it.ariaLabel || it.labels?.length || it.matches("a, button") && it.innerText))
    .map((it) => `no name: ${it.outerHTML}`);
  for (const it of document.querySelectorAll("html, dialog, .drawer-body, .chronicle, .fight, .composer-row"))
    if (it.scrollWidth > it.clientWidth + 1) flaws.push(`too wide: ${it.tagName} ${it.className}`);
  return flaws;
}"""


class Reader:
    def __init__(self, page: Page, size: str, screenshots: Path | None) -> None:
        self.page, self.size, self.screenshots = page, size, screenshots
        self.on_phone = size == "phone"
        self.errors: list[str] = []
        page.on("console", lambda message: self.errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def tolerate(self, pattern: str) -> None:
        """Chromium logs each refused or failed request as an error. A test that causes one says so."""
        self.errors[:] = [error for error in self.errors if not re.search(pattern, error)]

    def sit(self, url: str, game_id: str, view: str = "") -> None:
        """With `view="scene"` no map is drawn, which takes a debug build seconds."""
        if view:
            self.page.add_init_script(f"localStorage['loremesh.{game_id}.view'] = JSON.stringify('{view}')")
        self.page.goto(f"{url}/#/game/{game_id}")
        expect(self.box).to_be_attached()

    @property
    def box(self) -> Locator:
        return self.page.get_by_label("Your message")

    @property
    def story(self) -> Locator:
        return self.page.get_by_label("Narration")

    def button(self, name: str | re.Pattern[str]) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names: str | re.Pattern[str]) -> None:
        for name in names:
            self.button(name).click()

    def field(self, name: str) -> Locator:
        return self.page.get_by_label(name, exact=True)

    def region(self, name: str) -> Locator:
        return self.page.get_by_role("region", name=name, exact=True)

    def say(self, text: str) -> None:
        expect(self.button("Stop")).to_have_count(0)
        self.box.fill(text)
        self.box.press("Enter")

    def open_map_panel(self) -> None:
        if self.on_phone:
            self.press("Map")

    def close_map_panel(self) -> None:
        if self.on_phone:
            self.region("Map panel").get_by_role("button", name="Close").click()

    def pick_place(self, name: str) -> None:
        self.open_map_panel()
        self.region("Map panel").get_by_role("button").filter(has=self.page.get_by_text(name, exact=True)).click()

    def look(self, screen: str) -> None:
        """Checks what holds for every screen, and keeps a screenshot if they were asked for."""
        flaws = self.page.evaluate(FLAWS)
        assert not flaws, flaws
        if self.screenshots:
            path = self.screenshots / f"{screen}-{self.size}.png"
            self.page.screenshot(path=path, full_page=True, animations="disabled", scale="css")
