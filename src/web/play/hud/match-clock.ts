import type { Game } from "../../../client/index.js";
import { onArrival } from "../join/travel.js";

/** How long the match has been in each of its states. To a player, a state that enters itself again just goes on. */
export class MatchClock {
  private enteredAt = new Map<string, number>();
  private joinedAt: number;

  constructor(private readonly game: Game) {
    this.joinedAt = game.tick;
    onArrival(game, () => {
      this.joinedAt = game.tick;
      this.enteredAt.clear();
    });
    // It follows patches and not frames, since a hidden tab draws none and would miss a whole round.
    const listen = () => {
      game.room.onStateChange(() => this.update());
      this.update();
    };
    listen();
    game.onStatus((status) => status === "playing" && listen());
  }

  private update(): void {
    const { states = [], since = [] } = this.game.match ?? {};
    this.enteredAt = new Map(
      states.map((state, index) => [state, Math.min(since[index], this.enteredAt.get(state) ?? Infinity)]),
    );
  }

  secondsIn(state: string): number {
    return Math.max(0, this.game.tick - this.enteredAt.get(state)!) / this.game.tickRate;
  }

  /** Whether it began after the player joined, and within the last `seconds`. */
  isNew(state: string, seconds: number): boolean {
    return this.enteredAt.get(state)! > this.joinedAt && this.secondsIn(state) < seconds;
  }
}
