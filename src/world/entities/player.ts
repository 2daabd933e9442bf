import type { Machine } from "../../fsm/index.js";
import type { Trigger, Variable } from "../../fsm/internal.js";
import { wholeAngle } from "../spatial/angles.js";
import { SAVED_BODY_WORDS } from "./body.js";
import type { WorldContext } from "../context.js";
import { Entity } from "./entity.js";
import { Herd } from "./pool.js";
import type { Placement } from "./placement.js";
import type { Kind } from "../rules.js";
import { addEntity } from "./spawning.js";

/** One tick of a player's input. `buttons` is a mask, in the order of the game's buttons. */
export interface Frame {
  moveX: number;
  moveY: number;
  buttons: number;
  /** Whole degrees, 0 to the right and 90 down. Left out, it stays as it was. */
  aim?: number;
  /** The tick at which its client was drawing the others, times 8. Left out or 0, its blows are judged in the present. */
  moment?: number;
}

/** Raise it when `save` changes, or what a frame does. A client of another release then stops predicting. */
export const CHECKPOINT_VERSION = 4;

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
  readonly herd: Herd;
  entity!: Entity;
  /** As it joined. */
  placement!: Placement;
  private readonly name: string;
  private readonly buttonNames: string[];
  private buttons: Buttons;

  constructor(context: WorldContext, { name, kind, kindIndex, machine, seed, buttons }: PlayerOptions) {
    this.herd = new Herd(context, { kind, kindIndex, role: "player", machine, seed });
    this.name = name;
    this.buttonNames = buttons;
    this.buttons = buttonsOf(machine, buttons);
  }

  enter(ref: number, placement: Placement, title = this.name): void {
    addEntity(this.herd, ref, placement);
    this.resume(placement, title);
    this.restartIfDespawned();
  }

  /** Once its herd has its one body. */
  resume(placement: Placement, title: string): void {
    this.placement = placement;
    this.entity = new Entity(this.herd, 0, this.name, title);
  }

  /** After its machine has been despawned, starts it again as it joined, under the same ref. */
  reenter(): void {
    const { ref, title } = this.entity;
    this.enter(ref, this.placement, title);
    this.herd.report(0, "teleported");
  }

  /** A button is a param of its name while held, and a trigger of its name when pressed. */
  apply({ moveX = 0, moveY = 0, buttons = 0, aim, moment }: Partial<Frame>): void {
    const { herd } = this;
    const { driver, population } = herd;
    if (!driver.isLive(0)) return;
    const pressed = buttons & ~herd.frame.buttons;
    herd.frame = { moveX, moveY, buttons, moment: moment && Math.round(moment) };
    if (aim !== undefined) herd.body(0).aim = wholeAngle(aim);
    herd.sense(0, herd.senses.withFrame);
    for (let bit = 0; bit < this.buttons.length; bit++) {
      const { param, trigger } = this.buttons[bit];
      if (param) driver.write(0, param, (buttons >> bit) & 1);
      if (trigger && (pressed >> bit) & 1) driver.fire(0, trigger);
    }

    herd.sleep.senseAwake();
    population.step();
    herd.move();
    this.restartIfDespawned();
    // Walking is timed from the last standstill, so it does not depend on how many frames the server made up.
    const body = herd.body(0);
    if (!herd.isTravelling(0)) body.at = herd.movedThrough = 0;
  }

  redefine(machine: Machine): void {
    this.buttons = buttonsOf(machine, this.buttonNames);
    this.herd.redefine(machine);
    this.restartIfDespawned();
  }

  /** Everything that later frames depend on, as 32-bit words: the held buttons, the body and the machine. */
  save(): Int32Array {
    const { herd } = this;
    const machine = herd.population.save(0);
    const saved = new Int32Array(1 + SAVED_BODY_WORDS + machine.length);
    saved[0] = herd.frame.buttons;
    saved.set(herd.body(0).save(), 1);
    saved.set(machine, 1 + SAVED_BODY_WORDS);
    return saved;
  }

  load(saved: Int32Array): void {
    const { herd } = this;
    herd.frame = { ...herd.frame, buttons: saved[0] };
    herd.body(0).load(saved.subarray(1, 1 + SAVED_BODY_WORDS));
    herd.population.load(0, saved.subarray(1 + SAVED_BODY_WORDS));
    herd.movedThrough = herd.body(0).at;
    herd.sleep.wake(0);
  }

  /** A player cannot be without a machine. */
  restartIfDespawned(): void {
    const { population, driver, sleep, teams } = this.herd;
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
