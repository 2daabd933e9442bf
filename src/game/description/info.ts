import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  type CodeOutline,
  definePredicted,
  type DescribedKind,
  type GameInfo,
  outlineOf,
} from "../../client/internal.js";
import type { Machine } from "../../fsm/index.js";
import type { Model } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import {
  CHECKPOINT_VERSION,
  type GameData,
  joinOutlines,
  kindsOf,
  type GameOutline,
  type MatchOutline,
  outlineGame,
  outlineMatch,
  teamNames,
  withoutRows,
  type WorldView,
} from "../../world/internal.js";
import { pageHints } from "./page-hints.js";

/** Finding them reads every expression of every kind, so rooms that run the same machines share them. */
const hintsByRules = new WeakMap<Rules, ReturnType<typeof pageHints>>();

/** What every client of a room is told of its game. */
export function describeGame(rules: Rules, world: WorldView, revision: number, isOutdated = false): GameInfo {
  const { data, shared } = rules;
  const populations = world.kinds();
  const machineOf = (kind: string) => populations.get(kind)![0].machine;
  const classes = kindsOf(data, "player").map(([, kind]) => kind);
  const matchKind = kindsOf(data, "match").at(0)?.[1];
  const matchMachine = matchKind && machineOf(matchKind.name);
  const tables = data.tables && Object.fromEntries(Object.entries(data.tables).filter(([, table]) => table.isPublic));
  const models = classes.map(({ name }) => machineOf(name).model);
  const outline = {
    ...outlineReadBy(
      classes.map(({ name }) => machineOf(name)),
      data,
    ),
    match: joinOutlines([matchMachine && publicOutline(matchMachine), readOfOtherMatches(models, data, matchMachine)]),
  };

  if (!hintsByRules.get(rules)?.has(models[0]))
    hintsByRules.set(rules, pageHints(data, world, models, matchMachine?.model));
  const hints = hintsByRules.get(rules)!;
  const kinds = data.kinds.map((kind): DescribedKind => {
    const { name, width, height, look, gravity } = kind;
    const machine = machineOf(name);
    const described = { name, width, height, look, gravity, ...hints.get(machine.model) };
    if (!classes.includes(kind)) return { ...described, role: kind === matchKind ? "match" : "npc" };
    return {
      ...described,
      role: "player",
      ...predictionOf(machine, rules, outlineOf({ outline, tables })),
    };
  });
  const starts = new Set(["player", ...teamNames(data), ...classes.map(({ name }) => name)]);
  const named = new Set(classes.flatMap(({ name }) => machineOf(name).model.writtenNames));
  return {
    ...data,
    kinds,
    outline,
    tables,
    choices: undefined,
    otherMatches: undefined,
    // The players' starts keep their places in the list, because a checkpoint refers to one by its place.
    spawns: data.spawns.map(({ kind, x, y, path, pathY, zone }) =>
      starts.has(kind) ? { kind, x, y, path, pathY, zone } : { kind: "", x: 0, y: 0 },
    ),
    // Shared code may name any place.
    places: data.places?.filter(({ name }) => shared || named.has(name)),
    sharedVersion: shared && createHash("sha256").update(shared.source).digest("hex").slice(0, 16),
    copies: world.copies,
    revision,
    isOutdated,
    checkpointVersion: CHECKPOINT_VERSION,
  };
}

/** Whether two versions of a game differ in more than their machines and tables, which are all that a running room can replace. */
export function differsBeyondMachines(one: GameData, other: GameData): boolean {
  const settingsOf = (data: GameData) =>
    JSON.parse(
      JSON.stringify({
        ...data,
        map: 0,
        tables: 0,
        outline: 0,
        mapName: 0,
        mapArt: 0,
        otherMatches: 0,
        ...(data.isGenerated && { spawns: 0, places: 0 }),
        kinds: data.kinds.map((kind) => ({ ...kind, definition: 0 })),
      }),
    );
  const isSameMap = one.isGenerated || isDeepStrictEqual(one.map, other.map);
  return !isSameMap || !isDeepStrictEqual(settingsOf(one), settingsOf(other));
}

export function isPredictable({ kinds }: GameInfo, kindName: string): boolean {
  return kinds.some(({ name, definition }) => name === kindName && definition !== undefined);
}

/** As much as a client needs to check these machines: the names and types that they read, and no values. */
function outlineReadBy(machines: Machine[], data: GameData): GameOutline {
  const used = new Set(machines.flatMap(({ model }) => model.queries.map(({ name }) => name)));
  if (used.size === 0) return {};
  const { params, states, groups } = outlineGame(data).kinds;
  const hidden = Object.entries(data.tables ?? {}).filter(([name, { isPublic }]) => used.has(name) && !isPublic);
  return {
    kinds: {
      params: params.filter(([name]) => used.has(name)),
      states: states.filter((name) => used.has(name)),
      groups,
    },
    tables: Object.fromEntries(hidden.map(([name, table]) => [name, withoutRows(table)])),
  };
}

/** The match's states and public params. A class that reads a private param is not predicted, so no checkpoint reveals it. */
function publicOutline({ definition, model }: Machine): MatchOutline {
  const synced = [...model.synced].filter(([, scope]) => scope !== "owner");
  const params = Object.fromEntries(synced.map(([param]) => [param.name, definition.params![param.name]]));
  return { states: outlineMatch(definition).states, params };
}

/** What these machines read of the other maps' matches and this one's lacks. It is empty here, so it reveals nothing. */
function readOfOtherMatches(
  models: Model[],
  { otherMatches }: GameData,
  own: Machine | undefined,
): MatchOutline | undefined {
  if (!otherMatches) return undefined;
  const read = new Set(models.flatMap(({ inputs }) => inputs.map(({ names }) => names[1])));
  const params = Object.entries(otherMatches.params).filter(([name]) => read.has(name) && !own?.model.params.has(name));
  return { params: Object.fromEntries(params), states: otherMatches.states.filter((name) => read.has(name)) };
}

function predictionOf(
  { definition, model }: Machine,
  rules: Rules,
  outline: GameOutline,
): Pick<DescribedKind, "definition" | "code" | "serverOnly"> {
  if (rules.data.world === "none") return { serverOnly: "A game with no world has no movement to predict." };
  const code = outlineCode(model, rules);
  const result = definePredicted(definition, code, rules.shared?.code, outline);
  if ("machine" in result) return { definition, code };
  return { serverOnly: `The player's machine uses what only the server has (${result.lacks}).` };
}

function outlineCode({ calls, states }: Model, { code, shared }: Rules): CodeOutline {
  const used = Object.entries(code?.actions ?? {}).filter(([name]) => calls.some((call) => call.name === name));
  const isShared = (name: string) => Object.hasOwn(shared?.code.actions ?? {}, name);
  return {
    skipped: used
      .filter(([name]) => !isShared(name))
      .map(([name, action]) => ({ name, takes: typeof action === "function" ? undefined : action.takes })),
    tasks: states.flatMap(({ invoke }) => invoke?.name ?? []),
    sharedActions: used.map(([name]) => name).filter(isShared),
  };
}
