import { Entity as EntitySchema } from "../../protocol/index.js";
import { bitsOf, directFields, Entry, type FieldWriter, Traffic, type ViewedMap } from "../../sync/internal.js";
import { type Entity, displacement, type WorldView } from "../../world/internal.js";

type Field = keyof ReturnType<EntitySchema["toJSON"]>;

/** All but the maps. `read` writes those that can change. */
export const DIRECT = directFields(
  EntitySchema,
  "kind",
  "ref",
  "projectile",
  "teleports",
  "x",
  "y",
  "vx",
  "vy",
  "movedAt",
  "facing",
  "heading",
  "aim",
  "hp",
  "maxHp",
  "team",
  "faulted",
  "solid",
  "hidden",
  "state",
  "since",
  "trail",
);
/** The `StateMirror` writes these. */
const MACHINE_MAPS = bitsOf(EntitySchema, "more", "params", "data");

/**
 * Clients work out a position from `x`, `y` and `movedAt`. When its speed changes, `x` and `y` are shifted to fit, which
 * saves sending `movedAt` again. Past this shift they would soon take more bytes.
 */
const MAX_SHIFT = 16_384;

const NO_TRAIL = undefined as unknown as string;

/** What holds the synced entities of a room. */
export interface Holder {
  readonly world: WorldView;
  /** Called when nobody sees the entity any more. */
  dispose(entity: Entity): void;
}

/**
 * An entity that somebody sees, with its fields as they are on the wire. The mirror writes its states and params.
 * A flag, an angle or `vy` is not sent until it is set, so a game that has none pays no byte for it.
 */
export class SyncedEntity extends Entry implements Record<Field, unknown> {
  x = 0;
  y = 0;
  vx = 0;
  vy: number | undefined = undefined;
  movedAt = -1;
  facing = 0;
  heading: number | undefined = undefined;
  aim: number | undefined = undefined;
  hp = 0;
  team = 0;
  faulted: boolean | undefined = undefined;
  solid: boolean | undefined = undefined;
  hidden: boolean | undefined = undefined;
  kind = 0;
  state = 0;
  since = 0;
  /** What its viewers have of those two. */
  private sentState = -1;
  private sentSince = -1;
  more: EntitySchema["more"] = undefined;
  trail = NO_TRAIL;
  params: EntitySchema["params"] = undefined;
  data: EntitySchema["data"] = undefined;
  teleports: number | undefined = undefined;
  maxHp: number;
  /** Unless it is a param, `maxHp` changes only when the machine is redefined, so it is not read every time. */
  isRedefined = false;
  private hasTeleported = false;
  readonly ref: number;
  readonly projectile: true | undefined;

  constructor(
    map: ViewedMap,
    readonly entity: Entity,
    private readonly holder: Holder,
  ) {
    super(map, entity.name, entity.pool.isPlayer ? Traffic.High : Traffic.Medium);
    this.ref = entity.ref;
    this.projectile = entity.isProjectile || undefined;
    this.maxHp = entity.maxHp;
    this.touch();
  }

  override get fieldsInUse(): number {
    return (this.more ?? this.params ?? this.data) ? MACHINE_MAPS : 0;
  }

  override onUnseen(): void {
    this.holder.dispose(this.entity);
  }

  noteTeleport(): void {
    this.hasTeleported = true;
    this.touch(0);
  }

  /** Has its motion sent from where it is now, so that those who see it next do not learn where it has been. */
  restartMotion(): void {
    this.movedAt = -1;
    this.touch(0);
  }

  /** Reads all that a step can change. A loop over the fields' names would take several times as long. */
  override read(out: FieldWriter): void {
    this.readStates(out);
    if (this.hasTeleported) out.write(DIRECT.teleports, (this.teleports = ((this.teleports ?? 0) + 1) % 128));
    this.hasTeleported = false;
    if (!this.entity.exists) return;
    const { facing, aim, hp, teamIndex, faulted, solid, hidden } = this.entity;
    // One that has stuck in a wall keeps pointing as it flew.
    const heading = this.projectile ? (this.entity.course ?? this.heading ?? 0) : this.entity.heading;
    this.readMotion(out);
    if (facing !== this.facing) out.write(DIRECT.facing, (this.facing = facing));
    if (heading !== (this.heading ?? 0)) out.write(DIRECT.heading, (this.heading = heading));
    if (aim !== (this.aim ?? 0)) out.write(DIRECT.aim, (this.aim = aim));
    if (hp !== this.hp) out.write(DIRECT.hp, (this.hp = hp));
    if ((this.isRedefined || this.entity.hasMaxHpParam) && this.entity.maxHp !== this.maxHp)
      out.write(DIRECT.maxHp, (this.maxHp = this.entity.maxHp));
    this.isRedefined = false;
    if (teamIndex !== this.team) out.write(DIRECT.team, (this.team = teamIndex));
    if (faulted !== (this.faulted ?? false)) out.write(DIRECT.faulted, (this.faulted = faulted));
    if (solid !== (this.solid ?? false)) out.write(DIRECT.solid, (this.solid = solid));
    if (hidden !== (this.hidden ?? false)) out.write(DIRECT.hidden, (this.hidden = hidden));
  }

  private readStates(out: FieldWriter): void {
    const { state, since, trail } = this;
    if (state !== this.sentState) out.write(DIRECT.state, (this.sentState = state));
    if (since !== this.sentSince) out.write(DIRECT.since, (this.sentSince = since));
    if (trail === NO_TRAIL) return;
    out.write(DIRECT.trail, trail);
    // It is of this patch alone, so those who see the entity later are not sent it.
    this.trail = NO_TRAIL;
  }

  /** Motion is only sent again when a client that extrapolates it would go wrong, and then as few fields as will do. */
  private readMotion(out: FieldWriter): void {
    const { tick, rules } = this.holder.world;
    const { tickRate } = rules.data;
    const { movedAt } = this;
    let { x, y } = this.entity;
    const { vx, vy } = this.entity;
    const speed = Math.max(Math.abs(vx), Math.abs(vy));
    if (movedAt < 0 || speed * (tick - movedAt) > MAX_SHIFT * tickRate)
      out.write(DIRECT.movedAt, (this.movedAt = tick));
    else {
      x -= displacement(vx, movedAt, tick, tickRate);
      y -= displacement(vy, movedAt, tick, tickRate);
    }
    if (x !== this.x) out.write(DIRECT.x, (this.x = x));
    if (y !== this.y) out.write(DIRECT.y, (this.y = y));
    if (vx !== this.vx) out.write(DIRECT.vx, (this.vx = vx));
    if (vy !== (this.vy ?? 0)) out.write(DIRECT.vy, (this.vy = vy));
  }
}
