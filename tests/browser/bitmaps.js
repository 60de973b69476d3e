// A Zillions game with art of its own.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A bitmap of 24 bits. `colour` gives each pixel's red, green and blue. */
function bitmap(width, height, colour) {
  const stride = Math.ceil((3 * width) / 4) * 4;
  const bytes = Buffer.alloc(54 + stride * height);
  bytes.write("BM");
  [bytes.length, 0, 54, 40, width, height, 1 | (24 << 16)].forEach((field, place) => bytes.writeUInt32LE(field, 2 + 4 * place));
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) bytes.set(colour(x, y).toReversed(), 54 + stride * (height - 1 - y) + 3 * x);
  return bytes;
}

const GREEN = [0, 255, 0];
const disc = (side, colour) => bitmap(side, side, (x, y) => (Math.hypot(x - side / 2, y - side / 2) < side / 2 - 1 ? colour : GREEN));

/** The Giant stands on positions that lie over the Imps', and is larger even than those. */
export const GIANT = String.raw`(game (title "Giant") (players Small Large) (turn-order Small Large)
  (board (image "Images\BOARD.bmp")
    (grid (start-rectangle 0 0 40 40) (dimensions ("a/b/c/d/e/f" (40 0)) ("2/1" (0 40))) (directions (e 1 0)))
    (grid (start-rectangle 0 0 80 80) (dimensions ("ab/cd/ef" (80 0))) (directions (w -1)))
    (dummy well) (links e (well a2)))
  (board-setup (Small (Imp a1 well)) (Large (Giant ef)))
  (piece (name Imp) (image Small "images/imp.bmp") (moves (e add)))
  (piece (name Giant) (image Large "images/giant.bmp") (moves (w add))))`;

/** Returns its files, by name. */
export function writeGiant(folder) {
  const files = {
    "giant.zrf": Buffer.from(GIANT),
    "images/board.bmp": bitmap(240, 80, (x, y) => ((Math.floor(x / 40) + Math.floor(y / 40)) % 2 ? [240, 220, 180] : [200, 170, 120])),
    "images/imp.bmp": disc(30, [0, 0, 200]),
    "images/giant.bmp": disc(120, [200, 0, 0]),
  };
  mkdirSync(join(folder, "images"));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return files;
}
