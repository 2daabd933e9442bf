import { Entity as EntitySchema } from "../protocol/index.js";
import { PLAIN_FIELDS, type PlainField } from "../protocol/internal.js";
import { type Entity, travel } from "../world/internal.js";

/** How each plain field is read. Looking getters up by name instead is several times slower. */
const READERS: Record<PlainField, (entity: Entity) => number | boolean> = {
  facing: (entity) => entity.facing,
  hp: (entity) => entity.hp,
  maxHp: (entity) => entity.maxHp,
  faulted: (entity) => entity.faulted,
  ref: (entity) => entity.ref,
  team: (entity) => entity.teamIndex,
  solid: (entity) => entity.solid,
  aim: (entity) => entity.aim,
  heading: (entity) => entity.heading,
};
const READERS_IN_ORDER = PLAIN_FIELDS.map((field) => READERS[field]);
/** A flag or an angle is not sent until it is set, so a game that has none pays no byte for it. */
const UNSENT = PLAIN_FIELDS.map((field): unknown => (field === "aim" || field === "heading" ? 0 : false));

/** An entity that somebody sees, and what was last sent of it. Plain fields compare far faster than a schema's. */
export class SyncedEntity {
  readonly schema = new EntitySchema();
  isDirty = false;
  private x = 0;
  private y = 0;
  private vx = 0;
  private vy = 0;
  private movedAt = -1;
  private readonly sent = UNSENT.slice();

  constructor(
    readonly entity: Entity,
    private readonly tickRate: number,
  ) {}

  noteTeleport(): void {
    this.schema.teleports = ((this.schema.teleports ?? 0) + 1) % 128;
  }

  write(tick: number): void {
    const { entity, sent } = this;
    this.isDirty = false;
    if (!entity.exists) return;
    this.writeMotion(tick);
    const fields: Partial<Record<PlainField, unknown>> = this.schema;
    for (let i = 0; i < PLAIN_FIELDS.length; i++) {
      const value = READERS_IN_ORDER[i](entity);
      if (value === sent[i]) continue;
      sent[i] = value;
      fields[PLAIN_FIELDS[i]] = value;
    }
  }

  /** Motion is only sent again when a client that extrapolates it would go wrong. */
  private writeMotion(tick: number): void {
    const { schema, tickRate, movedAt } = this;
    const { x, y, vx, vy } = this.entity;
    const isNew = movedAt < 0;
    const goesOn = !isNew && vx === this.vx && vy === this.vy && x === this.x + travel(vx, movedAt, tick, tickRate);
    if (goesOn && y === this.y + travel(vy, movedAt, tick, tickRate)) return;
    schema.y = this.y = y;
    // A fall or a jump is sent as each new y, which leaves the way across as it was.
    if (goesOn && vy === 0) return;
    schema.x = this.x = x;
    schema.vx = this.vx = vx;
    if (vy !== this.vy) schema.vy = this.vy = vy;
    if (isNew || vx !== 0 || vy !== 0) schema.movedAt = this.movedAt = tick;
  }
}
