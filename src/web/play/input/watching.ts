import type { Game, Scene } from "../../../client/index.js";
import { byId, html, setText } from "../../dom.js";
import type { Stage } from "../render/stage.js";

const PAN_PER_SECOND = 600;
const MAX_FRAME_MS = 200;

/** A spectator's controls: a button that follows the next player, and a camera that is dragged or moved by the game's keys. */
export class Watching {
  private readonly point = { x: 0, y: 0 };
  private readonly held = new Set<string>();
  private updatedAt = performance.now();

  constructor(
    private readonly game: Game,
    private readonly stage: Stage | undefined,
  ) {
    byId("hp").hidden = true;
    setText(byId("own-name"), "Watching");
    if (!stage) return;
    const { map } = game;
    const [first] = game.entities.values();
    this.point.x = first?.x ?? (map.columns * map.tileWidth) / 2;
    this.point.y = first?.y ?? (map.rows * map.tileHeight) / 2;
    stage.focus = this.point;
    this.followNext();
    byId("commands").append(html("button", { className: "primary", onclick: () => this.followNext() }, "Next player"));
    setText(byId("controls"), "Drag to look around, or click a player in the list to follow it.");
    this.listen(stage);
  }

  follow(id: string): void {
    if (this.game.players.has(id)) this.game.follow(id);
  }

  /** Call for each frame, before it is drawn. */
  update({ entities }: Scene, now: number): void {
    const { game, point } = this;
    const distance = (Math.min(MAX_FRAME_MS, now - this.updatedAt) / 1000) * PAN_PER_SECOND;
    this.updatedAt = now;
    if (!this.stage) return;
    const isHeld = (direction: string) => Number(game.info.keys[direction]?.some((key) => this.held.has(key)) ?? false);
    this.pan(distance * (isHeld("right") - isHeld("left")), distance * (isHeld("down") - isHeld("up")));
    if (game.following !== undefined && !game.players.has(game.following)) this.followNext();
    const sprite = entities.find(({ id }) => id === game.following);
    if (sprite) [point.x, point.y] = [sprite.x, sprite.y];
    const name = game.players.get(game.following ?? "")?.name;
    setText(byId("own-name"), name ? `Watching ${name}` : "Watching");
    setText(byId("hp-text"), name && !sprite ? "out of sight" : "");
  }

  private listen({ screen }: Stage): void {
    const { canvas } = screen;
    let last: PointerEvent | undefined;
    canvas.onpointerdown = (event) => canvas.setPointerCapture((last = event).pointerId);
    canvas.onpointermove = (event) => {
      if (event.pointerId !== last?.pointerId) return;
      this.pan((last.clientX - event.clientX) / screen.scale, (last.clientY - event.clientY) / screen.scale);
      last = event;
    };
    canvas.onpointerup = canvas.onpointercancel = () => (last = undefined);
    addEventListener("keydown", ({ code }) => this.held.add(code));
    addEventListener("keyup", ({ code }) => this.held.delete(code));
    addEventListener("blur", () => this.held.clear());
  }

  private followNext(): void {
    const ids = [...this.game.players.keys()];
    if (ids.length > 0) this.game.follow(ids[(ids.indexOf(this.game.following ?? "") + 1) % ids.length]);
  }

  private pan(byX: number, byY: number): void {
    if (byX === 0 && byY === 0) return;
    const { game, point } = this;
    const { columns, rows, tileWidth, tileHeight, copies } = game.map;
    point.x = Math.max(0, Math.min(columns * tileWidth * copies, point.x + byX));
    point.y = Math.max(0, Math.min(rows * tileHeight, point.y + byY));
    game.lookAt(point.x, point.y);
  }
}
