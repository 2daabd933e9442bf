// Every request goes to loopback. The other addresses are only text in a forwarded header.
import assert from "node:assert/strict";
import { Client } from "@colyseus/sdk";
import { islesFolder } from "../support/games/isles.js";
import { serve, stopAll } from "../support/processes.js";

describe("New guests", () => {
  after(stopAll);

  it("are limited for each address, while those that it has and other addresses are let in", async () => {
    const { url } = await serve([islesFolder(), "--trust-proxy=loopback", "--max-guests-per-address=2"]);
    const logIn = async (address, options) => {
      const room = await new Client(url, { headers: { "X-Forwarded-For": address } }).joinOrCreate("isles", options);
      const { guestKey } = await new Promise((resolve) => room.onMessage("character", resolve));
      await room.leave();
      return guestKey;
    };
    const guestKey = await logIn("203.0.113.1");
    await logIn("203.0.113.1");
    for (const options of [{}, { "tickstate:address": { address: "other", maxGuests: 9 } }])
      await assert.rejects(logIn("203.0.113.1", options), { code: 429, message: /--max-guests-per-address\) of 2/ });
    await logIn("203.0.113.1", { guestKey });
    await logIn("203.0.113.2");
  });
});
