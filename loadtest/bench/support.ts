// What several benchmarks share.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Game } from "../../src/client/index.js";
import { fraction, mix } from "../../src/fsm/internal.js";
import { CHARACTER_FORMAT, Characters, encodeCharacter } from "../../src/game/index.js";

export const CLI = new URL("../../src/cli/main.js", import.meta.url);
/** A flag of `serve`. Without it, a busy machine would have the server refuse clients. */
export const PATIENT = "--overload-seconds=0";

/** Gives whole numbers below a limit, the same for the same seed. */
export function drawsFrom(seed: number): (below: number) => number {
  let count = 0;
  return (below) => Math.floor(fraction(mix(seed, count++)) * below);
}

let scratch: string | undefined;

/** An empty folder, which is removed when the process ends. */
export function newFolder(): string {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "tickstate-bench-"));
    process.on("exit", () => rmSync(scratch!, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "f"));
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A store of guests' characters, named `hero0` and so on. They are written as a folder of records has them, without its flush for each. */
export function writeCharacters(game: string, count: number, { kind, map }: { kind: string; map: string }): string {
  const state = newFolder();
  for (let index = 0; index < count; index++) {
    const key = Characters.keyOfGuest(`${index}`);
    const character = { name: `hero${index}`, kind, params: {}, map, login: "", epoch: 0 };
    const bytes = encodeCharacter({ format: CHARACTER_FORMAT, ...character });
    writeFiles(state, { [join("characters", game, key.slice(0, 2), key, "1")]: bytes });
  }
  return state;
}

/** From sending the command `go` to playing on the other map. */
export async function timeTravel(game: Game, map: string): Promise<number> {
  const start = performance.now();
  await new Promise<void>((resolve, reject) => {
    const stop = game.onStatus((status, reason) => {
      if (status === "ended") reject(new Error(reason));
      if (status !== "playing") return;
      stop();
      resolve();
    });
    setTimeout(reject, 60_000, new Error("A travel took over a minute.")).unref();
    game.fire("go", { map }).catch(() => {});
  });
  return performance.now() - start;
}
