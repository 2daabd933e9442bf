import assert from "node:assert/strict";
import { write } from "../support/files.js";
import { tickstate } from "../support/processes.js";

const MACHINE = `id: door
triggers: [{ knock: { force: 0 } }]
states:
  shut:
    transitions:
      - { to: broken, on: knock, when: knock.force > 9 }
      - { to: open, on: knock }
  open:
  broken:
`;
const CASES = `- name: opens
  machine: door.yaml
  script: [{ fire: { knock: { force: 3 } }, step: 1, expect: open, params: { knock.force: 3 } }]
`;

describe("tickstate test --coverage", () => {
  it("lists what no case reached, with its line", async () => {
    const { code, stdout } = await tickstate(
      "test",
      write({ "door.yaml": MACHINE, "door.test.yaml": CASES }),
      "--coverage",
    );
    assert.equal(code, 0, stdout);
    assert.deepEqual(
      stdout
        .replace(/ +\S+door.yaml/g, "")
        .split("\n")
        .slice(1, 4),
      [
        "door: the cases reach 2 of 3 states and 1 of 2 transitions.",
        ':9: not reached: state "broken"',
        ':6: not reached: transition of "shut" to "broken" on knock when knock.force > 9',
      ],
    );
  });
});
