import { z } from "zod";
import type { Frame } from "../../world/index.js";
import type { Simulation } from "../../world/internal.js";
import { applyCommand, type Command, command } from "../room/commands.js";

const byFrame = z.array(z.int().nullable()).optional();
/** Frames go as four numbers each, and name a player by its index in the order of joining. */
const tickEntry = z.object({
  tick: z.int(),
  frames: z.array(z.int()),
  aims: byFrame,
  moments: byFrame,
  pointerXs: byFrame,
  pointerYs: byFrame,
});

export type Frames = [player: string, frame: Frame][];

/** Is told of each command and tick of a world, just after it. */
export interface WorldObserver {
  command(command: Command): void;
  tick(frames: Frames, workMs: number): void;
}

/** Turns what happens to a world from now on into entries of plain data, for a recording or a kept room's log. */
export class Journal {
  private readonly indexes = new Map<string, number>();
  private joins = 0;

  constructor(private readonly world: Simulation) {
    for (const player of world.players.keys()) this.indexes.set(player, this.joins++);
  }

  command(command: Command): Command {
    if (command.op === "join") this.indexes.set(command.player, this.joins++);
    if (command.op === "leave") this.indexes.delete(command.player);
    return command;
  }

  tick(frames: Frames): object {
    const flat = [];
    for (const [player, { moveX, moveY, buttons }] of frames)
      flat.push(this.indexes.get(player), moveX, moveY, buttons);
    return {
      tick: this.world.tick,
      frames: flat,
      aims: listOf(frames, "aim"),
      moments: listOf(frames, "moment"),
      pointerXs: listOf(frames, "pointerX"),
      pointerYs: listOf(frames, "pointerY"),
    };
  }
}

/** Undefined if no frame has the key. A frame without it is null in JSON, and leaves the aim or the pointer as it was. */
function listOf(frames: Frames, key: keyof Frame): (number | undefined)[] | undefined {
  return frames.some(([, frame]) => frame[key] !== undefined) ? frames.map(([, frame]) => frame[key]) : undefined;
}

/** Applies the entries of a `Journal` to a world that is in the state in which the journal began. */
export class Playback {
  /** Every player who has been in the world, in the order of joining. */
  readonly players: string[];

  /** `players` is needed only to go on from a later point. */
  constructor(
    private readonly world: Simulation,
    players: Iterable<string> = world.players.keys(),
  ) {
    this.players = [...players];
  }

  apply(entry: object): void {
    const { world, players } = this;
    if ("op" in entry) {
      const parsed = command.parse(entry);
      if (parsed.op === "join") players.push(parsed.player);
      return applyCommand(world, parsed);
    }
    const { tick, frames, aims, moments, pointerXs, pointerYs } = tickEntry.parse(entry);
    if (tick !== world.tick + 1) throw new Error(`Tick ${tick} follows tick ${world.tick}; lines are missing.`);
    world.step(
      Array.from({ length: frames.length / 4 }, (_, i) => {
        const [index, moveX, moveY, buttons] = frames.slice(i * 4, i * 4 + 4);
        const frame = {
          moveX,
          moveY,
          buttons,
          aim: aims?.[i] ?? undefined,
          moment: moments?.[i] ?? undefined,
          pointerX: pointerXs?.[i] ?? undefined,
          pointerY: pointerYs?.[i] ?? undefined,
        };
        return [players[index], frame] as const;
      }),
    );
  }
}
