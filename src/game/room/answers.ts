import { z } from "zod";
import type { Value } from "../../fsm/index.js";
import { quote, suggest } from "../../fsm/internal.js";
import type { Simulation } from "../../world/internal.js";
import type { Command } from "./commands.js";
import { values } from "./values.js";

const fireRequest = z.object({
  name: z.string(),
  fields: z.preprocess(fromJson, values.nullish()),
});

/** These would let a client's text forge a line, or reverse the text beside it. The marks of direction do neither. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;

/** A character is promised that no answer is undone, so it waits longer for a slow store, and then gets an error. */
const MAX_FLUSHES = 3;
const NOT_KEPT = "The command was played but could not be stored, so a crash may undo it.";

/** `kept` is left out by a room that has no store. */
export type Answer = { taken: boolean; kept?: boolean } | { error: string };

/** Fires clients' commands. Each is answered after the step that decides it, once that step is in the store. */
export class Answers {
  /** How many commands have been decided, and are not answered yet. */
  waiting = 0;

  constructor(
    private readonly world: Simulation,
    private readonly announce: (command: Command) => void,
    private readonly keep?: () => Promise<boolean>,
  ) {}

  async fire(player: string, request: unknown): Promise<Answer> {
    const { commands = [] } = this.world.rules.data;
    const { data } = fireRequest.safeParse(request);
    if (!data)
      return {
        error: "A command is { name, fields }, and its fields are finite numbers, booleans, text, lists or maps.",
      };
    if (!commands.includes(data.name))
      return { error: `This game has no command ${quote(data.name)}. ${suggest(data.name, commands)}` };
    const isCharacter = this.world.players.get(player)?.ticket !== undefined;
    let taken: boolean;
    try {
      for (const [field, value] of Object.entries(data.fields ?? {})) refuseControls(`${data.name}.${field}`, value);
      taken = await this.decide(player, data.name, data.fields ?? {});
    } catch (error) {
      return { error: (error as Error).message };
    }
    let kept = await this.keep?.();
    for (let flushes = 1; isCharacter && kept === false && flushes < MAX_FLUSHES; flushes++) kept = await this.keep!();
    this.waiting--;
    if (kept === undefined) return { taken };
    return kept || !isCharacter ? { taken, kept } : { error: NOT_KEPT };
  }

  private decide(player: string, trigger: string, fields: Record<string, Value>): Promise<boolean> {
    return new Promise((resolve) => {
      this.world.fire(player, trigger, fields, (taken) => {
        this.waiting++;
        resolve(taken);
      });
      this.announce({ op: "fire", entity: player, trigger, fields });
    });
  }
}

/** Fields may come as JSON text, in which any key is safe. */
function fromJson(given: unknown): unknown {
  try {
    return typeof given === "string" ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

function refuseControls(field: string, value: unknown): void {
  if (typeof value === "object") for (const part of Object.entries(value!).flat()) refuseControls(field, part);
  const found = typeof value === "string" && CONTROL.exec(value);
  if (!found) return;
  const code = found[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  throw new TypeError(`${quote(field)} cannot have the control character U+${code}.`);
}
