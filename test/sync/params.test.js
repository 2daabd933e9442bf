import assert from "node:assert/strict";
import { Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";
import { defineMachine, Population } from "tickstate/fsm";
import { KindInfo, Params, States, syncedParams } from "tickstate/protocol";
import { StateMirror } from "tickstate/sync";

const Room = schema({ kinds: t.array(KindInfo), mage: States, secrets: t.map(Params).view() });
const mage = (sync) =>
  defineMachine({ id: "mage", params: { mana: 0.1, angry: false, score: 0, plan: 7 }, sync, states: { idle: {} } });

describe("Synced params", () => {
  it("reach those whom the machine names, exactly and by name, and follow a reload", () => {
    const state = new Room({ mage: new States() });
    const encoder = new Encoder(state);
    const mages = new Population(mage({ mana: "owner", angry: "view", score: "room" }));
    const mirror = new StateMirror(state.kinds, () => 0);
    mirror.track(mages, mages.spawn(), state.mage);
    const own = new Params();
    state.secrets.set("ada", own);
    mirror.trackParams(mages, 0, "owner", own);
    const clients = [new StateView(), new StateView()].map((view) => ({
      view,
      decoder: new Decoder(new Room()),
    }));
    clients[0].view.add(own);
    const patch = () => {
      mirror.flush();
      const at = { offset: 0 };
      encoder.encode(at);
      const shared = at.offset;
      for (const { view, decoder } of clients) decoder.decode(encoder.encodeView(view, shared, at));
      encoder.discardChanges();
      return clients.map(({ decoder: { state } }) => syncedParams(state.kinds, state.mage, state.secrets?.get("ada")));
    };
    mages.set(0, "angry", true);
    assert.deepEqual(patch(), [
      { angry: true, score: 0, mana: 0.1 },
      { angry: true, score: 0 },
    ]);
    mages.redefine(mage({ angry: "owner", plan: "view" }));
    mirror.refresh();
    assert.deepEqual(patch(), [{ angry: true, plan: 7 }, { plan: 7 }]);
  });
});
