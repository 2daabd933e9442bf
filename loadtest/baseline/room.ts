// What a careful Colyseus user writes today: a schema object and a Yuka machine for each NPC, a grid, a StateView
// for each client, and positions synced as they change. There is no gravity or combat, which favours it in a comparison.
import { type Client, Room } from "@colyseus/core";
import { Encoder, schema, type SchemaType, StateView, t } from "@colyseus/schema";
import { fraction, mix } from "../../src/fsm/internal.js";
import { Input } from "../../src/protocol/index.js";
import { type RoomClass, runTicks, totals } from "../../src/server/internal.js";
import { copyForPlayer } from "../../src/world/internal.js";
import { Entity, Npc, SIGHT } from "./npc.js";
import { PATCH_EVERY, TICK_RATE } from "./settings.js";

Encoder.BUFFER_SIZE = 512 * 1024;

const State = schema(
  { tickRate: t.uint8(), buttons: t.array("string"), entities: t.map(Entity).view() },
  "BaselineState",
);

/** As in the arena: stretches of 3200 pixels with 200 NPCs on four floors, and views of 1600. */
const [STRETCH, NPCS_A_STRETCH, FLOORS, HALF_VIEW, CELL] = [3200, 200, 4, 800, 200];

export function baselineRoom(npcCount: number): RoomClass {
  const stretches = Math.max(1, Math.round(npcCount / NPCS_A_STRETCH));
  const width = stretches * STRETCH;

  return class BaselineRoom extends Room<{ state: SchemaType<typeof State>; input: Input }> {
    override state = new State({ tickRate: TICK_RATE });
    override inputs = this.defineInput(Input, { bufferMaxSize: 128 });
    private readonly npcs: Npc[] = [];
    private readonly cells = Array.from({ length: width / CELL + 1 }, () => new Set<Npc>());
    private readonly players = new Map<Client, { synced: Entity; seen: Set<Entity> }>();
    private hunters: Npc[] = [];

    override onCreate() {
      this.state.buttons.push("cancel", "jump", "charge", "fire");
      const count = () => {
        totals.transitions++;
      };
      for (let n = 0; n < npcCount; n++) {
        const synced = new Entity({
          x: Math.floor((n / npcCount) * width),
          y: (n % FLOORS) * 128,
          facing: n % 3 ? 1 : -1,
          state: 0,
        });
        const npc = new Npc(synced, count);
        // Spread over the cycle of 2 s idle and 4 s patrol, so that no tick is busier than another.
        const phase = fraction(mix(1, n)) * 6;
        npc.go(phase < 2 ? "idle" : "patrol");
        npc.ticksInState = Math.floor((phase < 2 ? phase : phase - 2) * TICK_RATE);
        this.state.entities.set(`npc-${n}`, synced);
        this.npcs.push(npc);
        this.updateCell(npc);
      }
      totals.npcs += npcCount;
      runTicks(this, {
        tickRate: TICK_RATE,
        patchEvery: PATCH_EVERY,
        tick: (lap) => this.tick(lap),
        beforePatch: () => this.updateViews(),
      });
    }

    private tick(lap: (phase: string) => void) {
      for (const [client, { synced }] of this.players) {
        for (const { moveX } of this.inputs.get(client.sessionId).take(4)) {
          if (!moveX) continue;
          synced.facing = Math.sign(moveX);
          synced.x = Math.min(width, Math.max(0, synced.x + (synced.facing * 180) / TICK_RATE));
        }
      }
      lap("inputs");

      for (const npc of this.hunters.splice(0)) npc.targetX = undefined;
      for (const { synced: player } of this.players.values()) {
        this.near(player.x, SIGHT, (npc) => {
          const { x, y } = npc.synced;
          if (y !== player.y || Math.abs(player.x - x) >= Math.abs((npc.targetX ?? Infinity) - x)) return;
          npc.targetX = player.x;
          this.hunters.push(npc);
        });
      }
      lap("senses");

      for (const npc of this.npcs) {
        const { x } = npc;
        npc.machine.update();
        if (npc.x !== x) this.updateCell(npc);
      }
      lap("machines");
    }

    private updateCell(npc: Npc) {
      const cell = Math.floor(npc.x / CELL);
      if (cell === npc.cell) return;
      this.cells[npc.cell]?.delete(npc);
      npc.cell = cell;
      this.cells[cell].add(npc);
    }

    private near(x: number, radius: number, visit: (npc: Npc) => void) {
      const last = Math.min(this.cells.length - 1, Math.floor((x + radius) / CELL));
      for (let cell = Math.max(0, Math.floor((x - radius) / CELL)); cell <= last; cell++) {
        for (const npc of this.cells[cell]) if (Math.abs(npc.x - x) <= radius) visit(npc);
      }
    }

    private updateViews() {
      for (const [client, player] of this.players) {
        const { x } = player.synced;
        const seen = new Set<Entity>();
        this.near(x, HALF_VIEW, ({ synced }) => seen.add(synced));
        for (const { synced } of this.players.values()) if (Math.abs(synced.x - x) <= HALF_VIEW) seen.add(synced);
        for (const entity of seen) if (!player.seen.delete(entity)) client.view!.add(entity);
        for (const entity of player.seen) client.view!.remove(entity);
        player.seen = seen;
      }
    }

    override onJoin(client: Client) {
      const synced = new Entity({
        x: (copyForPlayer(this.players.size, stretches) + 0.5) * STRETCH,
        y: 0,
        facing: 1,
        state: 0,
      });
      this.state.entities.set(client.sessionId, synced);
      this.players.set(client, { synced, seen: new Set() });
      client.view = new StateView();
    }

    override onLeave(client: Client) {
      for (const { seen } of this.players.values()) seen.delete(this.players.get(client)!.synced);
      this.players.delete(client);
      this.state.entities.delete(client.sessionId);
    }

    override onDispose() {
      totals.npcs -= npcCount;
    }
  };
}
