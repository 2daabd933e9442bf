import type { Room } from "@colyseus/sdk";
import type { Value } from "../../fsm/index.js";
import { BOOLEAN, checkFields, isRaw, NUMBER, quote, suggest, type Trigger, type Type } from "../../fsm/internal.js";
import type { Command } from "./game-info.js";

/** A server takes messages of 32 KiB. The rest is for the request itself, with the command's name. */
const MAX_FIELD_BYTES = 32_000;

/** By what `typeof` gives for a field's default. */
const TYPES: Record<string, Type> = { number: NUMBER, boolean: BOOLEAN, string: { kind: "text", max: Infinity } };

/** Throws what the server would answer to a wrong name or field. Lists, maps and limits are left to the server. */
export function checkCommand(commands: readonly Command[], name: string, given: unknown): void {
  const command = commands.find((candidate) => candidate.name === name);
  if (!command) {
    const names = commands.map((known) => known.name);
    throw new TypeError(`This player has no command ${quote(name)}. ${suggest(name, names)}`.trim());
  }
  const fields = Object.entries(command.fields).map(
    ([key, initial]) => [key, { name: `${name}.${key}`, type: TYPES[typeof initial] }] as const,
  );
  const isCollection = (key: string) => Object.hasOwn(command.fields, key) && typeof command.fields[key] === "object";
  const scalars = isRaw(given)
    ? Object.fromEntries(Object.entries(given).filter(([key]) => !isCollection(key)))
    : given;
  checkFields({ name, fields: new Map(fields) } as Trigger, scalars);
}

/** The server's answer to a command. */
export interface Answer {
  /** Whether a transition took it. */
  taken: boolean;
  /** Whether it is in the server's store. If not, a crash of the server may undo it. */
  kept: boolean;
}

export async function sendCommand(room: Room, name: string, fields: Record<string, Value>): Promise<Answer> {
  const answer = (await room.request("fire", { name, fields: packed(fields) }).catch((cause: Error) => {
    throw new Error(`The command may or may not have been played: ${cause.message}`, { cause });
  })) as { taken: boolean; kept?: boolean } | { error: string };
  if ("error" in answer) throw new Error(answer.error);
  return { taken: answer.taken, kept: answer.kept ?? false };
}

/** MessagePack would rename a key `__proto__` and garble half of a surrogate pair, so text and what holds it go as JSON. */
function packed(fields: Record<string, Value>): Record<string, Value> | string {
  if (!Object.values(fields).some((value) => typeof value === "string" || typeof value === "object")) return fields;
  const json = JSON.stringify(fields, (_key, value: unknown) => {
    if (value instanceof Map || value instanceof Set)
      throw new TypeError("The command was not sent. Give a list as an array, and a map as a plain object.");
    return value;
  });
  // The server would close the connection.
  if (new TextEncoder().encode(json).length > MAX_FIELD_BYTES)
    throw new RangeError(`The command was not sent, because its fields take more than ${MAX_FIELD_BYTES} bytes.`);
  return json;
}
