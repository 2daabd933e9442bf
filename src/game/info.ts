import { DefinitionError } from "../fsm/index.js";
import { CHECKPOINT_VERSION } from "../world/player.js";
import { defineWorldMachine, type GameData, type GameInfo } from "../world/rules.js";
import type { World } from "../world/world.js";

export function describeGame(data: GameData, world: World, revision: number): GameInfo {
  const { definition } = world.playerTemplate.population.machine;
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
    copies: world.terrain.copies,
    revision,
    checkpointVersion: CHECKPOINT_VERSION,
    serverOnly,
  };
}
