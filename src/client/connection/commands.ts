import type { Room } from "@colyseus/sdk";
import type { Value } from "../../fsm/index.js";
import { checkFields, quote, suggest, type Trigger } from "../../fsm/internal.js";
import type { Command } from "./game-info.js";

/** Throws what the server would answer to a wrong name or field. */
export function checkCommand(commands: readonly Command[], name: string, given: unknown): void {
  const command = commands.find((candidate) => candidate.name === name);
  if (!command) {
    const names = commands.map((known) => known.name);
    throw new TypeError(`This player has no command ${quote(name)}. ${suggest(name, names)}`.trim());
  }
  const fields = Object.entries(command.fields).map(
    ([key, initial]) => [key, { name: `${name}.${key}`, boolean: typeof initial === "boolean" }] as const,
  );
  checkFields({ name, fields: new Map(fields) } as Trigger, given);
}

/** The server's answer to a command. */
export interface Answer {
  /** Whether a transition took it. */
  taken: boolean;
  /** Whether it is in the server's store. If not, a crash of the server may undo it. */
  kept: boolean;
}

export async function sendCommand(room: Room, name: string, fields: Record<string, Value>): Promise<Answer> {
  const answer = (await room.request("fire", { name, fields }).catch((cause: Error) => {
    throw new Error(`The command may or may not have been played: ${cause.message}`, { cause });
  })) as { taken: boolean; kept?: boolean } | { error: string };
  if ("error" in answer) throw new Error(answer.error);
  return { taken: answer.taken, kept: answer.kept ?? false };
}
