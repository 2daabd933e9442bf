import { smallFolder } from "./small-game.js";

/** A machine of one state, which takes each of `moves` as a trigger and runs its actions. */
export function reacting(moves, machine) {
  const transitions = Object.entries(moves).map(([on, actions]) => ({ on, do: actions }));
  return { states: { idle: { transitions } }, ...machine };
}

/** As `smallFolder`, with the match's machine in place. */
export function folderWith({ match, files, ...game }) {
  if (!match) return smallFolder({ ...game, files });
  return smallFolder({
    ...game,
    match: "match.json",
    files: { ...files, "match.json": JSON.stringify({ id: "match", ...match }) },
  });
}

/** A map with the keys that an object is most likely to lose. */
export const ODD_BAG = JSON.parse('{ "": 2, "__proto__": 3, "constructor": 4, "sword": 1 }');
