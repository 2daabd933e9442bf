/** What each action that takes an object may have in it, in a machine's file and from code alike. */
export const OPTIONS = {
  strike: {
    damage: "number",
    reach: "number",
    around: "boolean?",
    through: "boolean?",
    effect: "string?",
    angle: "reference?",
  },
  /** `check` sees to it that there is a `kind`, or else `damage` and `range`. */
  shoot: {
    damage: "number?",
    speed: "number",
    range: "number?",
    effect: "string?",
    angle: "reference?",
    kind: "name?",
    params: "values?",
  },
  hurt: { to: "recipients", damage: "number", effect: "string?" },
  alert: { trigger: "string", radius: "number" },
  spawn: {
    kind: "name",
    count: "number?",
    x: "number?",
    y: "number?",
    dx: "number?",
    dy: "number?",
    at: "reference?",
    params: "values?",
  },
  send: { to: "recipients", trigger: "string", with: "values?" },
  exchange: { with: "number", give: "amounts?", take: "amounts?" },
  travel: { map: "name", at: "name?", instance: "reference?" },
  moveTo: { x: "number?", y: "number?", place: "reference?", speed: "number" },
  velocity: { x: "number?", y: "number?", angle: "number?", speed: "number?" },
} as const;
