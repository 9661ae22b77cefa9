import { button, tool } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

const LARGEST_PARTY = 32;

export function partyStep() {
  const members = h("ul", "stack");
  /** @param {string} label @param {boolean} removable */
  function add(label, removable) {
    const input = h("input", { required: true, maxlength: 80, dir: "auto", placeholder: label, "aria-label": label });
    const remove = () => {
      line.remove();
      more.disabled = false;
      more.focus();
    };
    /** @type {HTMLElement} */
    const line = h("li", "inline", input, removable && tool("close", "Leave this companion out", remove));
    members.append(line);
    more.disabled = members.children.length === LARGEST_PARTY;
    return input;
  }
  const more = button([icon("plus"), "Add a companion"], () => add("Companion's name", true).focus());
  add("Your character's name", false);
  return {
    element: [members, more, h("small", "muted", "Fill in or import each sheet at the table, under Party.")],
    value: () => [...members.querySelectorAll("input")].map(({ value }) => ({ name: value.trim() })),
  };
}
