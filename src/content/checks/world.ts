import type { LoadedKind } from "../room/kinds.js";
import type { CheckedRoom } from "../room/room-file.js";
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

export function checkGravity(kinds: LoadedKind[], { room, raw, locationOf }: CheckedRoom, sources: Sources): void {
  if (room.world !== "top") return;
  for (const path of [[], ...kinds.map(({ path }) => path)]) {
    const settings = path.reduce((within, key) => Object(within[key]), raw);
    if ("gravity" in settings)
      sources.warn(locationOf([...path, "gravity"]), "With world: top nothing falls or flies.", "Remove gravity.");
  }
}
