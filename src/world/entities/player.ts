import type { Machine } from "../../fsm/index.js";
import type { Trigger, Variable } from "../../fsm/internal.js";
import { wholeAngle } from "../spatial/angles.js";
import { SAVED_BODY_WORDS } from "./body.js";
import type { WorldContext } from "../context.js";
import { Entity } from "./entity.js";
import { Pool } from "./pool.js";
import type { Placement } from "./placement.js";
import type { Kind } from "../rules.js";
import { addEntity } from "./spawning.js";

/** One tick of a player's input. `buttons` is a mask, in the order of the game's buttons. */
export interface Frame {
  /** -1 for left, 1 for right, or 0. */
  moveX: number;
  /** -1 for up, 1 for down, or 0. */
  moveY: number;
  /** The buttons that are held, as a mask. Bit 0 is `cancel`, and the game's buttons follow in order. */
  buttons: number;
  /** Whole degrees, 0 to the right and 90 down. Left out, it stays as it was. */
  aim?: number;
  /**
   * The tick at which its client was drawing the others, times 8. Left out or 0, its hits are judged without rewinding.
   */
  moment?: number;
}

/** Raise it when `save` changes, or what a frame does. A client of another release then stops predicting. */
export const CHECKPOINT_VERSION = 5;

export interface PlayerOptions {
  name: string;
  kind: Kind;
  kindIndex: number;
  machine: Machine;
  seed: number;
  buttons: string[];
}

/** One entity on a clock that advances with its frames. The server and the predicting client both run this. */
export class Player {
  /** It holds this player alone, under the id 0. */
  readonly pool: Pool;
  entity!: Entity;
  /** As it joined. */
  placement!: Placement;
  private readonly name: string;
  private readonly buttonNames: string[];
  private buttons: Buttons;

  constructor(context: WorldContext, { name, kind, kindIndex, machine, seed, buttons }: PlayerOptions) {
    this.pool = new Pool(context, { kind, kindIndex, role: "player", machine, seed });
    this.name = name;
    this.buttonNames = buttons;
    this.buttons = buttonsOf(machine, buttons);
  }

  enter(ref: number, placement: Placement, title = this.name): void {
    addEntity(this.pool, ref, placement);
    this.resume(placement, title);
    this.restartIfDespawned();
  }

  /** Once its pool has its one body. */
  resume(placement: Placement, title: string): void {
    this.placement = placement;
    this.entity = new Entity(this.pool, 0, this.name, title);
  }

  /** After its machine has been despawned, starts it again as it joined, under the same ref. */
  reenter(): void {
    const { ref, title } = this.entity;
    this.enter(ref, this.placement, title);
    this.pool.report(0, "teleported");
  }

  /** A button is a param of its name while held, and a trigger of its name when pressed. */
  apply({ moveX = 0, moveY = 0, buttons = 0, aim, moment }: Partial<Frame>): void {
    const { pool } = this;
    const { driver, population } = pool;
    if (!driver.isLive(0)) return;
    const pressed = buttons & ~pool.frame.buttons;
    pool.frame = { moveX, moveY, buttons, moment: moment && Math.round(moment) };
    if (aim !== undefined) pool.body(0).aim = wholeAngle(aim);
    pool.sense(0, pool.senses.withFrame);
    for (let bit = 0; bit < this.buttons.length; bit++) {
      const { param, trigger } = this.buttons[bit];
      if (param) driver.write(0, param, (buttons >> bit) & 1);
      if (trigger && (pressed >> bit) & 1) driver.fire(0, trigger);
    }

    pool.sleep.senseAwake();
    population.step();
    pool.move();
    this.restartIfDespawned();
    // Walking is timed from the last standstill, so it does not depend on how many frames the server made up.
    const body = pool.body(0);
    if (!pool.isTravelling(0)) body.at = pool.movedThrough = 0;
  }

  redefine(machine: Machine): void {
    this.buttons = buttonsOf(machine, this.buttonNames);
    this.pool.redefine(machine);
    this.restartIfDespawned();
  }

  /** Everything that later frames depend on, as 32-bit words: the held buttons, the body and the machine. */
  save(): Int32Array {
    const { pool } = this;
    const machine = pool.population.save(0);
    const saved = new Int32Array(1 + SAVED_BODY_WORDS + machine.length);
    saved[0] = pool.frame.buttons;
    saved.set(pool.body(0).save(), 1);
    saved.set(machine, 1 + SAVED_BODY_WORDS);
    return saved;
  }

  load(saved: Int32Array): void {
    const { pool } = this;
    pool.frame = { ...pool.frame, buttons: saved[0] };
    pool.body(0).load(saved.subarray(1, 1 + SAVED_BODY_WORDS));
    pool.population.load(0, saved.subarray(1 + SAVED_BODY_WORDS));
    pool.movedThrough = pool.body(0).at;
    pool.sleep.wake(0);
  }

  /** A player cannot be without a machine. */
  restartIfDespawned(): void {
    const { population, driver, sleep, teams } = this.pool;
    if (population.has(0)) return;
    sleep.wake(0);
    teams.add(0, teams.of(0));
    population.spawn();
    if (population.has(0)) return;
    teams.add(0, teams.of(0));
    driver.spawnFrozen(new Error("a player's machine cannot despawn as it starts"));
  }
}

/** By bit, what each button is in a machine. */
type Buttons = { name: string; param: Variable | undefined; trigger: Trigger | undefined }[];

/** The last worked out for each machine. Its players share them, so that they stay in the cache. */
const buttonsByMachine = new WeakMap<Machine, Buttons>();

function buttonsOf(machine: Machine, names: string[]): Buttons {
  const known = buttonsByMachine.get(machine);
  if (known?.length === names.length && known.every(({ name }, bit) => name === names[bit])) return known;
  const { params, triggers } = machine.model;
  const buttons = names.map((name) => ({ name, param: params.get(name), trigger: triggers.get(name) }));
  buttonsByMachine.set(machine, buttons);
  return buttons;
}
