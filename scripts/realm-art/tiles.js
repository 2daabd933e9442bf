// The tileset, at half its size. Maps name tiles by their place in this list, so add new ones at its end.
import { Picture, shade } from "./picture.js";

const [GRASS, WOOD, STONE, CRYPT, DARK] = ["#5c9e4a", "#8a5a34", "#9a9db0", "#453f57", "#14111c"];
const tile = () => new Picture(16);
const noise = (x, y) => Math.abs(Math.sin(x * 12.99 + y * 78.23) * 43758.5) % 1;

const speckled = (color) =>
  tile().paint((x, y) => shade(color, noise(x, y) < 0.07 ? 0.9 : noise(x, y) > 0.95 ? 1.08 : 1));
const bricks = (color, width, height, joint = 0.8) =>
  tile().paint((x, y) => {
    const [row, along] = [Math.floor(y / height), x + (Math.floor(y / height) % 2) * (width / 2)];
    if (y % height === height - 1 || along % width === 0) return shade(color, joint);
    return shade(color, 0.96 + noise(Math.floor((along % 16) / width), row) * 0.1);
  });
const standing = (shape) => tile().oval("#00000038", 8, 14, 7, 2).stamp(shape.finish());
const plaster = () => speckled("#e6d5b0").box(WOOD, 0, 0, 16, 2).box(WOOD, 0, 0, 1, 16).box("#77798a", 0, 13, 16, 3);
const water = () => tile().box("#3f7fc4", 0, 0, 16, 16).box("#6aa8e0", 2, 4, 4, 1).box("#6aa8e0", 9, 11, 5, 1);
const cryptWall = () => bricks("#6a6184", 8, 4, 0.6).box("#8a80a8", 0, 0, 16, 1);

function pine() {
  const isLeaf = (x, y) => y > 0 && y < 13 && Math.abs(x - 7.5) < y / 3 + ((y - 1) % 4) * 0.8;
  return tile()
    .box(WOOD, 7, 12, 2, 3)
    .paint((x, y) => isLeaf(x, y) && (x < 8 ? "#2f7a55" : "#246347"));
}

/** Grass that reaches over a neighbour. The bits of `sides` are north, east, south and west. */
const fringe = (sides) =>
  tile().paint((x, y) => {
    const depth =
      Math.min(...[y, 15 - x, 15 - y, x].filter((_, side) => sides & (1 << side))) - noise(x >> 1, y >> 1) * 2.5;
    return depth < 0.6 ? GRASS : depth < 1.6 && shade(GRASS, 0.75);
  });

export const TILES = [
  speckled(GRASS),
  speckled(GRASS).line("#48853c", 4, 9, 5, 11).line("#48853c", 7, 8, 6, 11).line("#74b85a", 11, 3, 11, 5),
  speckled(GRASS)
    .oval("#fff8e0", 4.5, 4.5, 1.4)
    .box("#ffd166", 4, 4)
    .oval("#f08aa8", 11.5, 10.5, 1.4)
    .box("#ffd166", 11, 10),
  speckled("#c9a86e"), // road
  bricks("#b0aca6", 8, 4, 0.86), // cobbles
  water(),
  standing(tile().box(WOOD, 6, 10, 4, 5).oval("#357a38", 8, 6.5, 7, 5.6).oval("#4a9a45", 7, 5, 4.5, 3)),
  standing(pine()),
  standing(tile().oval(STONE, 8, 10, 6, 4.5).box(shade(STONE, 0.8), 8, 10, 4, 2)),
  plaster(),
  plaster().box(WOOD, 4, 4, 8, 7).box("#ffd98a", 5, 5, 6, 5).box(WOOD, 8, 5, 1, 5),
  plaster().box("#4d3122", 3, 3, 10, 13).box(WOOD, 4, 4, 8, 12).box("#ffd166", 10, 10),
  bricks("#b8503f", 4, 4), // red roof
  bricks("#4f6d9c", 4, 4), // blue roof
  standing(tile().box(WOOD, 0, 7, 16, 2).box("#a8744a", 3, 4, 2, 10).box("#a8744a", 11, 4, 2, 10)),
  speckled("#4d7355"), // marsh
  speckled("#4d7355").line("#8aa85a", 5, 6, 5, 12).line("#8aa85a", 9, 4, 8, 12).box(WOOD, 9, 3, 1, 3),
  speckled("#7d7268"), // waste
  bricks(CRYPT, 16, 8, 0.85),
  bricks(CRYPT, 16, 8, 0.85).line("#332e42", 3, 2, 7, 5).line("#332e42", 7, 5, 8, 11),
  cryptWall(),
  tile().box(DARK, 0, 0, 16, 16),
  cryptWall().box(WOOD, 7, 8, 2, 5).oval("#ff8a3c", 8, 6, 2.4, 3.4).oval("#ffe9a0", 8, 7, 1.2, 1.8),
  bricks(CRYPT, 16, 8, 0.85).line("#a8a294", 3, 11, 8, 9).line("#a8a294", 9, 4, 12, 6),
  standing(tile().oval(STONE, 8, 6, 4).box(STONE, 4, 6, 8, 8).box("#62667a", 7, 5, 2, 6).box("#62667a", 6, 6, 4, 2)),
  standing(tile().box("#5d4a3c", 7, 5, 2, 10).line("#5d4a3c", 2, 3, 7, 8).line("#5d4a3c", 13, 2, 8, 7)),
  standing(tile().oval(STONE, 8, 9, 7, 5.5).oval("#3f7fc4", 8, 8, 4.6, 3).box("#c9f4fa", 7, 3, 2, 5)),
  tile().paint((x, y) => y < 14 + (x % 4 > 0) && (x & 4 ? "#f4f0e6" : "#d8504a")), // awning
  standing(tile().box("#b5834e", 2, 4, 12, 10).line(WOOD, 2, 4, 13, 13).line(WOOD, 13, 4, 2, 13)),
  bricks("#a8744a", 16, 4, 0.7), // bridge
  speckled("#7a5538").paint((x, y) => x % 4 === 1 && y % 8 > 1 && y % 8 < 6 && "#d8c454"), // crops
  standing(tile().oval("#3f8a45", 8, 10, 6, 4.4).box("#e8504a", 5, 9).box("#e8504a", 10, 8).box("#e8504a", 9, 11)),
  ...Array.from({ length: 16 }, (_, sides) => fringe(sides)),
];
