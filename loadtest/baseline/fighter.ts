import { schema, type SchemaType, t } from "@colyseus/schema";
import { totals } from "../../src/server/internal.js";
import { xType } from "./map.js";
import { TICK_RATE } from "./settings.js";

export const Entity = schema(
  {
    kind: t.uint8(),
    x: xType(),
    y: t.int16(),
    facing: t.int8(),
    hp: t.uint8(),
    state: t.uint8(),
    skill: t.uint8().optional(),
    firing: t.boolean().optional(),
    bleeding: t.boolean().optional(),
  },
  "BaselineEntity",
);
export type Entity = SchemaType<typeof Entity>;

export const [HALF_WIDTH, HEIGHT] = [12, 44];

/** What players and NPCs share. The rules read these plain fields, which is quicker than reading the schema's. */
export abstract class Fighter {
  readonly synced: Entity;
  x: number;
  y: number;
  facing = 1;
  hp: number;
  state = 0;
  protected ticksInState = 0;

  constructor(
    kind: number,
    private readonly maxHp: number,
    protected readonly homeX: number,
    private readonly homeY: number,
  ) {
    this.x = homeX;
    this.y = homeY;
    this.hp = maxHp;
    this.synced = new Entity({ kind, x: homeX, y: homeY, facing: 1, hp: maxHp, state: 0 });
  }

  hurt(damage: number): void {
    this.synced.hp = this.hp = Math.max(0, this.hp - damage);
  }

  protected enter(state: number): void {
    this.synced.state = this.state = state;
    this.ticksInState = 0;
    totals.transitions++;
  }

  protected after(seconds: number): boolean {
    return this.ticksInState >= seconds * TICK_RATE;
  }

  protected face(direction: number): void {
    if (direction !== 0 && direction !== this.facing) this.synced.facing = this.facing = direction;
  }

  protected moveTo(x: number): void {
    this.x = x;
    this.synced.x = Math.round(x);
  }

  protected respawn(): void {
    this.moveTo(this.homeX);
    this.synced.y = this.y = this.homeY;
    this.synced.hp = this.hp = this.maxHp;
  }
}
