/** A mistake that is planted in a copy of a shipped game, and the finding that shows it. */
export interface Fault {
  name: string;
  game: string;
  /** In each file, one text is replaced by another. */
  edits: [file: string, before: string, after: string][];
  /** The kind of the finding, and the start of its name. */
  shownBy: string;
}

export const FAULTS: Fault[] = [
  {
    name: "A turn waits for one who has left",
    game: "dice",
    edits: [
      ["match.yaml", '"count(table, playing) != size(seats)"', '"count(table, playing) > size(seats)"'],
      ["match.yaml", "to: tooSlow, when: secondsLeft <= 0", "to: tooSlow, when: secondsLeft <= 0 and turn.dice > 0"],
    ],
    shownBy: "neverStuck a hand ends",
  },
  {
    name: "A bid may have one die more than there are",
    game: "dice",
    edits: [["match.yaml", "bid.quantity <= diceInPlay", "bid.quantity <= diceInPlay + 1"]],
    shownBy: "always a bid can be met",
  },
  {
    name: "A second win fills a list",
    game: "dice",
    edits: [
      ["player.yaml", "  wins: 0\n", "  wins: 0\n  roundsWon: { list: number, max: 1 }\n"],
      [
        "player.yaml",
        "{ set: { wins: wins + 1 } }",
        "{ set: { wins: wins + 1 } }, { add: { roundsWon: match.round } }",
      ],
    ],
    shownBy: "limit",
  },
  {
    name: "Healing goes past full",
    game: "raid",
    edits: [["hero.yaml", '"min(hp + heal.amount, fullHp)"', '"hp < fullHp ? hp + heal.amount : hp"']],
    shownBy: "always nobody is healed past full",
  },
  {
    name: "A failed save is never left",
    game: "raid",
    edits: [
      ["match.yaml", "{ to: lobby, after: scoresTime,", "{ to: lobby, after: scoresTime, when: in(saved),"],
      ["match.yaml", "transitions: [{ to: saving, after: 4s }]", "transitions: []"],
    ],
    shownBy: "neverStuck the next round comes",
  },
  {
    name: "The warden's last phase divides 0 by 0",
    game: "raid",
    edits: [["warden.yaml", "{ pace: 200, warning: 0.4 }", '{ pace: "threat[0] / threat[0]", warning: 0.4 }']],
    shownBy: "fault warden",
  },
  {
    name: "The portcullis shuts for good on a second pull",
    game: "raid",
    edits: [
      ["lever.yaml", "  pulled:\n", "  pulled:\n    transitions: [{ to: pulled, on: touch, reenter: true }]\n"],
      [
        "door.yaml",
        "  open:\n",
        "  jammed:\n    enter: [{ set: { solid: true } }]\n  open:\n    transitions: [{ to: jammed, on: unbar }]\n",
      ],
      [
        "explore.yaml",
        "neverStuck:\n",
        'neverStuck:\n  the way opens: { from: "count(lever, pulled) > 0", to: "count(lever, pulled) > 0 and count(door, open) == 2", steps: 50000 }\n',
      ],
    ],
    shownBy: "neverStuck the way opens",
  },
  {
    name: "Blue's last kill scores twice",
    game: "skirmish",
    edits: [["match.yaml", "do: [{ set: { blueScore: goal } }]", "do: [{ set: { blueScore: blueScore + 2 } }]"]],
    shownBy: "always no score passes the goal",
  },
  {
    name: "A medkit that is touched just as it refills doubles",
    game: "skirmish",
    edits: [
      ["medkit.yaml", "despawn] }]", "despawn] }, { on: touch, after: 9.9s, do: [{ spawn: { kind: medkit } }] }]"],
    ],
    shownBy: "always medkits do not multiply",
  },
  {
    name: "A trade doubles its gold",
    game: "realm",
    edits: [
      [
        "heroes/trade.yaml",
        "take: partner.offer } }]",
        "take: partner.offer } }, { set: { gold: gold + theirs.gold } }]",
      ],
    ],
    shownBy: "always no minting",
  },
];
