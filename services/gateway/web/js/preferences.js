import { stored } from "./ui/stored.js";

/** "auto", "light" or "dark". */
export const theme = stored("theme", "auto");
/** Empty for the library's own. */
export const language = stored("language", "");
export const weatherEffects = stored("weather", true);
export const music = stored("music", true);
