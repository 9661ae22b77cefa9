import { toBlob } from "../api/bytes.js";
import { catalog } from "../api/client.js";
import { h } from "../ui/dom.js";

const INDEXES = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DRAWN_SIZE = 16;

/** @typedef {{sheet: string, x: number, y: number, w?: number, h?: number}} Cut */
/** @typedef {{palette?: string[], tileSize?: number, sheets?: {id: string, png: string}[], tiles: Record<string, (string[] | Cut)[] | undefined>}} Pack */
/** A new canvas with a tile on it, or nothing if the pack lacks the tile. @typedef {(id: string, variant?: number) => HTMLCanvasElement | undefined} Tiles */

/** @param {string[]} rows @param {string[]} palette */
function drawn(rows, palette) {
  const canvas = h("canvas", { width: DRAWN_SIZE, height: DRAWN_SIZE });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const [y, row] of rows.entries()) {
    for (const [x, letter] of [...row].entries()) {
      pen.fillStyle = palette[INDEXES.indexOf(letter)] ?? "transparent";
      pen.fillRect(x, y, 1, 1);
    }
  }
  return canvas;
}

/** @param {Cut} cut @param {ImageBitmap} sheet @param {number} size */
function cutOut({ x, y, w = 1, h: high = 1 }, sheet, size) {
  const canvas = h("canvas", { width: w * size, height: high * size });
  canvas.getContext("2d")?.drawImage(sheet, -x * size, -y * size);
  return canvas;
}

/** The pack that a family is drawn with. The server draws the ground; this is for what moves on it. @param {string} family @returns {Promise<Tiles>} */
export async function readTiles(family) {
  const { content } = await catalog("GetTilePack", { family });
  /** @type {Pack} */
  const { palette = [], tileSize = DRAWN_SIZE, sheets = [], tiles } = JSON.parse(await toBlob(content).text());
  const images = await Promise.all(sheets.map(({ png }) => createImageBitmap(toBlob(png.slice(png.indexOf(",") + 1)))));
  return (id, number = 0) => {
    const variant = tiles[id]?.at(number % (tiles[id]?.length || 1));
    if (!variant) return undefined;
    if (Array.isArray(variant)) return drawn(variant, palette);
    return cutOut(variant, images[sheets.findIndex((sheet) => sheet.id === variant.sheet)], tileSize);
  };
}
