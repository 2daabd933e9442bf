import type { Code } from "../../fsm/index.js";
import { describeType, isSameType, quote, type State, type Transition } from "../../fsm/internal.js";
import { SENSES } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { Sources } from "../source/sources.js";
import { worldCalls } from "./calls.js";
import type { GameNames } from "./names.js";
import { writtenActions } from "./repeats.js";

/** Checks what each class of player saves. An NPC may share a player's file, and then saves nothing. */
export function checkSaved(kinds: LoadedKind[], sources: Sources): void {
  for (const { role, machine } of kinds) {
    const { model, definition } = machine;
    if (!model.saved) continue;
    const location = sources.locationOf([definition, "saved"]);
    if (role === "match") sources.error(location, "Only a player is saved.", "Keep it in a param of each player.");
    for (const { name } of role === "player" ? model.saved : []) {
      if (Object.hasOwn(SENSES, name) && SENSES[name].changes !== "whenWritten")
        sources.error(
          location,
          `The world sets ${quote(name)}, so it cannot be saved.`,
          "Take it out. A character's place is saved anyway.",
        );
    }
  }
}

/** Warns of a state in which a player waits for a travel, and would stay for good if that failed. */
export function checkTravelFailed({ role, machine }: LoadedKind, code: Code | undefined, sources: Sources): void {
  const transitions = machine.model.states.flatMap((state) => [...state.any, ...state.transitions]);
  if (role !== "player" || transitions.some(({ trigger }) => trigger?.name === "travelFailed")) return;
  for (const { site } of worldCalls(machine, code).filter(({ name }) => name === "travel")) {
    const waiting =
      transitions.find((transition) => writtenActions(transition) === site[0])?.target ??
      machine.model.states.find(({ site: [parent, key] }) => Object(parent)[key!]?.enter === site[0]);
    if (!waiting || waiting.end > waiting.index + 1 || transitions.some((one) => mayLeave(one, waiting))) continue;
    sources.warn(
      sources.locationOf(site),
      `If this travel fails, as when a room is full, the player stays in ${quote(waiting.name)}.`,
      "Declare the trigger travelFailed, and leave that state on it.",
    );
  }
}

/** Whether it is the state's own way out, or one that time brings. */
function mayLeave({ source, kind, timer }: Transition, state: State): boolean {
  return kind !== "stay" && (source === state || (source.contains(state) && timer !== undefined));
}

/** Players and NPCs are the same on every map, so what they read of its match must have one type. */
export function checkMatchesAgree({ matches }: GameNames, sources: Sources): void {
  for (const { machine } of matches) {
    for (const name of Object.keys(machine.definition.params ?? {})) {
      const first = matches.map((match) => match.machine.model).find(({ params }) => params.has(name))!;
      const [type, other] = [machine.model, first].map(({ params }) => params.get(name)!.type);
      if (isSameType(type, other)) continue;
      const message = `${quote(name)} is ${describeType(type)} here, and ${describeType(other)} in the match ${quote(first.id)}.`;
      sources.error(sources.locationOf([machine.definition.params!, name]), message, "Rename one.");
    }
  }
}
