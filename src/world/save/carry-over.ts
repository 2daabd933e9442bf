import { quote, withStop } from "../../fsm/internal.js";
import { MAX_KINDS } from "../spatial/grid.js";
import { defineWorldMachine, type GameData, type Kind, outlineGame, type Role, type Rules } from "../rules.js";
import type { Place } from "../terrain/map.js";
import type { SavedWorld } from "./save.js";

const ROLES: Record<Role, string> = { player: "a class of player", npc: "a kind of NPC", match: "the match" };

function refuse(cause: string): never {
  throw new Error(`The saved world does not fit the game: ${withStop(cause)}`);
}

function roleOf({ kinds }: GameData, kind: Kind): Role {
  return kind.role ?? (kind === kinds[0] ? "player" : "npc");
}

/**
 * The rules by which a saved world goes on. As in a reload, it takes the machines of `rules` by name, and keeps its map
 * and whatever else its bodies' places depend on. Throws, with the cause, if the two cannot be joined.
 */
export function carryOver(saved: SavedWorld, rules: Rules): Rules {
  const [old, next] = [saved.game, rules.data];
  const [oldWorld, nextWorld] = [old.world ?? "side", next.world ?? "side"];
  if (oldWorld !== nextWorld) refuse(`its world is ${oldWorld}, and the game's is ${nextWorld}`);
  const oldKinds = new Map(old.kinds.map((kind) => [kind.name, kind]));
  if (!next.kinds.some(({ name }) => oldKinds.has(name)))
    refuse(`it is of ${quote(old.name)}, and has no kind in common with ${quote(next.name)}`);

  const kinds = next.kinds.map((kind) => {
    const before = oldKinds.get(kind.name);
    if (!before) return kind;
    const [was, is] = [roleOf(old, before), roleOf(next, kind)];
    if (was !== is) refuse(`${quote(kind.name)} was ${ROLES[was]}, and is now ${ROLES[is]}`);
    return { ...kind, width: before.width, height: before.height, gravity: before.gravity, team: before.team };
  });
  const kept = new Set(kinds.map(({ name }) => name));
  const survivors = old.kinds
    .filter(({ name }) => !kept.has(name) && hasMembers(saved, name))
    .map((kind) => ({ ...kind, role: roleOf(old, kind) }));

  const {
    map,
    mapName = next.mapName,
    mapArt,
    isGenerated,
    spawns,
    places,
    gravity,
    tickRate,
    patchEvery,
    view,
    rewind,
    maxPlayers,
  } = old;
  const data: GameData = {
    ...next,
    map,
    mapName,
    mapArt,
    isGenerated,
    spawns,
    places: places?.map((place, index) => withShape(place, next.places?.[index])),
    gravity,
    tickRate,
    patchEvery,
    view,
    rewind,
    maxPlayers,
    kinds: [...kinds, ...survivors],
    // Bodies and blows know a team by its place in this list.
    teams: (old.teams ?? next.teams) && [...new Set([...(old.teams ?? []), ...(next.teams ?? [])])],
  };
  if (data.kinds.length > MAX_KINDS) refuse(`together they have more than ${MAX_KINDS} kinds`);
  return { ...rules, data, machines: [...rules.machines, ...survivors.map((kind) => oldMachine(kind, data, rules))] };
}

/** Earlier releases saved a place without its shape. If the game still has that place, it has the shape too. */
function withShape(saved: Place, own: Place | undefined): Place {
  const isSame = own?.name === saved.name && own.x === saved.x && own.y === saved.y;
  return isSame && !saved.points ? own : saved;
}

function hasMembers({ kinds, players }: SavedWorld, kind: string): boolean {
  const { status } = kinds.find(({ name }) => name === kind)!.pool.machines;
  return status.some(Boolean) || players.some((player) => player.kind === kind);
}

/** Those of a kind that the game no longer has go on with the machine that they had. */
function oldMachine({ name, definition }: Kind, data: GameData, { code }: Rules) {
  try {
    return defineWorldMachine(definition, code, outlineGame(data));
  } catch (error) {
    const [problem] = (error as Error).message.split("\n");
    const cause = `it still has a ${quote(name)}, whose machine no longer runs with the game's code. ${problem}`;
    return refuse(cause);
  }
}
