import { Entity as EntitySchema } from "../../protocol/index.js";
import { PLAIN_FIELDS, type PlainField } from "../../protocol/internal.js";
import { bitsOf, Entry, type ViewedMap } from "../../sync/internal.js";
import { type Entity, displacement } from "../../world/internal.js";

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
const PLAIN_BITS = PLAIN_FIELDS.map((field) => bitsOf(EntitySchema, field));
const POSITION_BITS = bitsOf(EntitySchema, "x", "y");
const MOTION_BITS = bitsOf(EntitySchema, "x", "y", "vx", "vy", "movedAt");
/** The fields that the `StateMirror` writes. */
export const MACHINE_BITS = bitsOf(EntitySchema, "state", "since", "more", "trail", "params");
/** A flag or an angle is not sent until it is set, so a game that has none pays no byte for it. */
const UNSENT = PLAIN_FIELDS.map((field): unknown => (field === "aim" || field === "heading" ? 0 : false));

/**
 * A player whose frames come early or late is often a few pixels from where clients extrapolate it. Up to this
 * distance only `x` and `y` are corrected, which takes half the bytes of sending its motion again.
 */
const MAX_SHIFT = 16;

/** An entity that somebody sees, with its fields as they are on the wire. The mirror writes its states and params. */
export class SyncedEntity extends Entry {
  kind = 0;
  state = 0;
  since = 0;
  more: EntitySchema["more"] = undefined;
  trail = undefined as unknown as string;
  params: EntitySchema["params"] = undefined;
  x = 0;
  y = 0;
  vx = 0;
  vy: number | undefined = undefined;
  movedAt = -1;
  teleports: number | undefined = undefined;
  /** Whether it waits to be read again. */
  isStale = false;
  /** Where it really was at `movedAt`. */
  private trueX = 0;
  private trueY = 0;
  private readonly sent = UNSENT.slice();

  constructor(
    map: ViewedMap,
    readonly entity: Entity,
    private readonly tickRate: number,
    override readonly onUnseen: () => void,
  ) {
    super(map, entity.name, true);
    for (const field of PLAIN_FIELDS) this.plain[field] = undefined;
  }

  noteTeleport(): void {
    this.teleports = ((this.teleports ?? 0) + 1) % 128;
    this.touch();
  }

  read(tick: number): void {
    const { entity, sent, plain } = this;
    this.isStale = false;
    if (!entity.exists) return;
    this.readMotion(tick);
    for (let i = 0; i < PLAIN_FIELDS.length; i++) {
      const value = READERS_IN_ORDER[i](entity);
      if (value === sent[i]) continue;
      sent[i] = value;
      plain[PLAIN_FIELDS[i]] = value;
      this.touch(PLAIN_BITS[i]);
    }
  }

  private get plain(): Partial<Record<PlainField, unknown>> {
    return this as object;
  }

  /** Motion is only sent again when a client that extrapolates it would go wrong, and then as few fields as will do. */
  private readMotion(tick: number): void {
    const { tickRate, movedAt, vy: oldVy = 0 } = this;
    const { x, y, vx, vy } = this.entity;
    const isNew = movedAt < 0;
    if (!isNew && vx === this.vx && vy === oldVy) {
      const fromX = x - displacement(vx, movedAt, tick, tickRate);
      const fromY = y - displacement(vy, movedAt, tick, tickRate);
      if (fromX === this.x && fromY === this.y) return;
      // An axis with no speed, such as y in a fall, is sent as a plain position, so no shift along it is too large.
      const shift = Math.max(vx && Math.abs(fromX - this.trueX), vy && Math.abs(fromY - this.trueY));
      if (shift <= MAX_SHIFT) {
        this.x = fromX;
        this.y = fromY;
        return this.touch(POSITION_BITS);
      }
    }
    this.x = this.trueX = x;
    this.y = this.trueY = y;
    this.vx = vx;
    if (vy !== oldVy) this.vy = vy;
    if (isNew || vx !== 0 || vy !== 0) this.movedAt = tick;
    this.touch(MOTION_BITS);
  }
}
