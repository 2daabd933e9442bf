import { ServerError } from "@colyseus/core";
import { z } from "zod";
import { FORBIDDEN, withinJoinTime } from "../../server/internal.js";
import type { Rules, Seating } from "../../world/index.js";
import { cleanName } from "./names.js";
import { values } from "./values.js";

const seating = z.strictObject({
  kind: z.string().optional(),
  name: z.string().optional(),
  team: z.string().optional(),
  params: values.optional(),
});

/** The player that a client starts as. What the game's `onJoin` returns overrides what the client asked for. Throws to refuse. */
export function admit(rules: Rules, auth: unknown, given: unknown): Promise<Seating> {
  return seatingOf(rules, auth, given).catch((error: unknown) => {
    throw refusalOf(error);
  });
}

/** What a joining client is told of something that was thrown. */
export function refusalOf(thrown: unknown): ServerError {
  return new ServerError(FORBIDDEN, thrown instanceof Error ? thrown.message : String(thrown));
}

async function seatingOf({ onJoin }: Rules, auth: unknown, given: unknown): Promise<Seating> {
  const options: Record<string, unknown> = Object(given);
  const returned = seating.safeParse((await withinJoinTime("The game's onJoin", onJoin?.({ auth, options }))) ?? {});
  if (!returned.success) {
    const [{ path, message }] = returned.error.issues;
    throw new TypeError(`The game's onJoin returned a wrong ${path.join(".") || "value"}: ${message}.`);
  }
  const { kind = options.kind, name = options.name, team, params } = returned.data;
  return { kind: kind === undefined || kind === null ? undefined : String(kind), name: cleanName(name), team, params };
}
