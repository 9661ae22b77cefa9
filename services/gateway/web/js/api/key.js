import { stored } from "../ui/stored.js";

const held = stored("key", { secret: "", invited: false });

export const currentKey = () => sessionStorage.getItem("loremesh.key") ?? held.get().secret;

/** @param {string} secret */
export function keepKey(secret) {
  sessionStorage.removeItem("loremesh.key");
  held.set({ secret, invited: false });
}

/** A host who tries their own invitation is a player in that tab only. @param {string} secret */
export function keepInvitation(secret) {
  sessionStorage.setItem("loremesh.key", secret);
  if (!held.get().secret || held.get().invited) held.set({ secret, invited: true });
}
