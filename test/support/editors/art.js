/* Small games with art in flat colours, so that a pixel says what was drawn. */
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { write } from "../files.js";

export const COLORS = {
  R: [255, 0, 0, 255],
  G: [0, 255, 0, 255],
  B: [0, 0, 255, 255],
  Y: [255, 255, 0, 255],
  C: [0, 255, 255, 255],
  M: [255, 0, 255, 255],
  W: [255, 255, 255, 255],
  K: [0, 0, 0, 255],
  ".": [0, 0, 0, 0],
};

/** A PNG in which each letter of `rows` is a square of that colour, `size` across. */
export function png(rows, size = 8) {
  const chunk = (type, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(rows[0].length * size);
  header.writeUInt32BE(rows.length * size, 4);
  const lines = rows.map((row) => [0, [...row].map((letter) => Array(size).fill(COLORS[letter]))]);
  const pixels = Buffer.from(lines.map((line) => Array(size).fill(line)).flat(Infinity));
  const signature = Buffer.from("89504e470d0a1a0a", "hex");
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(pixels)), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([signature, ...chunks]);
}

/** Tile 1 has four colours, tile 2 is white, and tile 3 is cyan. */
export const TILES = png(["RGWWCC", "BYWWCC"]);

export const tileLayer = (data, more = {}) => ({ type: "tilelayer", width: data.length, height: 1, data, ...more });

/** Its floor is a rectangle, and so is not drawn. */
export function mapWith(layers, more = {}) {
  const rules = {
    type: "objectgroup",
    name: "rules",
    objects: [
      { id: 1, type: "player", point: true, x: 200, y: 144 },
      { id: 2, type: "solid", x: 0, y: 144, width: 256, height: 16 },
    ],
  };
  const tilesets = [{ firstgid: 1, name: "tiles", image: "tiles.png", tilewidth: 16, tileheight: 16 }];
  const size = { width: 16, height: 10, tilewidth: 16, tileheight: 16 };
  return JSON.stringify(
    { ...size, backgroundcolor: "#000000", tilesets, layers: [...layers, rules], ...more },
    null,
    1,
  );
}

const MACHINE = `id: hero
params: { hp: 10 }
states:
  alive:
    transitions: [{ to: dead, when: hp <= 0 }]
    regions:
      legs:
        states:
          stand: { transitions: [{ to: air, after: 900s }] }
          air:
            states:
              rise: { transitions: [{ to: sink, after: 1s }] }
              sink:
      hands:
        states:
          free: { transitions: [{ to: swing, after: 900s }] }
          swing:
  dead:
`;

/** `look` is the player's, as one line of YAML. */
export function gameWithArt(name, files = {}, look = undefined, settings = "") {
  const room = `map: map.tmj\nplayer:\n  machine: hero.yaml\n${look ? `  look: ${look}\n` : ""}${settings}`;
  const usual = { "room.yaml": room, "hero.yaml": MACHINE, "map.tmj": mapWith([tileLayer([1])]), "tiles.png": TILES };
  return write({ ...usual, ...files }, join(write({}), name));
}

/** What Aseprite exports for a row of frames that are 16 pixels square. */
export function aseprite(count, frameTags, edit = (frames) => frames) {
  const frames = Array.from({ length: count }, (_, index) => ({
    frame: { x: index * 16, y: 0, w: 16, h: 16 },
    spriteSourceSize: { x: 0, y: 0, w: 16, h: 16 },
    sourceSize: { w: 16, h: 16 },
    duration: 100,
  }));
  return JSON.stringify({ frames: edit(frames), meta: { image: "hero.png", frameTags } }, null, 1);
}
