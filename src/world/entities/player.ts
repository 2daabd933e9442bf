import type { Machine } from "../../fsm/index.js";
import { Cipher, dataVariablesOf, type Datum, type Trigger, type Variable } from "../../fsm/internal.js";
import { inWorld } from "../behaviour/places.js";
import { wholeAngle } from "../spatial/angles.js";
import { SAVED_BODY_WORDS } from "./body.js";
import type { WorldContext } from "../context.js";
import { Entity } from "./entity.js";
import { pathFromWords, pathToWords } from "../navigation/paths.js";
import { Pool } from "./pool.js";
import type { Placement } from "./placement.js";
import type { Point } from "../movement/movement.js";
import type { Ticket } from "../travel/journeys.js";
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
  /** In a game with `pointer`, the x that it points at, in the world's pixels. Left out, it stays as it was. */
  pointerX?: number;
  /** The y that it points at. */
  pointerY?: number;
  /**
   * The tick at which its client was drawing the others, times 8. Left out or 0, its hits are judged without rewinding.
   */
  moment?: number;
}

/** Raise it when `save` changes, or what a frame does. A client of another release then stops predicting. */
export const CHECKPOINT_VERSION = 5;

/** Where each part of a checkpoint starts. */
const Word = {
  Buttons: 0,
  HasKeys: 1,
  DrawsKey: 2,
  TimersKey: 6,
  PathLength: 10,
  Body: 11,
  Path: 11 + SAVED_BODY_WORDS,
};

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
  /** The step, on its own clock, for which the key of its draws was made. */
  keyedAt = 0;
  /** Set if it is a stored character. */
  ticket: Ticket | undefined = undefined;
  private readonly name: string;
  private readonly buttonNames: string[];
  private buttons: Buttons;

  constructor(context: WorldContext, { name, kind, kindIndex, machine, seed, buttons }: PlayerOptions) {
    this.pool = new Pool(context, { kind, kindIndex, role: "player", machine, seed });
    this.name = name;
    this.buttonNames = buttons;
    this.buttons = buttonsOf(machine, buttons);
  }

  enter(ref: number, placement: Placement, title = this.name, at?: Point): void {
    this.deriveKeys(ref);
    this.pool.title = title;
    addEntity(this.pool, ref, placement, at);
    this.resume(placement, title);
    this.restartIfDespawned();
  }

  /** Once its pool has its one body. */
  resume(placement: Placement, title: string): void {
    this.deriveKeys(this.pool.body(0).ref);
    this.placement = placement;
    this.pool.title = title;
    this.entity = new Entity(this.pool, 0, this.name, title);
  }

  /** After its machine has been despawned, starts it again as it joined but with full hp, under the same ref. */
  reenter(): void {
    const { ref, title } = this.entity;
    const params = { ...this.placement.params };
    delete params.hp;
    delete this.pool.carried?.hp;
    const keepsHp = !this.placement.params || this.pool.context.past.joinedHpIsFull;
    this.enter(ref, keepsHp ? this.placement : { ...this.placement, params }, title);
    this.pool.report(0, "teleported");
  }

  /** A button is a param of its name while held, and a trigger of its name when pressed. */
  apply({ moveX = 0, moveY = 0, buttons = 0, aim, moment, pointerX, pointerY }: Partial<Frame>): void {
    const { pool } = this;
    const { driver, population } = pool;
    if (!driver.isLive(0)) return;
    if (pool.wasFired) this.changeKey();
    const pressed = buttons & ~pool.frame.buttons;
    const last = pool.frame;
    moment &&= Math.round(moment);
    if (moveX !== last.moveX || moveY !== last.moveY || buttons !== last.buttons || moment !== last.moment)
      pool.frame = { moveX, moveY, buttons, moment };
    if (aim !== undefined) pool.body(0).aim = wholeAngle(aim);
    if (pointerX !== undefined || pointerY !== undefined) this.point(pointerX, pointerY);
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

  /** The pointer is kept within the world, whatever a client sends. */
  private point(x: number | undefined, y: number | undefined): void {
    const body = this.pool.body(0);
    const point = inWorld(this.pool.context.space, x ?? body.pointerX, y ?? body.pointerY);
    body.pointerX = point.x;
    body.pointerY = point.y;
  }

  /**
   * Its client holds its keys, to predict with. So the step that takes a command or a blow has a new one, which the client
   * is sent only afterwards.
   */
  private changeKey(): void {
    const { pool } = this;
    pool.wasFired = false;
    if (!pool.context.secret) return;
    this.keyedAt = pool.population.tick + 1;
    this.deriveKeys(this.entity.ref);
    pool.report(0, "affected");
  }

  private deriveKeys(ref: number): void {
    const { context, driver } = this.pool;
    const { secret } = context;
    if (secret)
      driver.keys = { draws: secret.derive(ref, this.keyedAt), timers: driver.keys?.timers ?? secret.derive(ref, -1) };
  }

  redefine(machine: Machine): void {
    this.buttons = buttonsOf(machine, this.buttonNames);
    this.pool.redefine(machine);
    this.restartIfDespawned();
  }

  /**
   * With `saveData`, everything that later frames depend on. These 32-bit words are the held buttons, its keys, the body,
   * its path and the machine.
   */
  save(): Int32Array {
    const { pool } = this;
    const { keys } = pool.driver;
    const machine = pool.driver.saveNumbers(0);
    const path = pathToWords(pool.paths.get(0));
    const saved = new Int32Array(Word.Path + path.length + machine.length);
    saved[Word.PathLength] = path.length;
    saved[Word.Buttons] = pool.frame.buttons;
    if (keys) saved.set([1, ...keys.draws.key, ...keys.timers.key], Word.HasKeys);
    saved.set(pool.body(0).save(), Word.Body);
    saved.set(path, Word.Path);
    saved.set(machine, Word.Path + path.length);
    return saved;
  }

  /** Its text, lists and maps, in the order of `dataVariablesOf`. They never change in place, so none is copied. */
  saveData(): Datum[] {
    const { driver, population } = this.pool;
    return dataVariablesOf(population.machine.model).map((variable) => driver.datumOf(0, variable));
  }

  load(saved: Int32Array, data: readonly Datum[] = this.saveData()): void {
    const { pool } = this;
    const cipherAt = (at: number) => new Cipher([...saved.subarray(at, at + 4)]);
    pool.frame = { ...pool.frame, buttons: saved[Word.Buttons] };
    pool.driver.keys = saved[Word.HasKeys]
      ? { draws: cipherAt(Word.DrawsKey), timers: cipherAt(Word.TimersKey) }
      : undefined;
    const pathEnd = Word.Path + saved[Word.PathLength];
    pool.body(0).load(saved.subarray(Word.Body, Word.Path));
    if (pathEnd === Word.Path) pool.paths.delete(0);
    else pool.paths.set(0, pathFromWords(saved.subarray(Word.Path, pathEnd)));
    pool.driver.load(0, saved.subarray(pathEnd), data);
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
