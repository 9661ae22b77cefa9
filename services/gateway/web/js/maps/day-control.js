import { track } from "../ui/cell.js";
import { button, field, form, select, submit } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/icons.js";

/** @type {Record<string, import("../ui/icons.js").IconName>} */
const SKIES = { dawn: "sunrise", morning: "sun", afternoon: "sun", evening: "sunset", night: "moon", midnight: "moon" };

/** The day and the sky. The GM presses it to set them. @param {import("../play/session.js").Session} session */
export function dayControl(session) {
  const [face, editor] = [h("span"), h("div")];

  function close() {
    const hadFocus = editor.contains(document.activeElement);
    fill(editor);
    if (hadFocus) face.querySelector("button")?.focus();
  }

  function open() {
    const { clock, world } = session.game.get();
    const day = h("input", { type: "number", min: 1, max: 9999, required: true, value: clock?.day });
    const time = select(
      Object.keys(SKIES).map((id) => [id, words(id)]),
      world?.timeOfDay ?? "",
    );
    async function save() {
      // The time of day is sent only if it was changed, or 11:45 would fall back to 08:00.
      const timeOfDay = time.value === world?.timeOfDay ? "" : time.value;
      if (timeOfDay || day.valueAsNumber !== clock?.day)
        await session.change("SetClock", { day: day.valueAsNumber, timeOfDay });
      close();
    }
    const sheet = form(
      "inline day-editor",
      save,
      field("Day", day),
      field("Time of day", time),
      submit(icon("check"), { "aria-label": "Set the day" }),
    );
    sheet.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" && (event.key !== "Enter" || event.target !== time)) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Escape") close();
      else sheet.requestSubmit();
    });
    fill(editor, sheet);
    day.select();
    day.focus();
  }

  const saveOnClickAway = (/** @type {Event} */ event) => {
    const path = event.composedPath();
    if (!path.includes(editor) && !path.includes(face)) editor.querySelector("form")?.requestSubmit();
  };
  addEventListener("pointerdown", saveOnClickAway, { signal: session.signal });

  const now = () => {
    const { clock, world } = session.game.get();
    return { day: clock?.day, band: world?.timeOfDay ?? "morning", isNoon: clock?.hour === 12 };
  };
  track([session.game], now, ({ day, band, isNoon }) => {
    const label = `Day ${day}, ${isNoon ? "Noon" : words(band)}`;
    const attributes = { class: "day", title: label, "aria-label": label, "data-key": "day", disabled: !session.isGm };
    fill(
      face,
      button([icon(SKIES[band] ?? "sun"), `Day ${day}`], () => (editor.firstChild ? close() : open()), attributes),
    );
  });
  return { face, editor };
}
