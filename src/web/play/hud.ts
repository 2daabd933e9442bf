import type { Game, Scene } from "../../client/index.js";
import { byId, html, rebuild, setText } from "../dom.js";
import { showMeter } from "./meter.js";

const PING_MS = 1000;
const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Mouse0: "Left click",
  Mouse1: "Middle click",
  Mouse2: "Right click",
  Mouse3: "Mouse back",
  Mouse4: "Mouse forward",
};

/** With no text, the line is hidden. */
export function showStatus(text = "", offerReload = false): void {
  const reload = html("button", { onclick: () => location.reload() }, "Try again");
  byId("status").replaceChildren(text, ...(offerReload ? [" ", reload] : []));
  byId("status").hidden = text === "";
}

function keyName(code: string): string {
  return (
    KEY_NAMES[code] ??
    code
      .replace(/^(Key|Digit)/, "")
      .replace(/^(\w+)(Left|Right)$/, "$2 $1")
      .replace("Control", "Ctrl")
  );
}

function controls({ keys, buttons, world, aim }: Game["info"]): HTMLElement[] {
  const control = (label: string, codes: string[]) =>
    html("span", {}, ...codes.map((code) => html("kbd", {}, keyName(code))), label);
  const directions = world === "top" ? ["up", "left", "down", "right"] : ["left", "right"];
  const moves = [0, 1, 2].flatMap((i) => directions.map((direction) => keys[direction][i])).filter(Boolean);
  return [
    control("move", moves),
    ...(aim ? [control("aim", ["Mouse"])] : []),
    ...buttons.slice(1).map((button) => control(button, keys[button])),
  ];
}

export class Hud {
  constructor(private readonly game: Game) {
    const ping = () => game.room.ping((ms) => setText(byId("ping"), `${Math.round(ms)} ms`));
    setInterval(ping, PING_MS);
    ping();
  }

  update({ entities }: Scene): void {
    const { game } = this;
    rebuild(byId("controls"), [game.info.keys, game.info.aim], () => controls(game.info));
    const me = entities.find(({ id }) => id === game.me.id)!;
    byId<HTMLMeterElement>("hp").value = me.maxHp > 0 ? me.hp / me.maxHp : 1;
    byId("hp").hidden = me.maxHp === 0;
    setText(byId("hp-text"), me.maxHp > 0 ? `${Math.max(0, Math.ceil(me.hp))} hp` : "");
    const states = me.states.map(({ name }) => name);
    rebuild(byId("states"), states, () => states.map((name) => html("span", {}, name)));
    const players = entities.filter(({ id, kind }) => game.players.has(id) || kind === game.info.kinds[0].name).length;
    setText(
      byId("players"),
      `${players} ${players === 1 ? "player" : "players"} in view${game.paused ? " · paused" : ""}`,
    );
    setText(byId("prediction"), game.unpredictable ? `Not predicted. ${game.unpredictable}` : "predicted");
    showMeter(game.predictor?.ready ? game.predictor.population : undefined);
  }
}
