import type { Machine } from "../../fsm/index.js";
import { isRaw, quote, suggest } from "../../fsm/internal.js";
import { type Role, WORLD_TRIGGERS } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

const FIRED_ON: Record<Role, string[]> = {
  player: ["hit", "landed"],
  npc: ["hit", "landed", "touch"],
  match: ["joined", "left"],
};

/** The fields that a kind declares for the triggers that the world fires on it. */
export function worldFields({ role, machine }: LoadedKind, sources: Sources) {
  return FIRED_ON[role].flatMap((trigger) =>
    [...(machine.model.triggers.get(trigger)?.fields ?? [])].map(([field, { boolean }]) => ({
      trigger,
      field,
      boolean,
      isGiven: Object.hasOwn(WORLD_TRIGGERS[trigger], field),
      location: locationOfField(machine, trigger, field, sources),
    })),
  );
}

export function checkWorldTriggers(kind: LoadedKind, { kinds }: GameNames, sources: Sources): void {
  const sent = kinds.flatMap(({ machine }) => machine.model.calls.filter(({ name }) => name === "send"));
  for (const { trigger, field, boolean, isGiven, location } of worldFields(kind, sources)) {
    const given = WORLD_TRIGGERS[trigger];
    if (isGiven && boolean !== (typeof given[field] === "boolean")) {
      sources.error(
        location,
        `The world sets ${trigger}.${field} to a ${typeof given[field]}.`,
        `Start it at ${given[field]}.`,
      );
    } else if (!isGiven) {
      const isSent = sent.some(
        ({ argument }) => Object(argument).trigger === trigger && field in Object(Object(argument).with),
      );
      if (isSent) continue;
      // A field unlike any of the world's may be for the machine's own firings.
      const remedy = suggest(field, Object.keys(given));
      sources[remedy.startsWith("Did") ? "error" : "warn"](
        location,
        `The world gives ${trigger} no field ${quote(field)}.`,
        remedy,
      );
    }
  }
}

export function checkCommands(kinds: LoadedKind[], { room, locationOf }: CheckedRoom, sources: Sources): void {
  const receivers = kinds.filter(({ role }) => role !== "npc");
  const known = new Set(receivers.flatMap(({ machine }) => [...machine.model.triggers.keys()]));
  const match = receivers.find(({ role }) => role === "match")?.machine;
  room.commands?.forEach((command, index) => {
    const location = locationOf(["commands", index]);
    if (!known.has(command)) {
      const remedy = suggest(command, known, "Declare it under triggers.");
      sources.error(location, `Neither a player nor the match has the trigger ${quote(command)}.`, remedy);
    } else if (
      receivers.some(({ role, machine }) => FIRED_ON[role].includes(command) && machine.model.triggers.has(command))
    ) {
      sources.error(
        location,
        `The world fires ${quote(command)}, so a client may not.`,
        "Give the command another name.",
      );
    } else if (match?.model.triggers.get(command)?.fields?.get("player")?.boolean) {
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
