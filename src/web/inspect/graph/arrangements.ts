import type { View } from "./viewport.js";

/** The folds and the view of a kind's graph. It has no view until the user has chosen one. */
export interface Arrangement {
  folded: Set<string>;
  view?: View;
}

/** Keeps each kind's arrangement for as long as the tab is open, or the page if the browser refuses storage. */
export class ArrangementStore {
  private readonly known = new Map<string, Arrangement>();

  load(key: string, firstFolds: () => string[]): Arrangement {
    if (!this.known.has(key)) this.known.set(key, load(key) ?? { folded: new Set(firstFolds()) });
    return this.known.get(key)!;
  }

  save(key: string): void {
    const { folded, view } = this.known.get(key)!;
    try {
      sessionStorage.setItem(`tickstate graph ${key}`, JSON.stringify({ folded: [...folded], view }));
    } catch {
      // The browser refuses storage, so the arrangement lasts only as long as the page.
    }
  }
}

function load(key: string): Arrangement | undefined {
  try {
    const { folded, view } = JSON.parse(sessionStorage.getItem(`tickstate graph ${key}`)!);
    return { folded: new Set(folded), view: [view?.x, view?.y, view?.scale].every(Number.isFinite) ? view : undefined };
  } catch {
    return undefined;
  }
}
