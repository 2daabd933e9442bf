import { quote } from "../../fsm/internal.js";
import { EDITION_1_ACTIONS } from "../../world/internal.js";
import type { Loaded } from "../room/kinds.js";
import type { Room } from "../room/room-file.js";
import type { GameScope } from "../room/scope.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { AIMED, worldCalls } from "./calls.js";
import { worldFields } from "./triggers.js";

const REMEDY = "Write edition: 2 in the room file.";

/** Reports what the machines and code of an edition 1 game use of edition 2. */
export function checkEdition1(kinds: Loaded[], { placeOf }: Room, scope: GameScope, sources: Sources): void {
  const refuse = (place: SourceLocation | undefined, what: string) =>
    sources.error(place, `${what} needs edition 2.`, REMEDY);
  for (const kind of kinds) {
    for (const { name, argument, site } of worldCalls(kind.machine, scope.code)) {
      if (!EDITION_1_ACTIONS.includes(name)) refuse(sources.locationOf(site), `The action ${quote(name)}`);
      else if (AIMED.includes(name) && "angle" in Object(argument))
        refuse(sources.locationOf(site), `An angle in ${name}`);
    }
    for (const { variable, site } of kind.machine.model.inputs) refuse(sources.locationOf(site), variable.name);
    for (const { trigger, field, isGiven, place } of worldFields(kind, sources))
      if (isGiven) refuse(place, `The field ${trigger}.${field}`);
  }
  // A module may have had these exports before they meant anything.
  for (const hook of (["onJoin", "onLeave"] as const).filter((hook) => scope[hook]))
    sources.warn(placeOf(["module"]), `The module's ${hook} needs edition 2, and is not called.`, REMEDY);
}
