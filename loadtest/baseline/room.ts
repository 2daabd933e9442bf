// The arena as a careful Colyseus user writes it: a switch for each kind, a schema object for each entity and shot, a
// grid, a StateView for each client, and positions synced as they change.
import { type Client, Room } from "@colyseus/core";
import { Encoder, schema, type SchemaType, StateView, t } from "@colyseus/schema";
import { Input } from "../../src/protocol/index.js";
import { type RoomClass, runTicks, totals } from "../../src/server/internal.js";
import { copyForPlayer } from "../../src/world/internal.js";
import { Arena, Shot } from "./arena.js";
import { Entity } from "./fighter.js";
import { BUTTONS, type Player } from "./player.js";
import { PATCH_EVERY, TICK_RATE } from "./settings.js";

Encoder.BUFFER_SIZE = 512 * 1024;

const State = schema(
  { tickRate: t.uint8(), buttons: t.array("string"), entities: t.map(Entity).view(), shots: t.map(Shot).view() },
  "BaselineState",
);

const HALF_VIEW = 800;

export function baselineRoom(npcCount: number): RoomClass {
  return class BaselineRoom extends Room<{ state: SchemaType<typeof State>; input: Input }> {
    override state = new State({ tickRate: TICK_RATE });
    override inputs = this.defineInput(Input, { bufferMaxSize: 128 });
    private readonly seats = new Map<Client, { player: Player; seen: Set<Entity | Shot> }>();
    private arena!: Arena;

    override onCreate() {
      this.state.buttons.push(...BUTTONS);
      this.arena = new Arena(npcCount, this.state.shots);
      this.arena.npcs.forEach(({ synced }, n) => this.state.entities.set(`npc-${n}`, synced));
      totals.npcs += npcCount;
      runTicks(this, {
        tickRate: TICK_RATE,
        patchEvery: PATCH_EVERY,
        tick: (lap) => this.tick(lap),
        beforePatch: () => this.updateViews(),
      });
    }

    private tick(lap: (phase: string) => void) {
      for (const [{ sessionId }, { player }] of this.seats)
        for (const frame of this.inputs.get(sessionId).take(4)) player.step(frame);
      lap("inputs");
      this.arena.findTargets();
      lap("senses");
      this.arena.stepNpcs();
      lap("machines");
      this.arena.stepShots();
      lap("combat");
    }

    private updateViews() {
      const { arena } = this;
      for (const [{ view }, seat] of this.seats) {
        const { x } = seat.player;
        const seen = new Set<Entity | Shot>();
        arena.near(x, HALF_VIEW, ({ synced }) => seen.add(synced));
        for (const other of arena.players) if (Math.abs(other.x - x) <= HALF_VIEW) seen.add(other.synced);
        for (const flight of arena.flights) if (Math.abs(flight.x - x) <= HALF_VIEW) seen.add(flight.synced);
        for (const synced of seen) if (!seat.seen.delete(synced)) view!.add(synced);
        for (const synced of seat.seen) view!.remove(synced);
        seat.seen = seen;
      }
    }

    override onJoin(client: Client) {
      const player = this.arena.addPlayer(copyForPlayer(this.seats.size, this.arena.copies));
      this.state.entities.set(client.sessionId, player.synced);
      this.seats.set(client, { player, seen: new Set() });
      client.view = new StateView();
    }

    override onLeave(client: Client) {
      this.arena.players.delete(this.seats.get(client)!.player);
      this.seats.delete(client);
      this.state.entities.delete(client.sessionId);
    }

    override onDispose() {
      totals.npcs -= npcCount;
    }
  };
}
