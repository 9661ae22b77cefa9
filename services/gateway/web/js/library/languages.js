import { catalog } from "../api/client.js";
import { field, form, submit } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { languageName } from "../ui/format.js";
import { loaded } from "../ui/loading.js";
import { announce } from "../ui/toast.js";

const COMMON = ["en", "ar", "de", "es", "fr", "he", "hi", "it", "ja", "ko", "pl", "pt-BR", "ru", "uk", "zh"];

/** @param {Api.catalog.GetLanguagesResponse} answer */
function languageForm({ languages }) {
  const own = h("input", { value: languages?.language, required: true, list: "language-codes" });
  const others = h("input", { value: languages?.others.join(", "), placeholder: "ru, pt-BR" });
  const failures = h("div", "stack");
  const save = async () => {
    const codes = others.value.split(/[\s,]+/).filter(Boolean);
    const { packs } = await catalog("SetLanguages", { language: own.value.trim(), others: { codes } });
    const failed = packs.filter(({ outcome }) => outcome === "PACK_OUTCOME_FAILED");
    fill(
      failures,
      failed.map((it) => h("p", "notice bad", `${it.packageId}: ${it.reason}. Save again to retry.`)),
    );
    announce(`Rulesets are kept in ${[own.value.trim(), ...codes].map(languageName).join(", ")}.`);
  };
  return form(
    "card stack narrow",
    save,
    field("The library's language", own, "A code, such as en or pt-BR. What has no translation shows in English."),
    h(
      "datalist",
      { id: "language-codes" },
      COMMON.map((value) => h("option", { value }, languageName(value))),
    ),
    field("More languages to keep", others, "Each reader picks one of these in Settings."),
    h("p", "muted", "Installed packages fetch their translations now. A ruleset from a file must be imported again."),
    failures,
    submit("Save languages"),
  );
}

export const languagesTab = () => loaded(() => catalog("GetLanguages", {}), languageForm).element;
