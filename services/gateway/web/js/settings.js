import { catalog } from "./api/client.js";
import { currentKey, keepKey } from "./api/key.js";
import { language, music, theme, weatherEffects } from "./preferences.js";
import { button, choices, field, select, toggle } from "./ui/controls.js";
import { confirm, dialog } from "./ui/dialog.js";
import { reducedMotion } from "./ui/dom.js";
import { languageName, words } from "./ui/format.js";
import { loaded } from "./ui/loading.js";

function languageChoice() {
  return loaded(
    () => catalog("GetLanguages", {}),
    ({ languages }) => {
      const own = languages?.language ?? "en";
      const others = [...new Set([...(languages?.others ?? []), "en"])].filter((code) => code !== own);
      const options = [["", languageName(own)], ...others.map((code) => [code, languageName(code)])];
      const control = select(options, language.get(), (code) => language.set(code));
      return field("Read rulesets in", control, "The library decides which languages are kept.");
    },
  ).element;
}

function forgetKey() {
  confirm("Forget your key?", "You will need the key, or an invitation, to come back.", "Forget it", () => {
    keepKey("");
    location.reload();
  });
}

export function openSettings() {
  const themes = ["auto", "light", "dark"].map((id) => [id, words(id)]);
  dialog("Settings", () => [
    choices("Theme", themes, theme.get(), (id) => theme.set(id)),
    toggle(
      "Dynamic weather effects",
      weatherEffects.get(),
      (on) => weatherEffects.set(on),
      reducedMotion.matches ? "Off while your device asks for reduced motion." : "Rain, snow, fog and so on.",
    ),
    toggle("Music", music.get(), (on) => music.set(on), "Where the story has any."),
    languageChoice(),
    currentKey() && button("Forget my key on this browser", forgetKey),
  ]);
}
