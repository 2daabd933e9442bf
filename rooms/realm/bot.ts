import type { Room } from "@colyseus/sdk";
import { attach, type Controls, type EntityState, type Game } from "tickstate/client";

type Point = { x: number; y: number };
/** Yields the controls of each tick. */
type Plan = Generator<Controls, void>;

const CLASSES = ["mage", "cleric", "rogue"];
const GEAR = { hand: ["runic", "steel", "bronze"], body: ["plate", "mail", "leather"] };
/** A client is sent only what is in view, so the bot knows the way to these by heart. */
const TOWN_SQUARE = { x: 640, y: 500 };
const FIELDS_GATE = { x: 192, y: 870 };
const HUNTING_GROUNDS: Record<string, Point> = {
  slimes: { x: 600, y: 860 },
  boars: { x: 1000, y: 860 },
  wolves: { x: 880, y: 330 },
  spiders: { x: 940, y: 1300 },
  bats: { x: 1820, y: 400 },
  orcs: { x: 1850, y: 850 },
  lich: { x: 2064, y: 870 },
};
/** Beyond the last hall. A way to it ends as near as it can. */
const CRYPT_END = { x: 3260, y: 540 };

export const joinOptions = ({ index }: { index: number }) => ({ name: `Bot ${index + 1}`, kind: CLASSES[index % 3] });

/** A client for the load test, which calls it for each map that it enters. It does the quests, shops and trades. */
export default async function bot(room: Room, { random }: { random: () => number }) {
  const game = await attach(room);
  const plan = play(game, random);
  return () => game.send(plan.next().value ?? {});
}

export function* play(game: Game, random: () => number): Plan {
  while (game.mapName !== "town") yield hunt(game);
  yield* talk(game);
  yield* shop(game);
  yield* walk(game, { x: TOWN_SQUARE.x + 100 * (random() - 0.5), y: TOWN_SQUARE.y });
  yield* trade(game);
  for (;;) yield pointAt(nearest(game, ({ kind }) => kind === "to_fields") ?? TOWN_SQUARE);
}

function* talk(game: Game): Plan {
  yield* visit(game, "elder", "talking");
  while (!String(game.me.params.goal).startsWith("Slay") && isIn(game.me, "talking"))
    yield* command(game, "answer", { reply: (game.me.params.choices as string[])[0] });
}

function* shop(game: Game): Plan {
  const bag = () => game.me.params.bag as Record<string, number>;
  yield* visit(game, "merchant", "shopping");
  for (const item of ["pelt", "gem"])
    for (let left = bag()[item]; left > 0; left--) yield* command(game, "sell", { item });
  for (const [slot, items] of Object.entries(GEAR)) {
    const price = (item: string) => game.tables.items[item].price as number;
    const worn = (game.me.params.worn as Record<string, string>)[slot];
    const item = items.find((it) => bag()[it] || price(it) <= (game.me.params.gold as number));
    if (!item || price(item) <= price(worn)) continue;
    if (!bag()[item]) yield* command(game, "buy", { item });
    yield* command(game, "wear", { item });
  }
  for (let left = 6 - (bag().potion ?? 0); left > 0; left--) yield* command(game, "buy", { item: "potion" });
}

/** Offers a potion to whoever has asked, or else to the nearest player who is free, and waits a moment for an answer. */
function* trade(game: Game): Plan {
  const { me } = game;
  const partnerOf = (ref: number) => nearest(game, (it) => it.id !== me.id && it.params.partner === ref);
  const other = partnerOf(me.ref) ?? partnerOf(0);
  if (!other) return;
  yield* command(game, "trade", { other: other.ref });
  yield* command(game, "put", { item: "potion" });
  for (let tries = 0; tries < 8 && isIn(me, "trading"); tries++)
    yield* command(game, "accept", { revision: other.params.revision as number });
  yield* command(game, "refuse");
  yield* command(game, "say", { text: "Good hunting!" });
}

function hunt(game: Game): Controls {
  const me = game.predicted;
  const prey = Object.keys(HUNTING_GROUNDS).find((name) => String(me.params.goal).includes(name));
  const foe = nearest(game, (it) => it.team === "monsters" && it.hp > 0 && gap(me, it) < 200);
  const loot = nearest(game, (it) => it.kind === "loot" && gap(me, it) < 200);
  if (foe && (prey || isIn(foe, "windup"))) {
    const reach = me.kind === "mage" ? 120 : 40;
    const isClose = gap(me, foe) < reach + 30;
    return { ...pointAt(gap(me, foe) > reach ? foe : me), attack: isClose, skill: isClose, drink: me.hp < 40 };
  }
  if (loot) return pointAt(loot);
  if (game.mapName === "crypt") return pointAt((!prey && nearest(game, ({ kind }) => kind === "to_town")) || CRYPT_END);
  if (!prey) return pointAt(FIELDS_GATE);
  const quarry = nearest(game, (it) => it.hp > 0 && it.kind.startsWith(prey.slice(0, 3)));
  return pointAt(quarry ?? HUNTING_GROUNDS[prey]);
}

function* visit(game: Game, kind: string, state: string): Plan {
  while (!isIn(game.me, state)) yield pointAt(nearest(game, (it) => it.kind === kind) ?? TOWN_SQUARE);
}

function* walk(game: Game, goal: Point): Plan {
  while (gap(game.predicted, goal) > 30) yield pointAt(goal);
}

/** Waits a third of a second for the result to be seen. */
function* command(game: Game, name: string, fields = {}): Plan {
  // A command that is cut off by a travel is no error.
  game.fire(name, fields).catch(() => {});
  for (let tick = 0; tick < 10; tick++) yield {};
}

function nearest(game: Game, test: (entity: EntityState) => boolean): EntityState | undefined {
  return [...game.entities.values()].filter(test).sort((one, other) => gap(game.me, one) - gap(game.me, other))[0];
}

const gap = (one: Point, other: Point) => Math.hypot(one.x - other.x, one.y - other.y);
const isIn = ({ states }: EntityState, state: string) => states.includes(state);
const pointAt = ({ x, y }: Point): Controls => ({ go: true, pointerX: x, pointerY: y });
