import type { GameInfo } from "../client/internal.js";
import { DefinitionError } from "../fsm/index.js";
import type { Rules, World } from "../world/index.js";
import { CHECKPOINT_VERSION, defineWorldMachine } from "../world/internal.js";

export function describeGame({ data }: Rules, world: World, revision: number): GameInfo {
  const [{ machine }] = world.kinds().get(data.kinds[0].name)!;
  const { definition } = machine;
  let serverOnly: string | undefined;
  try {
    // A client has the world's actions and nothing else.
    defineWorldMachine(definition);
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    serverOnly = `The player's machine uses server-only code (${error.problems[0].message.replace(/^Unknown |\.$/g, "")}).`;
  }
  return {
    ...data,
    kinds: data.kinds.map(({ name, width, height, look }, index) => {
      return { name, width, height, look, definition: index === 0 && !serverOnly ? definition : undefined };
    }),
    // The players' starts keep their places in the list, because a checkpoint refers to one by its place.
    spawns: data.spawns.map((spawn) => (spawn.kind === data.kinds[0].name ? spawn : { kind: "", x: 0, y: 0 })),
    copies: world.copies,
    revision,
    checkpointVersion: CHECKPOINT_VERSION,
    serverOnly,
  };
}

export function isPredictable(info: GameInfo, _kind: string): boolean {
  return !info.serverOnly && info.world !== "none";
}
