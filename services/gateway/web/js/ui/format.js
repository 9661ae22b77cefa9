/** "heavy_rain" as "Heavy rain". @param {string} id */
export const words = (id) => id.charAt(0).toUpperCase() + id.slice(1).replaceAll(/[_-]/g, " ");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

/** A length of time in its two largest units. @param {string | number} total minutes */
export function duration(total) {
  const all = Number(total);
  const [days, hours, minutes] = [Math.floor(all / 1440), Math.floor(all / 60) % 24, all % 60];
  if (days) return counted(days, "day") + (hours ? ` ${hours} h` : "");
  return hours ? `${hours} h${minutes ? ` ${minutes} min` : ""}` : `${minutes} min`;
}

/** @param {Api.turn.Clock} [clock] */
export const timeOf = (clock) => [clock?.hour, clock?.minute].map((part) => String(part).padStart(2, "0")).join(":");

/** @param {Api.rules.Money} [money] */
export const sum = (money) => money?.coins.map(({ count, label }) => `${count} ${label}`).join(", ") || money?.text;

/** A language's own name for itself. @param {string} code */
export function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code) ?? code;
  } catch {
    return code;
  }
}

/** A hue that stays with a name. @param {string} name */
export const hueOf = (name) => [...name].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 360, 7);
