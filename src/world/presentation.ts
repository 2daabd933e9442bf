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
  /** What the page calls a state, a param, a button, a command, a field, a class or a text value. */
  labels?: Record<string, string>;
  /** For a field of a command, such as `buy.item`: the table, param or group that it is picked from, or the values. */
  choices?: Record<string, string | (string | number)[]>;
  /** The leaf states of the match in which a small screen too lists the players. */
  showScores?: string[];
  /** The art of a generated map, as JSON. That of any other is served over HTTP. */
  mapArt?: string;
  patchEvery: number;
  view: { width: number; height: number };
  /** The `KeyboardEvent.code`s for each button, and for left, right, up and down. */
  keys: Record<string, string[]>;
}
