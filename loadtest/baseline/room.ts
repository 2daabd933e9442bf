// The arena as a careful Colyseus user writes it: a switch for each kind, a schema object for each entity and shot, a
// grid, a StateView for each client, and positions synced as they change.
import { type Client, Room } from "@colyseus/core";
import { Encoder, schema, type SchemaType, t } from "@colyseus/schema";
import { Input } from "../../src/protocol/index.js";
import { runTicks, totals } from "../../src/server/internal.js";
import { copyForPlayer } from "../../src/world/internal.js";
import { Arena, Shot } from "./arena.js";
import { Entity } from "./fighter.js";
import { COPIES } from "./map.js";
import { BUTTONS } from "./player.js";
import { NPC_COUNT, PATCH_EVERY, TICK_RATE } from "./settings.js";
import { Viewer } from "./viewer.js";

Encoder.BUFFER_SIZE = 512 * 1024;

const State = schema(
  { tickRate: t.uint8(), buttons: t.array("string"), entities: t.map(Entity).view(), shots: t.map(Shot).view() },
  "BaselineState",
);

export class BaselineRoom extends Room<{ state: SchemaType<typeof State>; input: Input }> {
  override state = new State({ tickRate: TICK_RATE });
  override inputs = this.defineInput(Input, { bufferMaxSize: 128 });
  private readonly viewers = new Map<Client, Viewer>();
  private arena!: Arena;

  override onCreate() {
    this.state.buttons.push(...BUTTONS);
    this.arena = new Arena(this.state.shots, this.clock);
    this.arena.npcs.forEach(({ synced }, n) => this.state.entities.set(`npc-${n}`, synced));
    totals.npcs += NPC_COUNT;
    runTicks(this, {
      tickRate: TICK_RATE,
      patchEvery: PATCH_EVERY,
      tick: (lap) => this.tick(lap),
      beforePatch: () => this.viewers.forEach((viewer) => viewer.update()),
    });
  }

  private tick(lap: (phase: string) => void) {
    for (const [{ sessionId }, { player }] of this.viewers)
      for (const frame of this.inputs.get(sessionId).take(4)) player.step(frame);
    lap("inputs");
    this.arena.findTargets();
    lap("senses");
    this.arena.stepNpcs();
    lap("machines");
    this.arena.stepShots();
    lap("combat");
  }

  override onJoin(client: Client) {
    const player = this.arena.addPlayer(copyForPlayer(this.viewers.size, COPIES));
    const viewer = new Viewer(this.arena, player, this.viewers.size);
    this.state.entities.set(client.sessionId, player.synced);
    this.viewers.set(client, viewer);
    client.view = viewer.view;
  }

  override onLeave(client: Client) {
    const { player } = this.viewers.get(client)!;
    this.arena.players.delete(player);
    this.viewers.delete(client);
    for (const viewer of this.viewers.values()) viewer.seen.delete(player);
    this.state.entities.delete(client.sessionId);
  }

  override onDispose() {
    totals.npcs -= NPC_COUNT;
  }
}
