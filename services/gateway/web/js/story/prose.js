import { h } from "../ui/dom.js";

const EMPHASIS = /(\*\*[^*\n]+\*\*|\*[^*\s][^*\n]*\*)/;

/** @param {string} text */
const emphasised = (text) =>
  text.split(EMPHASIS).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith("**") ? h("strong", {}, piece.slice(2, -2)) : h("em", {}, piece.slice(1, -1));
  });

/** Text as paragraphs. Of Markdown, only `*this*` and `**this**` are understood. @param {string} text */
export const prose = (text) =>
  text
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph.trim())
    .map((paragraph) => h("p", { class: "prose", dir: "auto" }, emphasised(paragraph.trim())));
