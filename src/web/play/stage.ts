import type { Scene, Sprite } from "../../client/index.js";
import { type Box, Terrain } from "../../world/internal.js";
import { drawFloor } from "./floor.js";
import { Pen } from "./pen.js";
import { drawScenery } from "./scenery.js";
import type { Showing } from "./showing.js";
import { Sprites } from "./sprites.js";

const SHOWN_HEIGHT = 640;
/** Leaves room for the meter and the controls under a player on the lowest floor. */
const BELOW_MAP = 48;
const CAMERA_LAG_MS = 140;
const OFF_SCREEN = 220;
const CLICK_MARGIN = 14;
const SHOT_TRAIL = 22;

/** The middle of the canvas in the world, and CSS pixels for each of the world's. */
export interface FreeCamera {
  x: number;
  y: number;
  scale: number;
}

/** The canvas: a camera, and everything it sees. */
export class Stage {
  selected: string | undefined;
  private game!: Showing;
  private scale = 1;
  private readonly pen: Pen;
  private sprites!: Sprites;
  private terrain!: Terrain;
  private camera: { x: number; y: number; at: number } | undefined;
  private view: Box = { left: 0, top: 0, right: 1, bottom: 1 };
  private drawn: Sprite[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    game: Showing,
  ) {
    this.pen = new Pen(canvas.getContext("2d", { alpha: false })!);
    this.use(game);
  }

  /** Call again when the map may have changed. */
  use(game: Showing): void {
    this.game = game;
    this.sprites = new Sprites(this.pen, game);
    this.terrain = new Terrain(game.info.map, game.info.copies);
  }

  /** With no camera, it follows the own player. */
  draw({ entities, shots }: Scene, now: number, camera?: FreeCamera): void {
    const { pen, sprites, game } = this;
    const me = entities.find(({ id }) => id === game.me?.id);
    this.frame(camera ?? this.follow(me!, now));
    (game.info.world === "top" ? drawFloor : drawScenery)(pen, this.terrain, this.view);

    sprites.track(entities, now);
    // The own player last, and so in front.
    this.drawn = [...entities.filter((sprite) => sprite !== me && this.isNearView(sprite)), ...(me ? [me] : [])];
    for (const sprite of this.drawn) sprites.drawFigure(sprite, this.kindOf(sprite), now);
    for (const { x, y, vx, vy } of shots) {
      pen.apart((context) => {
        context.translate(x, y);
        context.rotate(Math.atan2(vy, vx));
        pen.line("#ffd16660", 3, -SHOT_TRAIL, 0, 0, 0);
        pen.oval("#fff3c4", 0, 0, 4.5, 3);
      });
    }
    for (const sprite of this.drawn) sprites.drawLabel(sprite, this.kindOf(sprite), sprite.id === this.selected);
  }

  /** The middle of an entity on the canvas, in CSS pixels. */
  positionOf(id: string): { x: number; y: number } | undefined {
    const sprite = this.drawn.find((candidate) => candidate.id === id);
    const { left, top } = this.view;
    return (
      sprite && { x: (sprite.x - left) * this.scale, y: (sprite.y - this.kindOf(sprite).height / 2 - top) * this.scale }
    );
  }

  /** Lets the pointer select entities, and tells `listener` of each. */
  onSelect(listener: (id: string) => void): void {
    const { canvas } = this;
    canvas.onmousemove = ({ offsetX, offsetY }) => {
      canvas.style.cursor = this.entityAt(offsetX, offsetY) ? "pointer" : "";
    };
    canvas.onclick = ({ offsetX, offsetY }) => {
      const id = this.entityAt(offsetX, offsetY);
      if (id) listener(id);
    };
  }

  private isNearView({ x, y }: Sprite): boolean {
    const { left, top, right, bottom } = this.view;
    return x > left - OFF_SCREEN && x < right + OFF_SCREEN && y > top - OFF_SCREEN && y < bottom + OFF_SCREEN;
  }

  private entityAt(x: number, y: number): string | undefined {
    const hits = this.drawn.map((sprite) => {
      const { width, height } = this.kindOf(sprite);
      const middle = this.positionOf(sprite.id)!;
      const distance = Math.hypot(middle.x - x, middle.y - y);
      return { id: sprite.id, distance, hit: distance < (Math.max(width, height) / 2 + CLICK_MARGIN) * this.scale };
    });
    return hits.filter(({ hit }) => hit).sort((a, b) => a.distance - b.distance)[0]?.id;
  }

  /** Never shows more than the server sends, so nothing is seen to pop in. */
  private get playerScale(): number {
    const { clientWidth, clientHeight } = this.canvas;
    const { view } = this.game.info;
    return Math.max(clientHeight / Math.min(SHOWN_HEIGHT, view.height * 0.85), clientWidth / (view.width * 0.85));
  }

  private kindOf({ kind }: Sprite) {
    return this.game.info.kinds.find(({ name }) => name === kind)!;
  }

  private frame({ x, y, scale }: FreeCamera): void {
    const { canvas } = this;
    const pixels = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    const [width, height] = [canvas.clientWidth / scale, canvas.clientHeight / scale];
    const [left, top] = [x - width / 2, y - height / 2];
    this.scale = scale;
    this.view = { left, top, right: left + width, bottom: top + height };
    const zoom = scale * devicePixelRatio;
    this.pen.context.setTransform(zoom, 0, 0, zoom, -left * zoom, -top * zoom);
  }

  private follow(me: Sprite, now: number): FreeCamera {
    const { canvas, playerScale: scale } = this;
    const [width, height] = [canvas.clientWidth / scale, canvas.clientHeight / scale];
    const old =
      this.camera && Math.abs(this.camera.x - me.x) < width && Math.abs(this.camera.y - me.y) < height
        ? this.camera
        : { ...me, at: now };
    const share = 1 - Math.exp((old.at - now) / CAMERA_LAG_MS);
    const { x, y } = (this.camera = { x: old.x + (me.x - old.x) * share, y: old.y + (me.y - old.y) * share, at: now });
    const { left, top } = this.cornerOfView(x, y, width, height);
    return { x: left + width / 2, y: top + height / 2, scale };
  }

  private cornerOfView(x: number, y: number, width: number, height: number): { left: number; top: number } {
    // Centred even at the map's edge, so that the player is never under a card and can aim all round.
    if (this.game.info.world === "top") return { left: x - width / 2, top: y - height / 2 };
    const { terrain } = this;
    const spare = terrain.width - width;
    return {
      left: spare < 0 ? spare / 2 : Math.max(0, Math.min(spare, x - width / 2)),
      top: Math.min(terrain.height + BELOW_MAP - height, y - height * 0.6),
    };
  }
}
