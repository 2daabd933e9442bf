import { existsSync } from "node:fs";
import { loadGame } from "../content/index.js";
import { Sources } from "../content/internal.js";
import type { Code } from "../fsm/index.js";
import { oneLine, quote } from "../fsm/internal.js";
import { replay, replayAgainst } from "../game/index.js";
import { describeReferent, describeTransition } from "../protocol/internal.js";
import { ReportedFailure } from "./failure.js";
import { isFolder, plural, scopeOfFlag } from "./files.js";
import { serveReplay } from "./serve-replay.js";

export async function replayFile(
  file: string,
  {
    entity,
    module,
    serve,
    against,
    ...address
  }: { against?: string; entity?: string; module?: string; serve?: boolean; port: number; host: string },
): Promise<void> {
  if (!existsSync(file) || isFolder(file))
    throw new Error(`${file} is not a file. Name one .jsonl of the folder given to --record.`);
  const sources = new Sources();
  const { code } = module === undefined ? {} : sources.assertClean(await scopeOfFlag(module, sources));
  if (against !== undefined) return compare(file, against, code);
  if (serve) return serveReplay(file, code, { module, ...address });
  const { ticks, players, names, differsAt, complete, sawEntity } = replay(file, {
    code,
    entity,
    onTransition: (traced, tick, { game }) => {
      const refs = (traced.refs ?? []).map(([name, referent]) => `; ${name} is ${describeReferent(referent)}`);
      console.log(`tick ${tick} (${(tick / game.tickRate).toFixed(2)}s) ${describeTransition(traced)}${refs.join("")}`);
    },
  });

  if (differsAt !== undefined) {
    const advice =
      " The code must be as it was when this was recorded, keep its state in params, and draw only from self.random().";
    throw new Error(`The replay differs from the recording at tick ${differsAt}.${code ? advice : ""}`);
  }
  console.log(`Replayed ${plural(ticks, "tick")} with ${plural(players.length, "player")}. Every hash matches.`);
  if (!complete) console.log("The recording was cut short; this is as far as its last whole record.");
  if (entity !== undefined && !sawEntity) {
    const listed = [...names].slice(0, 20).map(([id, name]) => (name === id ? id : `${quote(name)} (${id})`));
    throw new Error(
      `It has no entity ${quote(entity)}. An NPC is its kind, a dash and a number from 0; the players are ${listed.join(", ") || "none"}.`,
    );
  }
}

async function compare(file: string, folder: string, code: Code | undefined): Promise<void> {
  const { ticks, difference } = replayAgainst(file, await loadGame(folder), code);
  if (!difference) return console.log(`Replayed ${plural(ticks, "tick")} against ${folder}. Nothing differs.`);
  const { tick, entity, recorded, changed } = difference;
  console.log(oneLine(`The first difference is at tick ${tick}, in ${entity}.`));
  for (const [title, { values, reasons }] of [["As recorded", recorded] as const, [`In ${folder}`, changed] as const]) {
    console.log(oneLine(`${title}: ${values}`));
    for (const reason of reasons) console.log(oneLine(`     ${reason}`));
  }
  throw new ReportedFailure();
}
