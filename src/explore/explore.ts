import type { Rule } from "../content/internal.js";
import { quote } from "../fsm/internal.js";
import { type Finding, playThrough, shrinkFinding } from "./findings.js";
import type { Coverage } from "./play/coverage.js";
import { type Event, keyOf, type Play } from "./play/play.js";
import { type Cell, movesTo, newWorld, Snapshots } from "./search/cells.js";
import { type Effort, MAX_UNDER_WAY, Search } from "./search/search.js";
import { StuckCheck } from "./search/stuck.js";
import { Workers } from "./search/workers.js";
import { type Address, loadSubject, type Subject } from "./subject.js";

/** The main search runs for this many steps at a time. Then the `neverStuck` rules get up to half as many. */
const ROUND_STEPS = 100_000;
/** For one finding. Each try plays it from the start, so a late one needs more. */
const SHRINK_STEPS = { least: 30_000, most: 400_000, perTick: 100 };

export interface ExploreOptions extends Address {
  /** It ends at whichever of these comes first. */
  steps?: number;
  seconds?: number;
  threads: number;
  /** For saved worlds. */
  maxBytes: number;
  /** With false, it plays the same kinds of move at random, always from the start. */
  isGuided?: boolean;
  /** With false, each finding keeps the moves by which it was found. */
  shrinks?: boolean;
  /** Is called after each stretch of play. It ends the search by returning true. */
  onProgress?(progress: Progress): boolean | void;
}

export interface Progress {
  steps: number;
  seconds: number;
  /** How many different things have been true, and how many places a player has been at. */
  facts: number;
  places: number;
  snapshotBytes: number;
  events: Pick<Event, "kind" | "name">[];
}

export interface Exploration extends Progress {
  subject: Subject;
  /** The rules that were broken and the goals that were reached. */
  findings: Finding[];
  /** Each goal that was not, with how near it came. */
  missedGoals: (Rule & { message: string })[];
  /** Each `neverStuck` rule that held, with how many worlds a way on was found from. */
  escapes: (Rule & { count: number })[];
  coverage: Coverage;
  /** The share of the search's work that was the world's own `step`. */
  steppingShare: number;
  botProblem?: string;
}

/** Plays a game by itself, and gives what it found. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  const { folder, map, seed, bot, threads } = options;
  const subject = await loadSubject(options);
  const workers = new Workers(subject, { folder, map, seed, bot }, Math.min(threads, MAX_UNDER_WAY));
  try {
    return await new Explorer(subject, workers, options).run();
  } finally {
    await workers.close();
  }
}

class Explorer {
  private readonly effort: Effort;
  private readonly main: Search;
  private readonly checks: StuckCheck[];
  private readonly startedAt = performance.now();
  private isStopped = false;

  constructor(
    private readonly subject: Subject,
    workers: Workers,
    private readonly options: ExploreOptions,
  ) {
    const { maxBytes, isGuided = true, onProgress } = options;
    const onRollout = () => void (this.isStopped ||= onProgress?.(this.progress()) === true);
    const counts = { steps: 0, stepMs: 0, workMs: 0, reached: new Set<number>() };
    this.effort = { subject, workers, snapshots: new Snapshots(maxBytes), isGuided, onRollout, ...counts };
    this.main = new Search(this.effort, newWorld(), subject.seed);
    this.checks = subject.plan.neverStuck.map((_, index) => new StuckCheck(this.effort, index));
  }

  async run(): Promise<Exploration> {
    const { effort, main, subject } = this;
    await this.search();
    effort.onRollout = () => {};
    const progress = this.progress();
    const steppingShare = effort.stepMs / effort.workMs;
    const coverage = subject.catalog.report(effort.reached, subject.sources);

    const findings: Finding[] = [];
    for (const event of main.events.values()) {
      const { least, most, perTick } = SHRINK_STEPS;
      const steps = this.options.shrinks === false ? 0 : Math.min(most, least + perTick * event.tick);
      findings.push(await shrinkFinding(subject, event, steps));
    }
    for (const check of this.checks) if (check.stuck) findings.push(await this.stuckFinding(check));
    const missedGoals = subject.plan.reach.flatMap((goal, index) =>
      main.events.has(keyOf({ kind: "reach", name: goal.name }))
        ? []
        : [{ ...goal, message: this.howNear(goal, index) }],
    );
    const escapes = this.checks.flatMap(({ stuck, rule, escapes }) => (stuck ? [] : [{ ...rule, count: escapes }]));
    const { botProblem } = effort;
    return { ...progress, subject, findings, missedGoals, escapes, coverage, steppingShare, botProblem };
  }

  private async search(): Promise<void> {
    const { effort, main } = this;
    const { steps = Infinity, seconds = Infinity } = this.options;
    const isOutOfTime = () => this.isStopped || this.seconds >= seconds;
    const isOver = () => isOutOfTime() || effort.steps >= steps;
    while (!isOver()) {
      // Rounds start short, so that a short search has some too.
      const end = main.steps + Math.min(ROUND_STEPS, steps / 4, Math.max(ROUND_STEPS / 20, main.steps));
      const hasChecks = this.checks.some(({ stuck }) => !stuck);
      await main.run(() => isOver() || (hasChecks && main.steps >= end));
      let open = this.checks;
      while (open.length > 0 && !isOver() && effort.steps < 1.5 * main.steps) {
        const next: StuckCheck[] = [];
        for (const check of open) if (!check.stuck && (await check.tryOne(main, isOutOfTime))) next.push(check);
        open = next;
      }
    }
  }

  private get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  private progress(): Progress {
    const { effort, main, seconds } = this;
    const stuck = this.checks.flatMap(({ stuck, rule }) =>
      stuck ? [{ kind: "neverStuck" as const, name: rule.name }] : [],
    );
    const { facts, places } = main.archive;
    const events = [...main.events.values(), ...stuck];
    return { steps: effort.steps, seconds, facts, places, snapshotBytes: effort.snapshots.bytes, events };
  }

  private async stuckFinding(check: StuckCheck): Promise<Finding> {
    const { name, location, steps, condition } = check.rule;
    const moves = this.options.shrinks === false ? check.stuck! : await check.shrunk();
    const play = playThrough(this.subject, moves);
    const message =
      `${steps.toLocaleString("en-US")} more steps of search found no way on. That is no proof that there is none.` +
      ` ${describeWorld(play, condition)}`;
    return { kind: "neverStuck", name, location, message, tick: play.world.tick, moves, repeats: true };
  }

  private howNear({ condition }: Rule, goal: number): string {
    const nearest = this.main.nearest.at(goal);
    if (!nearest) return "No world got as far as being looked at.";
    // Of worlds that are as near, the one that was new last has most likely got furthest.
    const isAsNear = ({ look }: Cell) => look.distances[goal] <= nearest.look.distances[goal];
    const furthest = [...this.main.archive.firsts()].findLast(isAsNear) ?? nearest;
    const play = playThrough(this.subject, movesTo(furthest));
    return `It came nearest at tick ${play.world.tick}. ${describeWorld(play, condition)}`;
  }
}

function describeWorld({ conditions, world }: Play, unmet: Rule["condition"]): string {
  const states = world.match?.states.map((state) => quote(state)).join(" and ");
  return `There this is false: ${conditions.whyNot(unmet)}.${states ? ` The match is in ${states}.` : ""}`;
}
