import type { GameState } from "../../protocol/index.js";
import type { Shot } from "../../protocol/internal.js";
import { displacement, MOMENTS_PER_TICK } from "../../world/internal.js";
import type { GameInfo } from "../connection/game-info.js";
import type { OwnPlayer } from "../prediction/own-player.js";
import type { SentFrame } from "../prediction/predictor.js";
import type { Roster } from "../scene/roster.js";
import type { Sprite } from "../scene/scene.js";
import { type Firing, Flight } from "./flight.js";
import { Obstacles } from "./obstacles.js";
import type { ShotSprite } from "./shot-sprites.js";

/** Two firings that differ by this much in any one way are different shots. */
const DIFFERENT = { pixels: 160, pixelsPerSecond: 500, seconds: 0.3 };

/**
 * The own player's shots. Each is drawn from the frame that is predicted to fire it. A replay of that frame, and then the
 * server's copy, take over the same flight.
 */
export class OwnShots {
  private flights: Flight[] = [];
  private obstacles: Obstacles | undefined;
  private lastId = 0;

  constructor(
    private readonly info: GameInfo,
    private readonly roster: Roster,
  ) {}

  onFrame(sent: SentFrame): void {
    for (const firing of predictedBy(sent)) this.start(firing);
  }

  /** Call once the prediction has been checked against the patch. `tick` is the one that is being drawn. */
  onPatch({ shots, tick: latest }: GameState, { ack, unacknowledged }: OwnPlayer, tick: number): void {
    const firings = unacknowledged.flatMap(predictedBy);
    shots?.forEach((shot) => {
      if (shot.age !== undefined) firings.push(this.confirmedBy(shot, ack - latest, tick));
    });
    const fresh = new Map(firings.map((firing) => [firing.source, firing]));
    this.flights = this.flights.filter((flight) => flight.opacityAt(tick) > 0);
    const lost = new Set(this.flights.filter(({ firing }) => !fresh.delete(firing.source)));
    for (const { flight, firing } of this.likelyPairs([...lost], [...fresh.values()])) {
      if (!lost.has(flight) || !fresh.delete(firing.source)) continue;
      lost.delete(flight);
      flight.correct(firing, tick);
    }
    for (const flight of lost) flight.lostAt ??= tick;
    for (const firing of fresh.values()) this.start(firing);
  }

  /** After a drop, the frames in flight are lost, and the server sends its shots afresh. */
  clear(): void {
    this.flights = [];
  }

  /** The shots to draw beside `sprites`, which are the entities at `tick`. */
  at(tick: number, sprites: Sprite[]): ShotSprite[] {
    if (this.flights.length === 0) return [];
    const obstacles = (this.obstacles ??= new Obstacles(this.info, this.roster));
    const noteHit = ({ impact, lostAt, damage }: Flight) => {
      if (impact?.victim && lostAt === undefined) obstacles.noteHit(impact.victim, damage);
    };
    obstacles.begin(sprites, tick);
    this.flights.forEach(noteHit);
    for (const flight of this.flights.filter(({ impact }) => !impact)) {
      flight.sweep(tick, obstacles);
      noteHit(flight);
    }
    return this.flights.flatMap((flight) => flight.spriteAt(tick) ?? []);
  }

  private start(firing: Firing): void {
    this.flights.push(new Flight(++this.lastId, firing, this.info.tickRate));
  }

  /** The flights and firings that may be the same shot, with the most alike first. One that the server has ended is over. */
  private likelyPairs(flights: Flight[], firings: Firing[]) {
    const pairs = [];
    for (const flight of flights) {
      const old = flight.firing;
      if (old.isConfirmed) continue;
      for (const firing of firings) {
        const difference =
          Math.abs(old.seq - firing.seq) / this.info.tickRate / DIFFERENT.seconds +
          Math.hypot(old.ray.x - firing.ray.x, old.ray.y - firing.ray.y) / DIFFERENT.pixels +
          Math.hypot(old.vx - firing.vx, old.vy - firing.vy) / DIFFERENT.pixelsPerSecond;
        if (difference < 1) pairs.push({ flight, firing, difference });
      }
    }
    return pairs.sort((a, b) => a.difference - b.difference);
  }

  /** `seqLead` is a frame's number less the tick that applied it. */
  private confirmedBy(shot: Shot, seqLead: number, tick: number): Firing {
    const { tickRate } = this.info;
    const { vx, vy = 0, doer = 0, movedAt, age = 0, range = 0, lag = 0 } = shot;
    const firedAt = movedAt - age + 1;
    const speed = Math.hypot(vx, vy);
    const ray = {
      x: shot.x - displacement(vx, firedAt - 1, movedAt, tickRate),
      y: shot.y - displacement(vy, firedAt - 1, movedAt, tickRate),
      dx: vx / (speed || 1),
      dy: vy / (speed || 1),
      step: speed / tickRate,
      flown: 0,
      length: range,
    };
    // With little or no lag, it would otherwise wait at the gun until the drawing had caught up.
    const drawnTick = Math.min(tick, firedAt - lag / MOMENTS_PER_TICK);
    return { source: shot, isConfirmed: true, seq: firedAt + seqLead, drawnTick, ray, vx, vy, doer };
  }
}

function predictedBy({ seq, drawnTick, shots }: SentFrame): Firing[] {
  return shots.map((shot) => {
    const { ray, vx, vy = 0, doer, damage } = shot;
    return { source: shot, isConfirmed: false, seq, drawnTick, ray: ray!, vx, vy, doer, damage };
  });
}
