/** Hashes a name to a hue, for what has no colour of its own. */
export function colorOf(name: string): string {
  return `hsl(${[...name].reduce((hue, letter) => (hue * 31 + letter.codePointAt(0)!) % 360, 7)} 65% 64%)`;
}

/** A team that is named after a colour has that one, made light enough to read. */
export function teamColor(team: string): string {
  return /^[a-z]+$/i.test(team) && CSS.supports("color", team)
    ? `color-mix(in srgb, ${team} 55%, white)`
    : colorOf(team);
}
