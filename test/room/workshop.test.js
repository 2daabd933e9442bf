import assert from "node:assert/strict";
import { activeStates } from "tickstate/protocol";
import { TOKEN } from "../support/processes.js";
import { sendPaced, times, until } from "../support/wait.js";
import { useWorkshop } from "./workshop-server.js";

describe("The hand-written workshop room", () => {
  let port, client, smith, entered, controls;
  useWorkshop((joined) => ({ port, client, smith, entered, controls } = joined));

  it("counts a hold in the client's frames, and shows every state", async () => {
    await sendPaced(controls, [...times(14, { hammer: true }), {}, ...times(15, { hammer: true }), ...times(10)]);
    await until(() => entered.length === 5);
    assert.deepEqual(entered, ["windup", "standing", "windup", "strike", "standing"]);
  });

  it("moves in two dimensions, and a golem written as state classes follows", async () => {
    const golem = client.state.figures.get("golem-150");
    const stateOf = () => activeStates(client.state.kinds, golem.states)[0].name;
    assert.equal(stateOf(), "waiting");
    await sendPaced(controls, [...times(20, { moveX: 1 }), ...times(5, { moveY: 1 }), {}]);
    await until(() => stateOf() === "resting");
    assert.deepEqual([smith.x, smith.y, golem.x, golem.y], [80, 20, 90, 20]);
  });

  it("shows its smiths and golems in the inspector", async () => {
    const call = (route, query, init) =>
      fetch(`http://127.0.0.1:${port}/inspector/${route}?room=${client.roomId}${query}`, {
        ...init,
        headers: { Authorization: `Bearer ${TOKEN}` },
      });
    const events = (await call("events", "")).body.pipeThrough(new TextDecoderStream()).getReader();
    const { viewer } = JSON.parse((await events.read()).value.slice("data: ".length));
    const response = await call("requests", `&viewer=${viewer}`, { method: "POST", body: '{"op":"search","text":""}' });
    const names = (await response.json()).found.flatMap(({ instances }) => instances.map(({ name }) => name));
    await events.cancel();
    assert.deepEqual(names, ["golems/0", "golems/1", `smiths/${client.sessionId}/0`]);
  });
});
