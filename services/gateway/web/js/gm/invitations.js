import { allPages, keys } from "../api/client.js";
import { keepKey } from "../api/key.js";
import { button, field, form, list, row, select, submit } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { fill, h, named } from "../ui/dom.js";
import { loaded } from "../ui/loading.js";
import { announce } from "../ui/toast.js";

/** @param {string} label @param {string} value @param {string} hint */
function secret(label, value, hint) {
  const input = h("input", { readonly: true, value });
  async function copy() {
    input.select();
    // The clipboard is closed to a page on plain http.
    if (!navigator.clipboard) return announce("It is selected: copy it with your keyboard.");
    await navigator.clipboard.writeText(value);
    announce("Copied.");
  }
  return h("div", "notice stack", h("div", "inline", field(label, input), button("Copy", copy)), h("small", {}, hint));
}

/** @param {import("../play/session.js").Session} session */
export function openInvitations(session) {
  const { caller, id: gameId } = session;
  const members = [...session.game.get().party.map((name) => [name, name]), ["", "Anyone in the party"]];
  const member = select(members, members[1][0]);
  const [hostKey, link] = [h("div"), h("div")];
  const invited = loaded(
    () => allPages((paging) => keys("ListKeys", { ...paging, gameId })),
    (pages, reload) => {
      const live = pages.flatMap((page) => page.keys).filter((key) => !key.revokeTime);
      const revoke = (/** @type {string} */ id) =>
        button("Revoke", () => keys("RevokeKey", { id }).then(reload), { "data-key": id });
      return list(live.map((key) => row(named(key.member || "Anyone in the party"), "Invited", revoke(key.id))));
    },
  );

  async function invite() {
    if (!caller.keyId) {
      // The first key locks the server, so the host gets theirs before anyone else.
      const made = await keys("CreateKey", { role: "ROLE_ADMIN", name: "The host's browser" });
      keepKey(made.secret);
      caller.keyId = made.key?.id ?? "";
      fill(hostKey, secret("Your own key", made.secret, "This browser keeps it. Save it too: it is shown only now."));
    }
    const made = await keys("CreateKey", { role: "ROLE_PLAYER", name: "Invitation", gameId, member: member.value });
    const isLocal = /^(localhost|127\.|\[::1\])/.test(location.hostname);
    const hint = isLocal
      ? "This address works on this computer only. For others, serve with --listen on one that they can reach."
      : "Whoever has this link can play in this game.";
    fill(
      link,
      secret("Invitation link", `${location.origin}${location.pathname}#/join/${gameId}/${made.secret}`, hint),
    );
    await invited.reload();
  }

  dialog("Invite a player", () => [
    !caller.keyId &&
      h("p", {}, "From the first invitation on, this server asks everyone for a key. You will be given yours."),
    form("inline", invite, field("They play", member), submit("Make a link")),
    hostKey,
    link,
    invited.element,
  ]);
}
