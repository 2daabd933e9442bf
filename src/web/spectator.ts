import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomTransform } from "d3-zoom";
import type { Scene } from "../client/index.js";
import type { GameInfo } from "../client/internal.js";
import type { Outline } from "../fsm/internal.js";
import type { AdminReply, Camera, Inspection } from "../protocol/internal.js";
import { html } from "./dom.js";
import type { AdminConnection } from "./inspect/connection.js";
import { type FreeCamera, Stage } from "./play/render/stage.js";

const ZOOM_RANGE: [number, number] = [0.2, 4];
const ZOOM_STEP = 1.5;
const SEND_CAMERA_MS = 100;
/** How far beyond the canvas entities are requested, so that none pops in as the camera moves. */
const MARGIN = 200;
const KEY_PIXELS = 120;
const KEYS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
/** An entity that moves further than this between two scenes is not interpolated. */
const MAX_BLEND_DISTANCE = 160;
const MAX_BLEND_MS = 250;

function firstLeafOf({ name, children }: Outline): string {
  return children.length > 0 ? firstLeafOf(children[0]) : name;
}

/** Interpolates the entities of `to` from their positions in `from`. */
function blend(from: Scene, to: Scene, share: number): Scene {
  const before = new Map(from.entities.map((sprite) => [sprite.ref, sprite]));
  const entities = to.entities.map((sprite) => {
    const old = before.get(sprite.ref);
    if (!old || Math.hypot(sprite.x - old.x, sprite.y - old.y) > MAX_BLEND_DISTANCE) return sprite;
    const states = sprite.states.map((state, index) => {
      const { name, seconds } = old.states[index] ?? state;
      return name === state.name ? { name, seconds: seconds + (state.seconds - seconds) * share } : state;
    });
    return { ...sprite, states, x: old.x + (sprite.x - old.x) * share, y: old.y + (sprite.y - old.y) * share };
  });
  return { ...to, entities };
}

/** Shows a room to an admin who has no seat, through a camera that is dragged and zoomed or follows an entity. */
export class Spectator {
  stage: Stage | undefined;
  private readonly canvas = html("canvas", { tabIndex: 0, ariaLabel: "The room. Drag it, or use the arrow keys." });
  private readonly followButton = html("button", { id: "follow", hidden: true }, "Follow");
  private readonly target = select(this.canvas);
  private readonly zoom = zoom<HTMLCanvasElement, unknown>().scaleExtent(ZOOM_RANGE).clickDistance(4);
  private scenes = {
    from: { entities: [], shots: [] } as Scene,
    to: { entities: [], shots: [] } as Scene,
    at: 0,
    gapMs: 1,
  };
  private selected: Inspection["entity"];
  private sentCamera = "";
  /** How far down the canvas a followed entity stands. From the side, there is more to see above it than below. */
  private feetShare = 0.5;

  constructor(
    private readonly container: HTMLElement,
    private readonly connection: AdminConnection,
    private readonly onPick: (entity: string) => void,
  ) {
    const { canvas, target, followButton } = this;
    const zoomButton = (label: string, ariaLabel: string, factor: number) =>
      html("button", { ariaLabel, onclick: () => this.zoom.scaleBy(target, factor) }, label);
    const buttons = [followButton, zoomButton("−", "Zoom out", 1 / ZOOM_STEP), zoomButton("+", "Zoom in", ZOOM_STEP)];
    container.append(canvas, html("div", { id: "camera", className: "row" }, ...buttons));
    followButton.onclick = () => (this.isFollowing = !this.isFollowing);
    this.zoom.on("zoom", ({ sourceEvent }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      if (sourceEvent && sourceEvent.type !== "wheel") this.isFollowing = false;
    });
    target.call(this.zoom);
    canvas.onkeydown = ({ key }) => {
      if (!Object.hasOwn(KEYS, key)) return;
      const distance = KEY_PIXELS / this.camera.scale;
      this.isFollowing = false;
      this.zoom.translateBy(target, KEYS[key][0] * distance, KEYS[key][1] * distance);
    };
  }

  /** Undefined in a game with no world. */
  get centre(): { x: number; y: number } | undefined {
    const { x, y } = this.camera;
    return this.stage && { x: Math.round(x), y: Math.round(y) };
  }

  useGame({ game, outlines }: AdminReply): void {
    const info = game!.info as GameInfo;
    if (info.world === "none") return;
    const firstStates = new Map(outlines!.map(({ kind, outline }) => [kind, firstLeafOf(outline)]));
    const page = game!.path === undefined ? undefined : `../${game!.path}`;
    const showing = { info, page, firstStateOf: (kind: string) => firstStates.get(kind) };
    // A new stream has no camera yet.
    this.sentCamera = "";
    this.stage?.intents.useSights(game!.sights);
    if (this.stage) return this.stage.use(showing);

    this.container.hidden = false;
    this.feetShare = info.world === "top" ? 0.5 : 0.75;
    this.stage = new Stage(this.canvas, showing);
    this.stage.intents.useSights(game!.sights);
    this.stage.onSelect(this.onPick);
    const start = game!.start ?? info.spawns.find(({ kind }) => kind !== "") ?? { x: 0, y: 0 };
    this.lookAt(start);
    setInterval(() => this.sendCamera(), SEND_CAMERA_MS);
    requestAnimationFrame(() => this.draw());
  }

  select(entity: string | undefined): void {
    if (this.stage) this.stage.selected = entity;
    this.isFollowing = true;
  }

  show({ scene, entity }: Inspection): void {
    const now = performance.now();
    const { to, at } = this.scenes;
    if (scene) this.scenes = { from: to, to: scene as Scene, at: now, gapMs: Math.min(now - at, MAX_BLEND_MS) };
    this.selected = entity;
    if (this.stage) this.stage.intents.inspected = entity;
    this.followButton.hidden = !entity?.place;
  }

  private get isFollowing(): boolean {
    return this.followButton.ariaPressed === "true";
  }

  private set isFollowing(isOn: boolean) {
    this.followButton.ariaPressed = String(isOn);
  }

  private get camera(): FreeCamera {
    const transform = zoomTransform(this.canvas);
    const [x, y] = transform.invert([this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]);
    return { x, y, scale: transform.k };
  }

  private lookAt({ x, y }: { x: number; y: number }): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.zoom.translateTo(this.target, x, y, [clientWidth / 2, clientHeight * this.feetShare]);
  }

  private sendCamera(): void {
    const { scale } = this.camera;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map(
      (size) => Math.ceil(size / scale) + 2 * MARGIN,
    );
    const camera: Camera = { ...this.centre!, width, height };
    if (JSON.stringify(camera) === this.sentCamera) return;
    this.sentCamera = JSON.stringify(camera);
    this.connection.request({ op: "look", camera }).catch(() => (this.sentCamera = ""));
  }

  private draw(): void {
    requestAnimationFrame(() => this.draw());
    const now = performance.now();
    const { from, to, at, gapMs } = this.scenes;
    const scene = blend(from, to, Math.min(1, (now - at) / gapMs));
    const followed = scene.entities.find(({ id }) => id === this.selected?.id) ?? this.selected?.place;
    if (followed && this.isFollowing) this.lookAt(followed);
    this.stage!.draw(scene, now, this.camera);
  }
}
