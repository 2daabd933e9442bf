import type { Controls, Game } from "../../client/index.js";
import { type GameInfo, plainTables, standIn, toFrame } from "../../client/internal.js";
import { importModule, Sources } from "../../content/internal.js";
import type { Value } from "../../fsm/index.js";
import { checkFields } from "../../fsm/internal.js";
import type { Random } from "../random.js";
import type { Move, Play } from "./play.js";

/** A bot of the load test. */
export type BotModule = (room: unknown, context: { index: number; random(): number }) => unknown;

export async function loadBot(file: string): Promise<BotModule | undefined> {
  const sources = new Sources();
  const { default: main } = sources.assertClean(await importModule(file, sources));
  // CommonJS has all its exports in the default one.
  return [main, Object(main).default].find((bot) => typeof bot === "function");
}

/** The game's bot as every player. Each is given a `Game` that reads the world itself, and has no socket. */
export class Bots {
  /** Why they cannot play here, such as that they use the SDK's room. */
  problem: string | undefined;
  private readonly ticks = new Map<string, unknown>();
  private next: Move = { commands: [], frames: {}, ticks: 1 };

  constructor(
    private readonly play: Play,
    private readonly random: Random,
  ) {}

  /** What they do in the next tick. */
  async move(): Promise<Move> {
    const fail = (error: unknown) => (this.problem ??= error instanceof Error ? error.message : String(error));
    for (const player of this.play.world.players.keys()) {
      try {
        if (!this.ticks.has(player)) this.ticks.set(player, await this.start(player));
        const tick = this.ticks.get(player);
        // A bot that waits for a timer must not hold up the search.
        if (typeof tick === "function") Promise.resolve(tick()).catch(fail);
        else fail("it returns no function to call in each tick");
      } catch (error) {
        fail(error);
      }
    }
    // Lets the bots go on from the answers to their commands.
    await new Promise((resolve) => process.nextTick(resolve));
    const move = this.next;
    this.next = { commands: [], frames: {}, ticks: 1 };
    return move;
  }

  private start(player: string): unknown {
    const random = () => (this.random.word() >>> 0) / 2 ** 32;
    return this.play.subject.bot!(standIn(this.gameOf(player) as Game), { index: this.ticks.size, random });
  }

  private gameOf(player: string): Partial<Record<keyof Game, unknown>> {
    const { world } = this.play;
    const { data } = world.rules;
    return {
      status: "playing",
      tickRate: data.tickRate,
      mapName: data.mapName,
      map: { ...data.map, copies: 1 },
      get tables() {
        return plainTables(data.tables);
      },
      get tick() {
        return world.tick;
      },
      get match() {
        return world.match;
      },
      get me() {
        return world.entity(player);
      },
      get predicted() {
        return world.entity(player);
      },
      get entities() {
        return new Map([...world.entities()].flatMap((entity) => (entity.id === player ? [] : [[entity.id, entity]])));
      },
      get players() {
        return new Map(Array.from(world.players.keys(), (id) => [id, world.entity(id)]));
      },
      send: (controls: Controls = {}) => {
        this.next.frames[player] = toFrame(controls, data as unknown as GameInfo, {});
      },
      fire: async (trigger: string, fields: Record<string, Value> = {}) => {
        const triggers = [player, "match"].map((id) => world.find(id)?.population.machine.model.triggers.get(trigger));
        const found = triggers.find(Boolean);
        if (!found || !data.commands?.includes(trigger)) return false;
        checkFields(found, fields);
        this.next.commands.push({ op: "fire", entity: player, trigger, fields: structuredClone(fields) });
        return true;
      },
    };
  }
}
