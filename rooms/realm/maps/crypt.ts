// Digs a new crypt for each party: a winding row of halls, with the lich in the last. It returns a map in Tiled's JSON.
const TILE = 32;
const HALLS = 6;
/** Each hall has a square of this many tiles to itself. */
const PLOT = 17;
const [WIDTH, HEIGHT] = [HALLS * PLOT, 2 * PLOT];
/** Tiles of tiles.tsj, counted from 1. */
const [FLOOR, CRACKED, WALL, ROCK, TORCH, BONES] = [19, 20, 21, 22, 23, 24];
const GUARDS = ["skeleton", "skeleton", "bat", "spider", "wraith"];

type Point = { x: number; y: number };

export function dig(random: () => number) {
  const roll = (low: number, high: number) => low + Math.floor(random() * (high - low + 1));
  const floor = Array<number>(WIDTH * HEIGHT).fill(0);
  const objects: object[] = [];

  /** Clears the box between two points, and `margin` tiles around it. */
  const carve = (from: Point, to: Point, margin: number) => {
    for (let y = Math.min(from.y, to.y) - margin; y <= Math.max(from.y, to.y) + margin; y++)
      for (let x = Math.min(from.x, to.x) - margin; x <= Math.max(from.x, to.x) + margin; x++)
        floor[y * WIDTH + x] = random() < 0.85 ? FLOOR : random() < 0.8 ? CRACKED : BONES;
  };
  const place = (type: string, x: number, y: number, name = "") =>
    objects.push({ id: objects.length + 1, type, name, x: (x + 0.5) * TILE, y: (y + 1) * TILE, point: true });

  const halls = Array.from({ length: HALLS }, (_, index) => ({ x: index * PLOT + 8, y: roll(8, HEIGHT - 9) }));
  halls.forEach((hall, index) => {
    const { x, y } = hall;
    const next = halls.at(index + 1);
    carve(hall, hall, next ? roll(3, 5) : 7);
    if (!next) {
      place("lich", x + 2, y);
      place("", x + 5, y - 4, "altar");
      return;
    }
    // A passage goes east, north or south, and east again. It is three tiles wide, so a trap can be passed.
    const bend = x + 8;
    carve(hall, { x: bend, y }, 1);
    carve({ x: bend, y }, { x: bend, y: next.y }, 1);
    carve({ x: bend, y: next.y }, next, 1);
    place("trap", bend - 1, y + roll(-1, 1));
    place("trap", bend + 1, next.y + roll(-1, 1));
    if (index === 0) {
      place("player", x + 1, y);
      place("to_town", x - 2, y - 2);
      return;
    }
    for (let guard = 0; guard < 2 + index / 2; guard++)
      place(GUARDS[roll(0, GUARDS.length - 1)], x + roll(-2, 2), y + roll(-2, 2));
  });

  // Rock with a floor below it shows its face.
  const walls = floor.map((tile, cell) => (tile ? 0 : !floor[cell + WIDTH] ? ROCK : cell % 4 ? WALL : TORCH));
  const layer = (name: string, data: number[]) => ({ type: "tilelayer", name, width: WIDTH, height: HEIGHT, data });
  return {
    width: WIDTH,
    height: HEIGHT,
    tilewidth: TILE,
    tileheight: TILE,
    backgroundcolor: "#14111c",
    tilesets: [{ firstgid: 1, source: "maps/tiles.tsj" }],
    layers: [layer("Floor", floor), layer("Walls", walls), { type: "objectgroup", name: "Objects", objects }],
  };
}
