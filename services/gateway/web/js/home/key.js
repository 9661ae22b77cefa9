import { keys } from "../api/client.js";
import { currentKey, keepKey } from "../api/key.js";
import { field, form, submit } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { frame } from "./frame.js";

/** @param {() => void} onward */
export function keyScreen(onward) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" });
  const enter = async () => {
    keepKey(input.value.trim());
    await keys("GetCaller", {});
    onward();
  };
  return frame(
    "This table needs a key",
    null,
    form(
      "card stack narrow",
      enter,
      currentKey() && h("p", "notice bad", "The key that this browser holds is unknown or was revoked."),
      h("p", {}, "Players: open the invitation link from your Game Master."),
      h("p", {}, "Hosts: make a key with ", h("code", {}, "loremesh keys create --tenant default --role admin"), "."),
      field("Key", input),
      submit("Sit down"),
    ),
  );
}
