import { schema, type SchemaType, t } from "@colyseus/schema";
import { type GameEntity, State, StateMachine } from "yuka";
import { TICK_RATE } from "./settings.js";

export const Entity = schema({ x: t.float32(), y: t.int16(), facing: t.int8(), state: t.uint8() }, "BaselineEntity");
export type Entity = SchemaType<typeof Entity>;

export const SIGHT = 200;
const PEN_WIDTH = 800;

/** Not a GameEntity, whose matrices and vectors would only slow the baseline down. */
export class Npc {
  readonly machine = new StateMachine(this as unknown as GameEntity);
  x: number;
  ticksInState = 0;
  /** The x of the nearest player in sight. */
  targetX: number | undefined;
  cell = -1;
  private readonly leftWall: number;

  constructor(
    readonly synced: Entity,
    private readonly onTransition: () => void,
  ) {
    this.x = synced.x;
    this.leftWall = synced.x - (synced.x % PEN_WIDTH);
    STATES.forEach((state, index) => this.machine.add(NAMES[index], state));
  }

  go(name: string): void {
    this.ticksInState = 0;
    this.synced.state = NAMES.indexOf(name);
    this.machine.changeTo(name);
    this.onTransition();
  }

  /** Returns false at a wall. */
  walk(speed: number): boolean {
    const x = this.x + (this.synced.facing * speed) / TICK_RATE;
    if (x < this.leftWall || x >= this.leftWall + PEN_WIDTH) return false;
    this.synced.x = this.x = x;
    return true;
  }
}

class Idle extends State<GameEntity> {
  override execute(npc: GameEntity & Npc) {
    if (npc.targetX !== undefined) npc.go("chase");
    else if (++npc.ticksInState >= 2 * TICK_RATE) npc.go("patrol");
  }
}

class Patrol extends State<GameEntity> {
  override execute(npc: GameEntity & Npc) {
    if (npc.targetX !== undefined) npc.go("chase");
    else if (++npc.ticksInState >= 4 * TICK_RATE) npc.go("idle");
    else if (!npc.walk(60)) npc.synced.facing *= -1;
  }
}

class Chase extends State<GameEntity> {
  override execute(npc: GameEntity & Npc) {
    if (npc.targetX === undefined) return npc.go("idle");
    const gap = npc.targetX - npc.x;
    if (Math.abs(gap) < 32) return;
    npc.synced.facing = Math.sign(gap);
    npc.walk(150);
  }
}

const NAMES = ["idle", "patrol", "chase"];
const STATES = [new Idle(), new Patrol(), new Chase()];
