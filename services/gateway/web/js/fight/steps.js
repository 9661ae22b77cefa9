import { button, field, form, list, row, submit } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { h, named } from "../ui/dom.js";
import { loaded } from "../ui/loading.js";

/** @typedef {import("../play/session.js").Session} Session */
/** @typedef {(step: GameRequest<"StepFight">) => Promise<unknown>} Step */

/** @param {string} label */
function tick(label) {
  const box = h("input", { type: "checkbox" });
  return { box, element: h("label", "tick", box, label) };
}

/** @param {string} target @param {Step} step @param {boolean} canHeal */
function amountForm(target, step, canHeal) {
  const amount = h("input", { required: true, autofocus: true, placeholder: "7, or 2d6+1" });
  const [critical, takesLife] = [tick("Critical hit"), tick("Takes life")];
  const strike = () =>
    step({
      damage: { target, amount: amount.value, critical: critical.box.checked, takesLife: takesLife.box.checked },
    });
  const heal = () => amount.reportValidity() && step({ heal: { target, amount: amount.value } });
  const buttons = [submit("Damage"), canHeal && button("Heal", heal)];
  return form(
    "stack",
    strike,
    h("div", "inline", field("Amount", amount), buttons),
    canHeal && h("div", "cluster", critical.element, takesLife.element),
  );
}

/** @param {Session} session @param {string} who @param {Step} step */
function usable(session, who, step) {
  const items = loaded(
    () => session.read("GetParty", { language: session.language }),
    ({ members }) => {
      const bag = members.find(({ name }) => name === who)?.bag.filter(({ ref }) => !ref.startsWith("coin:")) ?? [];
      const use = (/** @type {Api.rules.Stack} */ it) =>
        button("Use", () => step({ useItem: { who, item: it.ref || it.label } }), { "aria-label": `Use ${it.label}` });
      return list(
        bag.map((it) => row(named(it.label), "", use(it))),
        "The bag is empty.",
      );
    },
  );
  return h("details", {}, h("summary", {}, "Use an item"), items.element);
}

/** @param {Session} session @param {string} title @param {(step: Step) => Child} content */
const stepDialog = (session, title, content) =>
  void dialog(title, (close) => content((step) => session.change("StepFight", step).then(close)));

/** What can be done to a fighter, or by one. @param {Session} session @param {Api.rules.Fighter} fighter */
export function openFighter(session, { name, label, foe, actions, legendaryResistance }) {
  stepDialog(session, label, (step) => {
    const condition = h("input", { required: true, dir: "auto" });
    const turn = (/** @type {boolean} */ off) => () =>
      condition.reportValidity() && step({ condition: { target: name, condition: condition.value, off } });
    const calls = actions.map((it) =>
      it.summons
        ? button(named(it.label), () => step({ call: { action: it.id, by: name } }))
        : h("span", "badge", named(it.label)),
    );
    return [
      amountForm(name, step, true),
      form(
        "inline",
        turn(false),
        field("Condition", condition),
        submit("On", { class: "" }),
        button("Off", turn(true)),
      ),
      calls.length > 0 && h("div", "cluster", calls),
      foe &&
        h(
          "div",
          "cluster",
          legendaryResistance > 0 && button("Spend a Legendary Resistance", () => step({ resist: name })),
          button("Defeat outright", () => step({ defeat: name })),
        ),
      !foe && session.plays(name) && usable(session, name, step),
    ];
  });
}

/** @param {Session} session @param {Api.turn.Prop} prop */
export function openProp(session, { label }) {
  stepDialog(session, label, (step) => [
    amountForm(label, step, false),
    button("Break it", () => step({ breakProp: label })),
  ]);
}

/** @param {Session} session */
export function openOutcome(session) {
  stepDialog(session, "How does the fight end?", (step) =>
    h(
      "div",
      "menu",
      button("Victory", () => step({ outcome: "victory" })),
      button("Defeat", () => step({ outcome: "defeat" })),
      button("Flight", () => step({ outcome: "flee" })),
    ),
  );
}
