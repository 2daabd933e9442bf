// A top-down room with its own schema and movement, which takes only machines, pacing and synced states from Tickstate.
import { schema, type SchemaType, t } from "@colyseus/schema";
import { type Client, Room } from "colyseus";
import { Population } from "tickstate/fsm";
import { KindInfo, States } from "tickstate/protocol";
import { runTicks } from "tickstate/server";
import { InputPacer, StateMirror } from "tickstate/sync";
import { type Golem, golem, smith } from "./machines.js";

const TICK_RATE = 30;
const CALL_RANGE = 100;

const Controls = schema({ moveX: t.int8(), moveY: t.int8(), hammer: t.boolean(), cancel: t.boolean() }, "Controls");
const Figure = schema({ x: t.int32(), y: t.int32(), states: States }, "Figure");
const Workshop = schema({ tick: t.uint32(), kinds: t.array(KindInfo), figures: t.map(Figure) }, "Workshop");

type Controls = SchemaType<typeof Controls>;
type Figure = SchemaType<typeof Figure>;

const SILENCE = new Controls({ moveX: 0, moveY: 0, hammer: false, cancel: true });

export class WorkshopRoom extends Room<{ state: SchemaType<typeof Workshop>; input: Controls }> {
  override state = new Workshop({ tick: 0 });
  override inputs = this.defineInput(Controls, {
    bufferMaxSize: 128,
    sanitize(frame) {
      frame.moveX = Math.sign(frame.moveX) || 0;
      frame.moveY = Math.sign(frame.moveY) || 0;
    },
  });

  private readonly mirror = new StateMirror(this.state.kinds, () => this.state.tick);
  private readonly golems = new Population(golem, { tickRate: TICK_RATE });
  private readonly golemBodies: Golem[] = [];
  /** Each player is a population of one, so that its clock advances with its own frames. */
  private readonly smiths = new Map<string, ReturnType<typeof this.newSmith>>();

  override onCreate() {
    for (const x of [150, 400]) {
      const figure = this.addFigure(`golem-${x}`, x);
      this.mirror.track(this.golems, this.golems.spawn(figure), figure.states);
      this.golemBodies.push(figure);
    }
    runTicks(this, {
      tickRate: TICK_RATE,
      patchEvery: 2,
      tick: () => this.tick(),
      beforePatch: () => this.mirror.flush(),
    });
  }

  private tick() {
    this.state.tick++;
    for (const [sessionId, { machine, id, pacer }] of this.smiths) {
      for (const { moveX, moveY, hammer, cancel } of pacer.take(this.inputs.get(sessionId))) {
        machine.set(id, "moveX", moveX);
        machine.set(id, "moveY", moveY);
        machine.set(id, "hammer", hammer === true);
        machine.set(id, "cancel", cancel === true);
        machine.step();
        machine.physics();
      }
    }
    const smiths = [...this.smiths.values()].map(({ figure }) => figure);
    for (const body of this.golemBodies) {
      body.master = smiths.find(({ x, y }) => Math.hypot(x - body.x, y - body.y) < CALL_RANGE);
    }
    this.golems.step();
  }

  override onJoin({ sessionId }: Client) {
    this.smiths.set(sessionId, this.newSmith(this.addFigure(sessionId, 0)));
  }

  override onLeave({ sessionId }: Client) {
    const { machine, id } = this.smiths.get(sessionId)!;
    this.mirror.untrack(machine, id);
    this.smiths.delete(sessionId);
    this.state.figures.delete(sessionId);
  }

  private newSmith(figure: Figure) {
    const machine = new Population(smith, { tickRate: TICK_RATE });
    const id = machine.spawn(figure);
    this.mirror.track(machine, id, figure.states);
    const pacer = new InputPacer({ tickRate: TICK_RATE, silence: SILENCE, holdsButton: (frame) => frame.hammer });
    return { figure, machine, id, pacer };
  }

  private addFigure(name: string, x: number): Figure {
    const figure = new Figure({ x, y: 0, states: new States() });
    this.state.figures.set(name, figure);
    return figure;
  }
}
