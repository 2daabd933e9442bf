/* What a game's data carries for its clients. A tick reads none of it. */

/** How the page draws a kind. */
export interface Look {
  shape?: string;
  color?: string;
  /** A pose for each state that is not named after one. */
  poses?: Record<string, string>;
}

export interface Presentation {
  /** How to play, in plain text. */
  about?: string;
  /** What the page calls a state, a param, a button, a command, a field or a class. */
  labels?: Record<string, string>;
  /** The leaf states of the match in which a small screen too lists the players. */
  showScores?: string[];
  patchEvery: number;
  view: { width: number; height: number };
  /** The `KeyboardEvent.code`s for each button, and for left, right, up and down. */
  keys: Record<string, string[]>;
}
