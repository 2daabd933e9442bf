import { quote, suggest } from "../../fsm/internal.js";
import { type GameData, SENSES } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { GameNames } from "./names.js";
import type { Sources } from "../source/sources.js";

/** The sense `aim` is only for the players of a game that asks for it. */
export function checkAim(kinds: LoadedKind[], { room, locationOf }: CheckedRoom, sources: Sources): void {
  if (Object.hasOwn(room.buttons, "aim"))
    return sources.error(
      locationOf(["buttons", "aim"]),
      '"aim" is a sense, so no button can have that name.',
      "Rename it.",
    );
  const aiming = kinds.filter(({ role, machine }) => role !== "match" && machine.model.params.has("aim"));
  for (const { role, machine } of aiming) {
    const location = sources.locationOf([machine.definition.params!, "aim"]);
    if (role === "npc")
      sources.warn(location, "Only a player has an aim.", "Write angle: toTarget, or give this param another name.");
    else if (!room.aim)
      sources.error(
        location,
        "Players do not aim in this game.",
        "Write aim: true in the room file, or rename this param.",
      );
  }
}

/** In a game without `pointer` its senses are ordinary names, so a param of that name gets only a warning. */
export function checkPointer(kinds: LoadedKind[], { room, locationOf }: CheckedRoom, sources: Sources): void {
  for (const name of Object.keys(SENSES).filter((name) => SENSES[name].needs === "pointer")) {
    if (Object.hasOwn(room.buttons, name)) {
      const message = `${quote(name)} is a sense, so no button can have that name.`;
      if (room.pointer) sources.error(locationOf(["buttons", name]), message, "Rename it.");
      continue;
    }
    for (const { role, machine } of kinds.filter(({ machine }) => machine.model.params.has(name))) {
      const location = sources.locationOf([machine.definition.params!, name]);
      if (role === "player" && !room.pointer) {
        const remedy = "Write pointer: true in the room file, or rename this param.";
        sources.warn(location, `Players do not point in this game, so the world does not set ${quote(name)}.`, remedy);
      } else if (role === "npc") {
        sources.warn(location, "Only a player has a pointer.", "Give this param another name.");
      }
    }
  }
}

export function checkSpacing(kinds: LoadedKind[], data: GameData, sources: Sources): void {
  const spaced = kinds.filter((_, index) => data.kinds[index].spacing);
  const pushesAny = spaced.some(({ role }) => role === "npc");
  for (const { locationOf } of spaced) {
    const location = locationOf("spacing");
    if (data.world === "none")
      sources.warn(location, "With world: none there are no bodies to keep apart.", "Remove spacing.");
    else if (!pushesAny)
      sources.warn(
        location,
        "Players are not pushed, and no NPC has spacing, so this does nothing.",
        "Give spacing to the NPCs that should keep away, or remove it.",
      );
  }
}

export function checkTouches({ data, kinds, groups }: GameNames, sources: Sources): void {
  const known = new Set([...groups, "allies", "enemies"]);
  kinds.forEach(({ name, machine, row, locationOf }, index) => {
    const { touches } = data.kinds[index];
    if (!touches || row?.isRepeat) return;
    const location = locationOf("touches");
    for (const group of touches.filter((group) => !known.has(group)))
      sources.error(
        location,
        `Unknown group ${quote(group)}.`,
        suggest(group, known, "Name a kind, a team, players, allies or enemies."),
      );
    if (data.world === "none")
      sources.warn(location, "With world: none there are no bodies to touch.", "Remove touches.");
    else if (!row && !["touch", "touchEnd"].some((trigger) => machine.model.triggers.has(trigger)))
      sources.warn(
        location,
        `${quote(name)} has no trigger touch or touchEnd, so this does nothing.`,
        "Declare { touch: { other: 0 } } under its triggers.",
      );
  });
}

export function checkGravity(kinds: LoadedKind[], data: GameData, room: CheckedRoom, sources: Sources): void {
  if (data.world !== "top") return;
  const ofKinds = kinds
    .filter((_, index) => data.kinds[index].gravity !== undefined)
    .map((kind) => kind.locationOf("gravity"));
  for (const location of [...("gravity" in room.raw ? [room.locationOf(["gravity"])] : []), ...ofKinds])
    sources.warn(location, "With world: top nothing falls or flies.", "Remove gravity.");
}
