import type { Machine } from "../../fsm/index.js";
import { isRaw, quote, suggest } from "../../fsm/internal.js";
import { type Role, WORLD_TRIGGERS } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

const FIRED_ON: Record<Role, string[]> = {
  player: ["hit", "landed", "exchanged", "travelFailed"],
  npc: ["hit", "landed", "touch", "touchEnd", "exchanged"],
  match: ["joined", "left"],
};

/** A player feels touches only if its class says so, and only a projectile hits walls. */
function firedOn({ name, role }: LoadedKind, names: GameNames): string[] {
  const feels = role === "player" && names.data.kinds.some((kind) => kind.name === name && kind.touches);
  const isShot = names.argumentsOf("shoot").some(({ kind }) => kind === name);
  return [...FIRED_ON[role], ...(feels ? ["touch", "touchEnd"] : []), ...(isShot ? ["hitWall"] : [])];
}

/** Checks the fields that a kind declares for the triggers that the world fires on it. */
export function checkWorldTriggers(kind: LoadedKind, names: GameNames, sources: Sources): void {
  const { machine } = kind;
  const isSent = (trigger: string, field: string) =>
    names.argumentsOf("send").some((sent) => sent.trigger === trigger && field in Object(sent.with));

  for (const trigger of firedOn(kind, names)) {
    const given = WORLD_TRIGGERS[trigger];
    for (const [field, { type }] of machine.model.triggers.get(trigger)?.fields ?? []) {
      const location = locationOfField(machine, trigger, field, sources);
      if (Object.hasOwn(given, field)) {
        if ((type.kind === "text" ? "string" : type.kind) === typeof given[field]) continue;
        const message = `The world sets ${trigger}.${field} to a ${typeof given[field]}.`;
        sources.error(location, message, `Start it at ${quote(given[field])}.`);
      } else if (!isSent(trigger, field)) {
        // Only warn if it resembles none of the world's fields: the machine may fire the trigger with it.
        const remedy = suggest(field, Object.keys(given));
        const report = remedy.startsWith("Did") ? "error" : "warn";
        sources[report](location, `The world gives ${trigger} no field ${quote(field)}.`, remedy);
      }
    }
  }
}

export function checkCommands(names: GameNames, { room, locationOf }: CheckedRoom, sources: Sources): void {
  const receivers = names.kinds.filter(({ role }) => role !== "npc");
  const known = new Set(receivers.flatMap(({ machine }) => [...machine.model.triggers.keys()]));
  room.commands?.forEach((command, index) => {
    const location = locationOf(["commands", index]);
    const senderOf = ({ machine }: LoadedKind) => machine.model.triggers.get(command)?.fields?.get("player");
    const match = receivers.find(
      (kind) => kind.role === "match" && (senderOf(kind)?.type.kind ?? "number") !== "number",
    )?.machine;
    if (!known.has(command)) {
      const remedy = suggest(command, known, "Declare it under triggers.");
      sources.error(location, `Neither a player nor the match has the trigger ${quote(command)}.`, remedy);
    } else if (
      receivers.some((kind) => kind.machine.model.triggers.has(command) && firedOn(kind, names).includes(command))
    ) {
      sources.error(
        location,
        `The world fires ${quote(command)}, so a client may not.`,
        "Give the command another name.",
      );
    } else if (match) {
      const message = `The server sets ${command}.player to the sender's ref.`;
      sources.error(locationOfField(match, command, "player", sources), message, "Start it at 0.");
    }
  });
}

function locationOfField(
  { definition }: Machine,
  trigger: string,
  field: string,
  sources: Sources,
): SourceLocation | undefined {
  const entry = (definition.triggers as unknown[]).find((entry) => isRaw(entry) && Object.hasOwn(entry, trigger));
  return (
    (entry ? sources.locationAtPath(entry, [trigger, field]) : undefined) ??
    sources.locationOf([definition, "triggers"])
  );
}
