// Bots trade, travel and log in again without pause, while the processes of a cluster are killed and deployed.
import { randomInt } from "node:crypto";
import { connect } from "tickstate/client";
import { Cluster } from "../../dist/loadtest/cluster.js";
import { Characters } from "../../dist/src/game/index.js";
import { openRecords } from "../../dist/src/server/records/open.js";
import { HERO, islesFolder } from "../support/games/isles.js";
import { delay, until } from "../support/wait.js";

const PROCESSES = 3;
const BOTS = 12;
const [GOLD, GEMS] = [50, 10];
/** The next stop often comes before the rooms of the last have been taken over. */
const LONGEST_GAP_MS = 5000;
const SETTLE_MS = 60_000;
/** A client may fire 20 commands a second. */
const COMMAND_MS = 55;
/** The pit is only entered as one instance, so all who are in it must be in one room. */
const DESTINATIONS = [{ map: "town" }, { map: "cave", at: "entrance" }, { map: "pit", party: "all" }];

/** Each `note` says which was the last to be answered, so the hero itself counts those that a crash has undone. */
const NOTING_HERO = HERO.replace("mood: 0,", "mood: 0, noted: 0, undone: 0,")
  .replace("saved: [gold, bag]", "saved: [gold, bag, noted, undone]")
  .replace("  - cheer\n", "  - cheer\n  - note: { number: 0, answered: 0 }\n")
  .concat(
    "      - { on: note, when: noted < note.answered, do: [{ set: { undone: undone + 1, noted: note.number } }] }\n",
    "      - { on: note, do: [{ set: { noted: note.number } }] }\n",
  );

const pick = (items) => items[randomInt(items.length)];

class Bot {
  notes = 0;
  answered = 0;

  constructor(soak) {
    this.soak = soak;
  }

  async logIn() {
    const { url, failures, counts } = this.soak;
    const old = this.game;
    this.game = undefined;
    const attempt = () =>
      connect(url, "isles", { guestKey: this.guestKey }).catch(async (error) => {
        if ([4303, 4304].includes(error.code)) throw error;
        counts.refusedLogins++;
        await delay(200);
      });
    const game = (this.game = await until(attempt, SETTLE_MS));
    this.guestKey = game.guestKey;
    counts.logins++;
    void old?.leave();
    let isTravelling = false;
    game.onStatus((status, reason) => {
      if (status === "ended" && this.game === game) failures.push(`A client has ended: ${reason}`);
      if (status === "playing" && isTravelling) counts.travels++;
      isTravelling = status === "travelling";
    });
  }

  async play() {
    while (!this.soak.isOver) {
      const pause = delay(COMMAND_MS);
      if (this.game.status === "ended") await this.logIn();
      else if (this.game.status === "playing") await this.act(randomInt(100));
      await pause;
    }
  }

  async act(roll) {
    const { game, soak } = this;
    // A command fails if its room is left or killed before the answer.
    const fire = (name, fields) => game.fire(name, fields).catch(() => void soak.counts.unanswered++);
    const others = [...game.entities.values()].filter(({ kind, id }) => kind === "hero" && id !== game.me.id);
    if (roll < 1) await this.logIn();
    else if (roll < 2) await this.leave().then(() => this.logIn());
    else if (roll < 14) await fire("go", pick(DESTINATIONS));
    else if (roll < 70 && others.length > 0) {
      if (await fire("give", { to: pick(others).ref, gold: randomInt(8), gems: randomInt(2) })) soak.counts.trades++;
    } else if (await fire("note", { number: ++this.notes, answered: this.answered })) {
      this.answered = this.notes;
      soak.counts.notes++;
    }
    const inPit = soak.bots.filter(({ game }) => game?.status === "playing" && game.mapName === "pit");
    if (new Set(inPit.map(({ game }) => game.room.roomId)).size > 1) soak.failures.push("An instance has two rooms.");
  }

  leave() {
    const { game } = this;
    this.game = undefined;
    return game.leave();
  }
}

/** Resolves to what went wrong, what the bots did, and the warnings and errors of the processes with how often each came. */
export async function soakTravel({ kills, deploys, onProgress = () => {} }) {
  const counts = { logins: 0, refusedLogins: 0, travels: 0, trades: 0, notes: 0, unanswered: 0 };
  const soak = { counts, failures: [], logged: {}, isOver: false };
  const folder = islesFolder({ "hero.yaml": NOTING_HERO }, ["note"]);
  const cluster = await Cluster.start([folder, "--overload-seconds=0"], (line) => {
    const { level, msg } = line.startsWith("{") ? JSON.parse(line) : { msg: line };
    if (level !== "info") soak.logged[msg] = (soak.logged[msg] ?? 0) + 1;
    if (/another way|set aside|not restored|nothing handled|A throw in/.test(msg)) soak.failures.push(msg);
  });
  try {
    await Promise.all(Array.from({ length: PROCESSES }, () => cluster.add()));
    soak.url = await cluster.balance();
    soak.bots = Array.from({ length: BOTS }, () => new Bot(soak));
    for (const bot of soak.bots) await bot.logIn();
    await Promise.all(soak.bots.map(({ game }) => game.fire("earn", { gold: 0, gems: GEMS })));
    const playing = Promise.all(soak.bots.map((bot) => bot.play().catch(({ message }) => soak.failures.push(message))));

    const signals = [...Array(kills).fill("SIGKILL"), ...Array(deploys).fill("SIGTERM")];
    while (signals.length > 0) {
      await cluster.remove(cluster.anyMember(), signals.splice(randomInt(signals.length), 1)[0]);
      await Promise.all([cluster.add(), delay(randomInt(LONGEST_GAP_MS))]);
      onProgress(signals.length, soak);
    }
    soak.isOver = true;
    await playing;
    await audit(soak, cluster.redis);
  } finally {
    soak.isOver = true;
    await Promise.all([...cluster.members].map((member) => cluster.remove(member, "SIGKILL")));
  }
  return { failures: [...new Set(soak.failures)], counts, logged: soak.logged };
}

/** Logs each character in and out once more, and counts what the store then has. */
async function audit({ bots, failures }, redis) {
  await Promise.all(bots.map((bot) => bot.logIn().then(() => bot.leave())));
  const records = await openRecords(redis, "characters");
  const characters = new Characters(records, "isles");
  const read = async ({ guestKey }) => (await characters.read(Characters.keyOfGuest(guestKey))).character;
  const stored = await until(async () => {
    const all = await Promise.all(bots.map(read));
    return all.every(({ room }) => room === undefined) && all.map(({ params }) => params);
  }, SETTLE_MS).finally(() => records.close());
  const sum = (of) => stored.reduce((total, params) => total + of(params), 0);
  const [gold, gems] = [sum(({ gold }) => gold), sum(({ bag }) => bag.gem ?? 0)];
  if (gold !== BOTS * GOLD) failures.push(`There were ${BOTS * GOLD} gold, and there are ${gold}.`);
  if (gems !== BOTS * GEMS) failures.push(`There were ${BOTS * GEMS} gems, and there are ${gems}.`);
  if (stored.every(({ gold }) => gold === GOLD)) failures.push("No trade has moved any gold.");
  if (stored.some(({ noted, undone }, index) => undone > 0 || noted < bots[index].answered))
    failures.push("A command that was answered has been undone.");
}
