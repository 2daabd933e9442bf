// This runs on the server alone, so it may use Node.
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Task } from "tickstate/fsm";
import type { EntityState } from "tickstate/world";

export const tasks: Record<string, Task> = {
  /** Writes a file for each round, in the folder that RAID_SCORES names or else in a temporary one. */
  async saveScores({ params: { round, seconds }, owner, signal }) {
    const players: EntityState[] = owner.players;
    const scores = players
      .map(({ name, kind, params }) => ({ name, kind, score: Number(params.score), kills: params.kills }))
      .sort((one, other) => other.score - one.score);
    // A task may be run again. The same round has the same file, so it is never saved twice.
    const key = JSON.stringify([round, players.map(({ id }) => id)]);
    const file = `${createHash("sha256").update(key).digest("hex").slice(0, 16)}.json`;
    const folder = process.env.RAID_SCORES || join(tmpdir(), "raid-scores");
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, file), JSON.stringify({ round, seconds, scores }), { signal });
  },
};
