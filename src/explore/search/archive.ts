import type { Random } from "../random.js";
import type { Cell } from "./cells.js";

/** Past these, nothing more counts as new. They bound the memory of a long search. */
const MAX_FACTS = 50_000;
const MAX_SPOTS = 500_000;
/** Stands for the place of a world that has none, and for the fact that is true of every world. */
const ANY = 0;

/** The best world in which one fact holds while a player is at one place. */
interface Spot {
  cell: Cell;
  /** How often it has been passed through or chosen. The least visited are at the edge of what is known. */
  visits: number;
}

/** One fact, and all the places that it has been taken to. */
export class Lead {
  readonly spots: Spot[] = [];
  readonly byPlace = new Map<number, Spot>();
  /** Rises each time that it is chosen, and falls when that leads to something new. */
  staleness = 0;
}

/**
 * The worlds that reached something new, as in Go-Explore. A world is new if it has a new fact, or has a fact at a new place.
 * The second is what carries a key back across a level that has all been seen.
 */
export class Archive {
  private readonly leads: Lead[] = [];
  private readonly byFact = new Map<number, Lead>();
  private readonly anywhere = new Lead();
  private spots = 0;

  constructor(
    private readonly root: Cell,
    private readonly random: Random,
  ) {}

  get facts(): number {
    return this.leads.length;
  }

  get places(): number {
    return this.anywhere.spots.length;
  }

  /** One world for each fact, in the order of their discovery. */
  *firsts(): Generator<Cell> {
    for (const { spots } of this.leads) yield spots[0].cell;
  }

  /** Where to go on from. */
  choose(): { cell: Cell; lead?: Lead } {
    const { random, leads } = this;
    if (leads.length === 0 || random.chance(0.03)) return { cell: this.root };
    const lead = this.chooseLead();
    lead.staleness++;
    const { spots } = lead;
    const spot = random.cheapest(random.chance(0.5) ? spots.slice(-16) : spots, 6, ({ visits }) => visits);
    spot.visits += 3;
    return { cell: spot.cell, lead };
  }

  private chooseLead(): Lead {
    const { random, leads } = this;
    if (random.chance(0.25)) return this.anywhere;
    const newest = random.chance(0.5) ? leads.slice(-random.pick([4, 16, 64])) : leads;
    return random.cheapest(newest, 8, ({ staleness }) => staleness);
  }

  /** Takes the worlds of one rollout, which started from `chosen`. */
  add(cells: Cell[], chosen: Lead | undefined): void {
    const before = { facts: this.facts, places: this.places, spots: chosen?.spots.length };
    let lasting = new Set(cells[0]?.parent!.look.facts);
    for (const cell of cells) {
      const { facts, places } = cell.look;
      const held = new Set<number>();
      for (const fact of facts) {
        const lead = this.byFact.get(fact);
        if (!lead) this.discover(fact, cell);
        // What comes and goes, such as a swing of a sword, is not worth taking to every place.
        else if (lasting.has(fact)) {
          held.add(fact);
          for (const place of places) this.visit(lead, place, cell);
        } else if (isBetter(cell, lead.spots[0].cell)) lead.spots[0].cell = cell;
      }
      lasting = held;
      for (const place of places) this.visit(this.anywhere, place, cell);
    }
    if (this.places === 0 && cells.length > 0) this.visit(this.anywhere, ANY, cells[0]);
    if (!chosen) return;
    if (this.facts > before.facts || this.places > before.places) chosen.staleness = Math.max(0, chosen.staleness - 2);
    else if (chosen.spots.length > before.spots!) chosen.staleness -= 0.8;
  }

  private discover(fact: number, cell: Cell): void {
    if (this.facts >= MAX_FACTS) return;
    const lead = new Lead();
    lead.spots.push({ cell, visits: 0 });
    this.leads.push(lead);
    this.byFact.set(fact, lead);
  }

  private visit(lead: Lead, place: number, cell: Cell): void {
    const spot = lead.byPlace.get(place);
    if (spot) {
      spot.visits++;
      if (isBetter(cell, spot.cell)) spot.cell = cell;
    } else if (this.spots < MAX_SPOTS) {
      this.spots++;
      lead.spots.push({ cell, visits: 0 });
      lead.byPlace.set(place, lead.spots.at(-1)!);
    }
  }
}

/** Healthier, or as healthy and reached much sooner. Each change costs a new saved world. */
function isBetter({ look }: Cell, { look: other }: Cell): boolean {
  return look.health > other.health || (look.health === other.health && look.tick < 0.8 * other.tick);
}
