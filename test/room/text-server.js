// A hand-written room whose state has half an emoji in each place that takes text. Its classes are older than Tickstate's import.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";

const CUT = "a\ud83dbc";
const Line = schema({ text: t.string() }, "Line");
const State = schema({ title: t.string(), list: t.array("string"), lines: t.map(Line), last: t.uint8() }, "State");

class Chat extends Room {
  onCreate() {
    this.state = new State({ title: CUT, last: 7 });
    this.state.list.push(CUT);
  }
  onJoin() {
    this.state.lines.set(CUT, new Line({ text: CUT }));
  }
}

const { host } = await import("tickstate/server");
console.log(`http://127.0.0.1:${(await host({ arena: Chat }, { port: 0 })).port}/`);
