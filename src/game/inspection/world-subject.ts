import { Driver } from "../../fsm/internal.js";
import type { Scene, Sprite } from "../../client/index.js";
import type { Instance, NamedPopulation, Subject } from "../../inspect/index.js";
import type { Camera } from "../../protocol/internal.js";
import { type Entity, npcName, type WorldView } from "../../world/internal.js";
import { intentOf } from "./intent.js";
import { refsOf } from "./refs.js";

const MAX_DRAWN = 1000;
/** A camera's box is cut to this many views across and down, which bounds the search for what is in it. */
const MAX_VIEWS = 4;

/** What an inspector reads of a world. It only reads, so being looked at changes nothing. */
export function worldSubject(worldOf: () => WorldView): Pick<Subject, "tick" | "kinds" | "find" | "refs" | "scene"> {
  return {
    tick: () => worldOf().tick,
    kinds: () => membersOf(worldOf()),
    find(name) {
      const entity = worldOf().find(name);
      return entity && instanceOf(worldOf(), entity);
    },
    refs: refsOf(worldOf),
    scene: (camera) => sceneOf(worldOf(), camera),
  };
}

function membersOf(world: WorldView): Map<string, NamedPopulation[]> {
  const alone = [...world.players.values(), world.matchMachine].flatMap((one) => one?.entity ?? []);
  const byPopulation = new Map(alone.map((entity) => [entity.population, entity]));
  const kinds = [...world.kinds()].map(([kind, populations]): [string, NamedPopulation[]] => [
    kind,
    populations.map((population) => {
      const entity = byPopulation.get(population);
      if (!entity) return { population, label: kind, nameOf: (id) => npcName(kind, id) };
      const { name, title } = entity;
      return { population, label: `${kind} ${name} ${title}`, title: ownTitle(entity), nameOf: () => name };
    }),
  ]);
  return new Map(kinds);
}

/** Undefined if the title is the same as the name. */
function ownTitle({ name, title }: Entity): string | undefined {
  return title === name ? undefined : title;
}

function instanceOf(world: WorldView, entity: Entity): Instance {
  const { kind, population, id } = entity;
  const hasBody = world.rules.data.world !== "none" && population !== world.matchMachine?.pool.population;
  return {
    get exists() {
      return entity.exists;
    },
    kind,
    title: ownTitle(entity),
    ref: entity.ref || undefined,
    population,
    id,
    params: () => entity.params(),
    isSense: (param) => entity.isSense(param) || (entity.pool.isPlayer && world.rules.data.buttons.includes(param)),
    place: () => (hasBody ? { x: entity.x, y: entity.y } : undefined),
    intent: () => (hasBody ? intentOf(entity) : {}),
  };
}

function sceneOf(world: WorldView, camera: Camera): Scene {
  const { view, world: type } = world.rules.data;
  if (type === "none") return { entities: [], shots: [] };
  const reachX = Math.min(camera.width, MAX_VIEWS * view.width) / 2;
  const reachY = Math.min(camera.height, MAX_VIEWS * view.height) / 2;
  const isInView = ({ x, y }: { x: number; y: number }) =>
    Math.abs(x - camera.x) <= reachX && Math.abs(y - camera.y) <= reachY;

  const box = { left: camera.x - reachX, top: camera.y - reachY, right: camera.x + reachX, bottom: camera.y + reachY };
  const npcs: { ref: number; distance: number }[] = [];
  world.searchNpcs(box, (ref, x, y) => npcs.push({ ref, distance: Math.hypot(x - camera.x, y - camera.y) }));
  if (npcs.length > MAX_DRAWN) npcs.sort((a, b) => a.distance - b.distance);
  const players = [...world.players.values()].map(({ entity }) => entity).filter(isInView);
  const entities = [...npcs.slice(0, MAX_DRAWN).map(({ ref }) => world.byRef(ref)!), ...players];
  const shots = world.effects.shots.filter(isInView).slice(0, MAX_DRAWN);
  return {
    entities: entities.map((entity) => spriteOf(world, entity)),
    shots: shots.map(({ x, y, vx, vy = 0, doer }) => ({ x, y, vx, vy, doer })),
  };
}

function spriteOf(world: WorldView, entity: Entity): Sprite {
  const { tickRate, aim, world: type } = world.rules.data;
  const { name, ref, title, kind, team, x, y, facing, hp, maxHp, faulted, solid, hidden, population, id } = entity;
  const driver = new Driver(population);
  const states = driver
    .activeLeaves(id)
    .map((state) => ({ name: state.name, seconds: (population.tick - driver.enteredAt(id, state)) / tickRate }));
  const sprite: Sprite = {
    id: name,
    ref,
    name: title,
    kind,
    team,
    x,
    y,
    facing,
    hp,
    maxHp,
    faulted,
    solid,
    hidden,
    states,
    params: {},
  };
  if (aim && entity.pool.isPlayer) sprite.aim = entity.aim;
  if (type === "top") sprite.heading = entity.heading;
  if (entity.isProjectile)
    Object.assign(sprite, { projectile: true, heading: entity.course ?? (facing > 0 ? 0 : 180) });
  return sprite;
}
