import { quote } from "../../fsm/internal.js";
import type { Art, Sheet } from "../../protocol/internal.js";
import { type LoadedKind, settingsOf } from "../room/kinds.js";
import { resolveBeside } from "../machines/machines.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { Sources } from "../source/sources.js";
import { animate, type KindLook } from "./animations.js";
import { type SlicedSheet, readAtlas } from "./atlas.js";
import { sliceGrid } from "./grid.js";
import type { Images } from "./images.js";
import { MAX_FRAMES } from "./look.js";

const GRID_FRAME_MS = 100;

/** The sheet of each kind that has a `look` in the room file. */
export function readSheets(
  file: string,
  room: CheckedRoom,
  kinds: LoadedKind[],
  images: Images,
  sources: Sources,
): Art["sheets"] {
  // The rows of a table may share a sheet.
  const read = new Map<string, SlicedSheet | undefined>();
  return kinds.flatMap((loaded): Art["sheets"] => {
    const { name, role, row, machine } = loaded;
    if (role === "match") return [];
    const { look, poses = {}, height } = settingsOf(loaded, room.room);
    if (!look) return [];
    const locationOf = (...inner: string[]) => loaded.locationOf("look", ...inner);
    const kind = { name: row?.group ?? name, model: machine.model, look, poses, locationOf };
    const key = `${kind.name} ${look.sheet}`;
    if (!read.has(key)) read.set(key, readSheet(resolveBeside(file, look.sheet), kind, images, sources));
    const sheet = read.get(key);
    if (!sheet) return [];

    const { scale, faces, anchor, fps } = look;
    const turns = look.turns && room.room.world === "top";
    const frames = sheet.frames.map(({ whole, ...frame }): Sheet["frames"][number] => {
      // A sprite that rotates is centred on the middle of the body.
      const { x, y } = anchor ?? { x: whole.width / 2, y: turns ? (whole.height + height / scale) / 2 : whole.height };
      return { ...frame, ms: fps ? 1000 / fps : frame.ms, left: frame.left - x, top: frame.top - y };
    });
    const centring = anchor || turns ? 0 : ((sheet.frames[0]?.whole.height ?? 0) - height / scale) / 2;
    return [[name, { frames, ...animate(kind, sheet, sources), scale, faces, turns, centring }]];
  });
}

function readSheet(
  path: string,
  { look, locationOf }: KindLook,
  images: Images,
  sources: Sources,
): SlicedSheet | undefined {
  const location = locationOf("sheet");
  if (/\.ase(prite)?$/i.test(path)) {
    const remedy = "In Aseprite, use Export Sprite Sheet with JSON Data and Tags, and name the JSON here.";
    return sources.error(location, `${quote(look.sheet)} is Aseprite's own file, which is not read.`, remedy);
  }
  if (/\.json$/i.test(path)) {
    if (look.grid) return sources.error(locationOf("grid"), "The JSON says where its frames are.", "Remove grid.");
    return readAtlas(path, location, images, sources);
  }
  const image = images.add(path, location, "error");
  if (!image) return undefined;
  const grid = look.grid ?? { ...image, margin: 0, spacing: 0 };
  const { count, cell, isExact } = sliceGrid(image, grid);
  if (count === 0 || count > MAX_FRAMES) {
    const message = `The image is ${image.width} by ${image.height}, and holds ${count} frames of ${grid.width} by ${grid.height}.`;
    return sources.error(locationOf("grid"), message, `Give the size of one frame. A sheet has 1 to ${MAX_FRAMES}.`);
  }
  if (!isExact) {
    const message = `The image is ${image.width} by ${image.height}, which frames of ${grid.width} by ${grid.height} do not fill.`;
    sources.warn(locationOf("grid"), message, "Give the size of one frame, with any margin and spacing.");
  }
  const common = { ms: GRID_FRAME_MS, left: 0, top: 0, whole: grid };
  return { frames: Array.from({ length: count }, (_, number) => ({ ...cell(number), ...common })), tags: new Map() };
}
