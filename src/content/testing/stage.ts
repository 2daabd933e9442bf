import type { Value } from "../../fsm/index.js";
import { type Asker, BOOLEAN, type Datum, toDatum } from "../../fsm/internal.js";
import {
  type Attribute,
  INERT_ACTOR,
  type MapView,
  type Onlooker,
  type OthersView,
  POINTS,
  type Trait,
} from "../../world/internal.js";

/** What a script says of another entity: its params and traits, and as `in` its active states. */
export type StagedEntity = Record<string, Value>;

const USUAL: Record<string, Value> = { name: "", kind: "", team: "monsters", x: 0, y: 0 };

const isIn = (entity: StagedEntity, state: string) => [entity.in].flat().includes(state);

/** The world of a machine test: an owner that stands still, and the others that the script has put there. */
export class Stage implements Onlooker, OthersView {
  readonly owner = { ...INERT_ACTOR };
  readonly others = this;
  readonly middle = 0;
  readonly atlas: MapView = {
    inWall: () => this.answers.get("inWall()") === 1,
    inArea: (_x, _y, name) => this.answers.get(`inArea(${name})`) === 1,
    points: (name) => (this.answers.get(`points(${name})`) ?? []) as [number, number][],
  };
  private readonly entities = new Map<number, StagedEntity>();
  /** What the script has said that the world's functions give. */
  private readonly answers = new Map<string, Datum>();

  constructor(
    private readonly kind: string,
    private readonly groupOf?: (kind: string) => string | undefined,
  ) {}

  get isConnected(): boolean {
    return this.answers.get("connected()") !== 0;
  }

  /** Sets what a call such as `inArea(road)` gives. Returns false if it is no such call. */
  answer(call: string, value: Value): boolean {
    if (!/^((connected|inWall)\(\)|(inArea|points)\([^,]+\))$/.test(call)) return false;
    this.answers.set(call, toDatum({ name: call, type: call.startsWith("points") ? POINTS : BOOLEAN }, value));
    return true;
  }

  /** With null, that entity goes. */
  put(ref: number, values: StagedEntity | null): void {
    if (values) this.entities.set(ref, { ...USUAL, ...this.entities.get(ref), ...values });
    else this.entities.delete(ref);
  }

  read(asker: Asker, ref: number, attribute: Attribute): Datum | undefined {
    asker.dueNextStep();
    const entity = this.entities.get(ref);
    if (!entity) return undefined;
    if (attribute.source === "state") return Number(isIn(entity, attribute.name));
    if (attribute.source === "status") return Number(entity[attribute.name] ?? attribute.name === "connected");
    return Object.hasOwn(entity, attribute.name) ? toDatum(attribute, entity[attribute.name]) : undefined;
  }

  members(asker: Asker, group: string | undefined): number[] {
    asker.dueNextStep();
    return this.refsOf(group);
  }

  count(group: string, state?: string): number {
    return this.refsOf(group).filter((ref) => state === undefined || isIn(this.entities.get(ref)!, state)).length;
  }

  /** Here a player is whoever is on the team `heroes`, or of the kind `player`. */
  private refsOf(group: string | undefined): number[] {
    // Until the script gives it a team, it is on that of the others that name none.
    const own = this.owner.team === INERT_ACTOR.team ? USUAL.team : this.owner.team;
    const isMember = ({ kind, team }: StagedEntity) => {
      if (group === "allies" || group === "enemies")
        return group === "allies" ? team === own : team !== own && team !== "neutral";
      if (group === "players") return kind === "player" || team === "heroes";
      return [undefined, kind, team, this.groupOf?.(kind as string)].includes(group);
    };
    return [...this.entities.keys()].filter((ref) => isMember(this.entities.get(ref)!)).sort((a, b) => a - b);
  }

  bodyOf(asker: Asker, ref: number) {
    asker.dueNextStep();
    const entity = this.entities.get(ref);
    return entity && { x: Number(entity.x), y: Number(entity.y), middle: 0 };
  }

  /** There are no walls, so the script says who is hidden. */
  sees(asker: Asker, ref: number): boolean {
    return this.bodyOf(asker, ref) !== undefined && !this.entities.get(ref)!.hidden;
  }

  originOf(): number {
    return 0;
  }

  pointsOf(): [] {
    return [];
  }

  near(asker: Asker, radius: number, group: string | undefined): number[] {
    const distanceOf = (ref: number) =>
      Math.hypot(Number(this.entities.get(ref)!.x), Number(this.entities.get(ref)!.y));
    const within = this.members(asker, group).filter((ref) => distanceOf(ref) <= radius);
    return within.sort((a, b) => distanceOf(a) - distanceOf(b));
  }

  refOf(): number {
    return this.owner.ref;
  }

  traitOf(_id: number, trait: Trait): Datum {
    return trait === "name" || trait === "kind" ? this.kind : this.owner[trait];
  }

  ownerOf(): unknown {
    return this.owner;
  }

  beforeStart(): void {}
  beforeStep(): void {}
  onDespawn(): void {}
}
