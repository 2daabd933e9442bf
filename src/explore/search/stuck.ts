import { mix } from "../../fsm/internal.js";
import { look } from "../play/look.js";
import { keyOf, type Move, Play } from "../play/play.js";
import { Random } from "../random.js";
import { type Cell, movesTo, newWorld } from "./cells.js";
import { type Effort, Search } from "./search.js";
import { shrink } from "./shrink.js";

/** While a finding is shrunk, each try gets this share of the rule's steps. */
const TRIAL_SHARE = 1 / 20;

/** Looks for a world from which one `neverStuck` rule has no way on. */
export class StuckCheck {
  /** How many worlds a way on has been found from. */
  escapes = 0;
  /** The moves to a world from which none was. */
  stuck: Move[] | undefined;
  /** The facts and places of the worlds that had a way on. */
  private readonly cleared = new Set<number>();
  private readonly tried = new WeakSet<Cell>();
  private readonly random: Random;

  constructor(
    private readonly effort: Effort,
    private readonly index: number,
  ) {
    this.random = new Random(mix(effort.subject.seed, index));
  }

  get rule() {
    return this.effort.subject.plan.neverStuck[this.index];
  }

  /** Tries one world of the main search, the more unlike those before the better. False if there is none to try. */
  async tryOne(main: Search, isOutOfTime: () => boolean): Promise<boolean> {
    const { random, cleared, tried } = this;
    const isOpen = (cell: Cell | undefined) => cell?.look.mustEscape[this.index] && !tried.has(cell);
    const [ends, firsts] = [main.ends.filter(isOpen), [...main.archive.firsts()].filter(isOpen)];
    const cells = ends.length === 0 || (firsts.length > 0 && random.chance(0.3)) ? firsts : ends;
    if (cells.length === 0) return false;
    const traitsOf = ({ look }: Cell) => [...look.facts, ...look.places];
    const cell = random.cheapest(cells, 8, (cell) => -traitsOf(cell).filter((trait) => !cleared.has(trait)).length);
    tried.add(cell);
    if (await this.hasWayOn(cell, this.rule.steps, isOutOfTime)) {
      this.escapes++;
      for (const trait of traitsOf(cell)) cleared.add(trait);
    } else if (!isOutOfTime()) this.stuck = movesTo(cell);
    return true;
  }

  /** Shrinks with short searches, and keeps the result only if a whole search finds no way on from it either. */
  async shrunk(): Promise<Move[]> {
    const { effort, rule } = this;
    const limit = effort.steps + rule.steps;
    const trial = async (moves: Move[]) => ((await this.isStuck(moves, rule.steps * TRIAL_SHARE)) ? moves : undefined);
    const moves = await shrink(this.stuck!, trial, () => effort.steps >= limit);
    return moves === this.stuck || (await this.isStuck(moves, rule.steps)) ? moves : this.stuck!;
  }

  private async isStuck(moves: Move[], steps: number): Promise<boolean> {
    const { subject } = this.effort;
    const play = new Play(subject);
    const played = moves.map((move) => play.apply(move));
    this.effort.steps += play.steps;
    if (play.isOver || play.world.players.seats < subject.plan.players.least) return false;
    const cell = { parent: newWorld(), moves: played, count: moves.length, look: look(play) };
    return cell.look.mustEscape[this.index] && !(await this.hasWayOn(cell, steps));
  }

  private async hasWayOn(cell: Cell, steps: number, isOutOfTime = () => false): Promise<boolean> {
    const search = new Search(this.effort, cell, this.random.word(), this.index);
    const hasEscaped = () => search.events.has(keyOf({ kind: "reach", name: this.rule.name }));
    await search.run(() => hasEscaped() || search.steps >= steps || isOutOfTime());
    return hasEscaped();
  }
}
