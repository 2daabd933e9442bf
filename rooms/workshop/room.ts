// A top-down room with its own schema and movement. It takes machines, pacing, sync and the inspector from Tickstate.
import { StateView } from "@colyseus/schema";
import { type Client, Room } from "colyseus";
import { Population } from "tickstate/fsm";
import { States } from "tickstate/protocol";
import { inspect, runTicks } from "tickstate/server";
import { InputPacer, StateMirror } from "tickstate/sync";
import { type Body, type Golem, golem } from "./machines.js";
import { Controls, Figure, Workshop } from "./schemas.js";
import { type Frame, IDLE, ME, newSmith, type Smith, stepSmith, TICK_RATE } from "./smith.js";

const CALL_RANGE = 100;
const HAMMER_REACH = 40;
const SILENCE = { ...IDLE, cancel: true };

const distance = (a: Body, b: Body) => Math.hypot(a.x - b.x, a.y - b.y);

export class WorkshopRoom extends Room<{ state: Workshop; input: Controls }> {
  override state = new Workshop({ tick: 0 });
  override inputs = this.defineInput(Controls, { bufferMaxSize: 128 });

  private readonly mirror = new StateMirror(this.state.kinds, () => this.state.tick);
  private readonly golems = new Population(golem, { tickRate: TICK_RATE });
  private readonly golemBodies: Golem[] = [];
  private readonly players = new Map<string, { figure: Figure; machine: Smith; pacer: InputPacer<Frame> }>();

  override onCreate() {
    for (const x of [150, 400]) {
      const figure = this.addFigure(`golem-${x}`, x);
      this.mirror.track(this.golems, this.golems.spawn(figure), figure.states);
      this.golemBodies.push(figure);
    }
    inspect(this, {
      golems: this.golems,
      smiths: () => new Map([...this.players].map(([sessionId, { machine }]) => [sessionId, machine])),
    });
    runTicks(this, { tickRate: TICK_RATE, patchEvery: 2, tick: () => this.tick(), beforePatch: () => this.publish() });
  }

  override onJoin(client: Client) {
    const figure = this.addFigure(client.sessionId, 0);
    const machine = newSmith(figure);
    machine.onTransition(({ entered }) => entered.includes("strike") && this.strike(figure));
    this.mirror.track(machine, ME, figure.states);
    figure.saved = machine.save(ME).join();
    client.view = new StateView();
    client.view.add(figure);
    const pacer = new InputPacer<Frame>({ tickRate: TICK_RATE, silence: SILENCE, holdsButton: ({ hammer }) => hammer });
    this.players.set(client.sessionId, { figure, machine, pacer });
  }

  override onLeave({ sessionId }: Client) {
    this.mirror.untrack(this.players.get(sessionId)!.machine, ME);
    this.players.delete(sessionId);
    this.state.figures.delete(sessionId);
  }

  private tick() {
    this.state.tick++;
    for (const [sessionId, { machine, pacer }] of this.players) {
      for (const frame of pacer.take(this.inputs.get(sessionId))) stepSmith(machine, frame);
    }
    const smiths = [...this.players.values()].map(({ figure }) => figure);
    for (const body of this.golemBodies) body.master = smiths.find((smith) => distance(smith, body) < CALL_RANGE);
    this.golems.step();
  }

  private publish() {
    this.mirror.flush();
    for (const { figure, machine } of this.players.values()) figure.saved = machine.save(ME).join();
  }

  /** A blow hits every other smith in reach, and the nearest hardest. */
  private strike(from: Figure) {
    for (const { figure, machine } of this.players.values()) {
      const damage = Math.round(HAMMER_REACH - distance(from, figure));
      if (figure !== from && damage > 0) machine.fire(ME, "hit", { damage });
    }
  }

  private addFigure(name: string, x: number): Figure {
    const figure = new Figure({ x, y: 0, states: new States(), saved: "" });
    this.state.figures.set(name, figure);
    return figure;
  }
}
