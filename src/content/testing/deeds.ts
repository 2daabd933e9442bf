import type { Action, Code } from "../../fsm/index.js";
import { quote, suggest } from "../../fsm/internal.js";
import { worldActions } from "../../world/internal.js";

type WorldAction = Exclude<Action, (...given: never[]) => unknown>;

/** The world's actions that a machine under test has done. Only those that its script asks about are kept. */
export class Deeds {
  private readonly byAction: Map<string, unknown[]>;

  constructor(askedAbout: string[]) {
    this.byAction = new Map(askedAbout.map((name) => [name, []]));
  }

  /** The game's code, with stand-ins for those actions. */
  watching(code: Code = {}): Code {
    const standIns = this.watched().map((name): [string, Action] => {
      const { takes, run } = worldActions[name] as WorldAction;
      const standIn: typeof run = (self, argument) => {
        this.note(name, name === "exchange" ? amountsAsWritten(argument) : argument);
        // It is the only one that changes the owner.
        if (name === "team") run(self, argument);
      };
      return [name, { takes, run: standIn }];
    });
    return { ...code, actions: { ...Object.fromEntries(standIns), ...code.actions } };
  }

  /** Replaces the owner's methods of the same names, which the game's own code calls. */
  watchOwner(owner: Record<string, unknown>): void {
    for (const name of this.watched().filter((name) => typeof owner[name] === "function"))
      owner[name] = (argument: unknown) => this.note(name, argument);
  }

  /** The argument of each time that it was done since the last `clear`. */
  of(name: string): unknown[] {
    if (Object.hasOwn(worldActions, name)) return this.byAction.get(name)!;
    throw new Error(`The world has no action ${quote(name)}. ${suggest(name, Object.keys(worldActions))}`);
  }

  clear(): void {
    for (const name of this.byAction.keys()) this.byAction.set(name, []);
  }

  private watched(): string[] {
    return [...this.byAction.keys()].filter((name) => Object.hasOwn(worldActions, name));
  }

  /** A copy, without the fields that were left out. */
  private note(name: string, argument: unknown): void {
    this.byAction.get(name)!.push(JSON.parse(JSON.stringify(argument ?? null)));
  }
}

/** The engine gives amounts as pairs. */
function amountsAsWritten({ give, take, ...rest }: Record<string, [string, number][] | undefined>) {
  return { ...rest, give: give && Object.fromEntries(give), take: take && Object.fromEntries(take) };
}
