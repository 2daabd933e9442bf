// Starts Tickstate in a process whose Colyseus or Node really lacks some members.
import { PRIVATE_MEMBERS } from "../../../dist/src/server/colyseus/private/members.js";
import { ROOT } from "../../support/files.js";
import { run } from "../../support/processes.js";

/** Each row of the table, with the words in which an error names it. */
export const MEMBERS = Object.entries(PRIVATE_MEMBERS).flatMap(([owner, { from, members }]) =>
  members.map((member) => ({ from, name: member.replace("()", ""), text: `${owner}.${member} of ${from}` })),
);

export const START_CLUSTER = `await (await import("tickstate/server")).host({}, { port: 0, redis: "redis://127.0.0.1/none", publicAddress: "here" })`;

const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

/** Runs `program` with each member renamed in its package's source as that is loaded, or deleted from Node's timers. */
export function runWithout(members, program) {
  const hooks = String.raw`
    export async function load(url, context, next) {
      const loaded = await next(url, context);
      for (const { from, name } of ${JSON.stringify(members)}) {
        if (!url.includes("/node_modules/" + from + "/") || !loaded.source) continue;
        loaded.source = String(loaded.source).replace(new RegExp("(?<![\\w$'\"/-])" + name + "\\b", "g"), name + "Renamed");
      }
      return loaded;
    }`;
  const preload = `
    import { register, syncBuiltinESMExports } from "node:module";
    import timers from "node:timers";
    register(${JSON.stringify(moduleOf(hooks))});
    const { setTimeout } = timers;
    timers.setTimeout = (...args) => {
      const timer = setTimeout(...args);
      for (const { from, name } of ${JSON.stringify(members)}) if (from === "Node") delete timer[name];
      return timer;
    };
    syncBuiltinESMExports();`;
  const script = `try { ${program}; console.log("started"); } catch (error) { console.log(error.message); } process.exit();`;
  return run(process.execPath, ["--import", moduleOf(preload), "--input-type=module", "-e", script], { cwd: ROOT });
}
