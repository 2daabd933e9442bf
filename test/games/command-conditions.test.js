import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { mayHold } from "../../dist/src/protocol/internal.js";
import { write } from "../support/files.js";
import { openTable } from "../support/table.js";

const QUIZ = {
  "room.yaml": `world: none
patchEvery: 1
teams: [red, blue]
match: match.yaml
player: { machine: player.yaml }
commands: [answer, pass, peek, buy, cheer, wave]
`,
  "match.yaml": `id: match
params: { turn: 0, secret: 0, price: 3 }
sync: { turn: room, price: room }
triggers: [{ answer: { player: 0, choice: 0 } }, { pass: { player: 0 } }, peek]
states:
  asking:
    transitions:
      - { to: done, on: answer, when: answer.choice == 7654 and answer.player == turn }
      - { to: done, on: pass, when: not (pass.player != turn or secret == 8765) }
      - { to: done, on: peek, when: secret > 0 }
    states: { early: {} }
  done:
`,
  "player.yaml": `id: player
params: { gold: 0, ref: 0 }
sync: { gold: owner }
triggers: [buy, cheer, { wave: 1s }]
states:
  idle:
    transitions:
      - { to: busy, on: buy, when: "max(gold, 1) >= match.price" }
      - { to: busy, on: cheer, when: team(red) and in(match.asking) and ref != match.turn }
  busy:
    transitions: [{ to: idle, on: wave }]
`,
};

describe("The commands that the page lights", () => {
  let table, ada, bo;
  before(async () => {
    table = await openTable({ folder: write(QUIZ) });
    [ada, bo] = [await table.join(), await table.join()];
  });
  after(() => table.close());
  const mayBeTaken = ({ info, me, match }, name) =>
    mayHold(info.kinds.find((kind) => kind.name === me.kind).forms[name].condition, { me, match });
  const lit = (game) =>
    game.commands
      .map(({ name }) => name)
      .filter((name) => mayBeTaken(game, name))
      .join(" ");

  it("follow states, synced params, the turn and the team", async () => {
    assert.deepEqual([ada, bo].map(lit), ["peek cheer wave", "peek wave"]);
    table.world.set("match", "turn", ada.me.ref);
    table.world.set(bo.me.id, "gold", 3);
    await table.step(1);
    assert.deepEqual([ada, bo].map(lit), ["answer pass peek wave", "peek buy wave"]);
    assert.equal(await table.meanwhile(bo.fire("buy")), true);
    assert.equal(await table.meanwhile(ada.fire("pass")), true);
    await table.step(1);
    assert.deepEqual([ada, bo].map(lit), ["wave", "wave"]);
  });

  it("tell nothing of a hidden param, or of which fields are right", () => {
    assert.doesNotMatch(JSON.stringify(ada.info.kinds), /7654|8765|secret/);
  });

  it("have their refusals' labels checked, as are the states that show the scores", async () => {
    const more = 'showScores: [asking]\nlabels: { buy.refused: "{gold}", pass.refused: "{secret}", sell.refused: No }';
    const { warnings } = await loadGame(write({ ...QUIZ, "room.yaml": QUIZ["room.yaml"] + more }));
    assert.deepEqual(
      warnings.map(({ message }) => message).filter((text) => /refused|leaf/.test(text)),
      [
        '"asking" is no leaf state of the match.',
        'No machine with "pass.refused" syncs "secret".',
        '"sell.refused" is no state, param, button, command, field, kind, team or text value.',
      ],
    );
  });
});
