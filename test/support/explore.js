import { explore } from "../../dist/src/explore/index.js";
import { write } from "./files.js";

/** A game with no map, of one player's machine and maybe a match. */
export function tableGame({ player, match, commands = [], rules, room = "", ...files }) {
  return write({
    "room.yaml": `world: none\ntickRate: 10\nplayer: { machine: player.yaml }\ncommands: [${commands}]\n${match ? "match: match.yaml\n" : ""}${room}`,
    "player.yaml": `id: player\n${player}`,
    ...(match && { "match.yaml": `id: match\n${match}` }),
    ...(rules && { "explore.yaml": rules }),
    ...files,
  });
}

/** Explores on this thread, with no bot. With `until`, it ends at the first finding of that kind. */
export function search(folder, { until, ...options } = {}) {
  const onProgress = ({ events }) => events.some(({ kind }) => kind === until);
  return explore({ folder, seed: 1, steps: 20_000, threads: 1, bot: false, maxBytes: 2 ** 26, onProgress, ...options });
}

export const namesOf = ({ findings }) => findings.map(({ kind, name }) => `${kind} ${name}`);
export const commandsOf = ({ moves }, op) => moves.flatMap(({ commands }) => commands.filter((one) => one.op === op));

/** A trade that forgets to refuse a negative amount. */
export const BANK = {
  commands: ["pay"],
  player: `
params: { gold: 50 }
triggers: [{ pay: { to: 0, amount: 0 } }, { paid: { amount: 0 } }]
states:
  trading:
    transitions:
      - on: pay
        when: pay.amount <= gold and has(players, pay.to)
        do: [{ set: { gold: gold - pay.amount } }, { send: { to: pay.to, trigger: paid, with: { amount: pay.amount } } }]
      - { on: paid, do: [{ set: { gold: "max(0, gold + paid.amount)" } }] }
      - { to: rich, when: gold < -1 }
  rich:
`,
  rules: "players: 2..4\nalways:\n  no minting: sum(players, p => p.gold) <= 200\n",
};
