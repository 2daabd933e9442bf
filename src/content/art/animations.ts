import { type Model, quote, type State, suggest } from "../../fsm/internal.js";
import { type Animation, type Clip, POSES, type Sheet, SIDES } from "../../protocol/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import type { SlicedSheet } from "./atlas.js";
import type { LookSettings } from "./look.js";

const RANGE = /^(\d+) ?(?:-|\.\.) ?(\d+)$/;
const WITH_SIDE = new RegExp(`^(.+)_(${SIDES.join("|")})$`);

/** A kind whose `look` is being read. `locationOf` takes a path within that. */
export interface KindLook {
  name: string;
  model: Model;
  look: LookSettings;
  poses: Record<string, string>;
  locationOf(...path: string[]): SourceLocation;
}

/** Artists write "Walk Up" where a machine has walk_up, and macOS writes an accent in a file's name as a letter of its own. */
function normalize(name: string): string {
  return name
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/[ /-]+/g, "_");
}

/** Which frames each state of a kind shows. */
export function animate(
  kind: KindLook,
  sheet: SlicedSheet,
  sources: Sources,
): Pick<Sheet, "animations" | "states" | "still" | "moving"> {
  const clips = readClips(kind, sheet, sources);
  const named = new Map<string, Animation>();
  for (const [name, clip] of clips) {
    named.set(name, { ...named.get(name), any: clip });
    const [, base, side] = WITH_SIDE.exec(name) ?? [];
    if (base) named.set(base, { ...named.get(base), [side]: clip });
  }
  const poses = new Map(Object.entries(kind.poses));
  const find = (...names: (string | undefined)[]) =>
    names.map((name) => named.get(normalize(name ?? ""))).find(Boolean);
  const animations: Animation[] = [];
  const use = (animation: Animation) =>
    animations.includes(animation) ? animations.indexOf(animation) : animations.push(animation) - 1;

  const states: Sheet["states"] = [];
  for (const leaf of kind.model.states.filter(({ isLeaf }) => isLeaf)) {
    const owner = selfAndAncestors(leaf).find(({ name, parent }) => parent && find(name, poses.get(name)));
    if (!owner) continue;
    // The animation of a state inside a region wins over that of a state which holds the regions.
    const rank = selfAndAncestors(owner.parent).filter(({ parallel }) => parallel).length;
    states.push([leaf.name, { animation: use(find(owner.name, poses.get(owner.name))!), rank }]);
  }
  const [still, moving] = [find("idle", "walk", "run"), find("walk", "run", "idle")];
  if (states.length === 0 && !still && sheet.tags.size > 1) {
    const remedy = `Name its tags or frames after states, or pair them under animations, as in idle: ${quote([...sheet.tags.keys()][0])}.`;
    sources.warn(kind.locationOf("sheet"), `No tag of the sheet is named after a state of ${kind.name}.`, remedy);
  }
  const first = { any: [...clips.values()][0] ?? { frames: [...sheet.frames.keys()], once: false } };
  return { animations, states, still: use(still ?? first), moving: use(moving ?? first) };
}

/** A state, then its parent, and so on up to the root. */
function selfAndAncestors(state: State | undefined): State[] {
  return state ? [state, ...selfAndAncestors(state.parent)] : [];
}

/** The sheet's tags and the room file's animations, by their normalized names. */
function readClips(kind: KindLook, sheet: SlicedSheet, sources: Sources): Map<string, Clip> {
  const tags = new Map([...sheet.tags].map(([name, clip]) => [normalize(name), clip]));
  const entries = Object.entries(kind.look.animations).map(([name, written]) => ({
    name,
    location: kind.locationOf("animations", name),
    ...(written instanceof Object && "frames" in written ? written : { frames: written }),
  }));
  const used = new Set([...kind.model.statesByName.keys(), ...POSES].map(normalize));
  const last = sheet.frames.length - 1;

  const clipOf = (entry: (typeof entries)[number], via: unknown[] = []): Clip | undefined => {
    const { name, frames, location } = entry;
    let base: Clip | undefined;
    if (typeof frames === "string" && !tags.has(normalize(frames)) && !RANGE.test(frames)) {
      used.add(normalize(frames));
      const others = entries.filter((other) => other !== entry && !via.includes(other));
      const other = others.find(({ name }) => normalize(name) === normalize(frames));
      const known = [...sheet.tags.keys(), ...others.map(({ name }) => name)];
      const remedy = known.length > 0 ? suggest(frames, known) : "Give its frames, such as [0, 1] or 4-7.";
      if (!other) return sources.error(location, `The sheet has no tag or animation ${quote(frames)}.`, remedy);
      base = clipOf(other, [...via, entry]);
    } else if (typeof frames === "string" && tags.has(normalize(frames))) {
      base = tags.get(normalize(frames));
    } else {
      const listed = typeof frames === "string" ? RANGE.exec(frames)!.slice(1).map(Number) : [frames].flat();
      const beyond = listed.find((frame) => frame > last);
      if (beyond !== undefined)
        return sources.error(location, `The sheet has no frame ${beyond} for ${quote(name)}.`, `Use 0 to ${last}.`);
      base = { frames: typeof frames === "string" ? range(listed[0], listed[1]) : listed, once: false };
    }
    return base && { frames: base.frames, ms: entry.fps ? 1000 / entry.fps : base.ms, once: entry.once ?? base.once };
  };

  const clips = new Map<string, Clip>();
  for (const entry of entries) {
    const clip = clipOf(entry);
    if (clip) clips.set(normalize(entry.name), clip);
  }
  for (const { name, location } of entries) {
    if (used.has(normalize(name)) || used.has(WITH_SIDE.exec(normalize(name))?.[1] ?? normalize(name))) continue;
    sources.warn(location, `${kind.name} has no state ${quote(name)}.`, suggest(name, kind.model.statesByName.keys()));
  }
  for (const [name, clip] of tags) if (!clips.has(name)) clips.set(name, clip);
  return clips;
}

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => from + step * Math.sign(to - from));
}
