import { describeType, isSameType, quote } from "../../fsm/internal.js";
import { SENSES } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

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
