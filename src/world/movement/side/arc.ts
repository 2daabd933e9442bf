export const FASTEST_FALL = 1200;

/** The exact path of a body in the air, by the ticks since it left with some speed. Down is positive. */
export class Arc {
  constructor(
    private readonly tickRate: number,
    private readonly gravity: number,
  ) {}

  /** How many ticks it rises for. */
  risingTicks(speed: number): number {
    return speed < 0 ? Math.max(1, Math.round((-speed * this.tickRate) / this.gravity)) : 0;
  }

  /** How far it is below its start. The tick nearest to the top is put at the top, so every tick rate reaches it. */
  drop(startSpeed: number, ticks: number): number {
    const { gravity } = this;
    const speed = Math.min(FASTEST_FALL, startSpeed);
    const isTop = speed < 0 && ticks === this.risingTicks(speed);
    const seconds = isTop ? -speed / gravity : ticks / this.tickRate;
    const accelerating = Math.min(seconds, (FASTEST_FALL - speed) / gravity);
    const curved = (speed + (gravity * accelerating) / 2) * accelerating;
    return Math.round(curved + FASTEST_FALL * (seconds - accelerating));
  }
}
