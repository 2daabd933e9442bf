import { Asset, type Reference } from "./asset.js";
import type { Motion } from "./model.js";
import { type Project, readIfThere } from "./project.js";
import { blendTreeShape } from "./shapes.js";

/** Unity gives a state with nothing to play, or with one pose, a length of one second. */
const EMPTY: Motion = { seconds: 1, loops: false, hasEvents: false };
const MISSING: Motion = { ...EMPTY, guessReason: "missingClip" };
/** A model's own rate is in its FBX file, and not in its `.meta`. */
const MODEL_FRAME_RATE = 30;
const [SIMPLE_1D, DIRECT] = [0, 4];
const MAX_NESTED_TREES = 32;

export function keyOf({ guid, fileID }: Reference): string {
  return `${guid} ${fileID}`;
}

/** Works out how long clips and blend trees last. */
export class Motions {
  /** The names of the parameters that the blend trees read. */
  readonly blendParameters = new Set<string>();
  private readonly known = new Map<string, Motion>();
  private readonly assets = new Map<string, Asset>();

  constructor(
    private readonly project: Project,
    /** An override controller's clips, by the keys of those that they replace. */
    private readonly overrides: Map<string, Reference>,
  ) {}

  of(written: Reference, asset: Asset, depth = 0): Motion {
    const motion = this.overrides.get(keyOf(written)) ?? written;
    if (motion.fileID === "0") return EMPTY;
    const key = `${motion.guid ?? asset.file} ${motion.fileID}`;
    if (!this.known.has(key) && depth <= MAX_NESTED_TREES) this.known.set(key, this.read(motion, asset, depth));
    return this.known.get(key) ?? MISSING;
  }

  private read({ guid, fileID }: Reference, asset: Asset, depth: number): Motion {
    if (guid === undefined) return this.inAsset(fileID, asset, depth);
    const file = this.project.find(guid);
    if (file === undefined) return MISSING;
    // A clip can be very large, so only its settings are looked for.
    if (/\.anim$/i.test(file)) return clipIn(readIfThere(file));
    const meta = readIfThere(`${file}.meta`);
    if (!meta.includes("NativeFormatImporter")) return modelClipIn(meta, fileID);
    try {
      if (!this.assets.has(file)) this.assets.set(file, new Asset(file));
      return this.inAsset(fileID, this.assets.get(file)!, depth);
    } catch {
      return MISSING;
    }
  }

  private inAsset(id: string, asset: Asset, depth: number): Motion {
    const object = asset.objects.get(id);
    if (object?.type !== "BlendTree") return clipIn(object?.text ?? "");
    const { m_Childs, m_BlendParameter, m_BlendParameterY, m_BlendType } = asset.read(id, blendTreeShape);
    const axes = m_BlendType === SIMPLE_1D ? [m_BlendParameter] : [m_BlendParameter, m_BlendParameterY];
    const names = m_BlendType === DIRECT ? m_Childs.map((child) => child.m_DirectBlendParameter) : axes;
    for (const name of names) this.blendParameters.add(name);
    const children = m_Childs.map(({ m_Motion, m_TimeScale }) => {
      const child = this.of(m_Motion, asset, depth + 1);
      return { ...child, seconds: child.seconds / (Math.abs(m_TimeScale) || 1) };
    });
    return children.length === 0 ? EMPTY : blendOf(children);
  }
}

function blendOf(children: Motion[]): Motion {
  const seconds = children.reduce((sum, child) => sum + child.seconds, 0) / children.length;
  const isEven = children.every((child) => Math.abs(child.seconds - seconds) < 0.001);
  return {
    seconds,
    loops: children.some(({ loops }) => loops),
    hasEvents: children.some(({ hasEvents }) => hasEvents),
    guessReason: children.find(({ guessReason }) => guessReason)?.guessReason ?? (isEven ? undefined : "blendLength"),
  };
}

/** NaN if it is not there. */
function numberAt(text: string, key: string): number {
  return Number(new RegExp(`^[ -]+${key}: (\\S+)`, "m").exec(text)?.[1]);
}

function clipIn(text: string): Motion {
  const settings = text.slice(text.indexOf("m_AnimationClipSettings:"));
  const seconds = numberAt(settings, "m_StopTime") - numberAt(settings, "m_StartTime");
  if (!(seconds >= 0 && seconds < Infinity)) return MISSING;
  const loops = numberAt(settings, "m_LoopTime") === 1;
  const hasEvents = text.includes(" functionName:");
  return seconds > 0 ? { seconds, loops, hasEvents } : { ...EMPTY, loops, hasEvents, guessReason: "stillClip" };
}

/** A model's `.meta` lists the clips that were cut from it. A clip has its id, or else a table gives the id's name. */
function modelClipIn(meta: string, id: string): Motion {
  const list = /^ {4}clipAnimations:\r?\n((?: {4}[ -].*\r?\n)+)/m.exec(meta)?.[1] ?? "";
  const clips = list.split(/^(?= {4}- )/m);
  // The table may also hold a clip's earlier names.
  const rows = [...meta.matchAll(/^ +(?:74: (-?\d+)\s+second|(\d+)): (.*)/gm)];
  const name = rows.findLast(([, newId, oldId]) => (newId ?? oldId) === id)?.[3];
  const hasLine = (clip: string, line: string) => clip.split(/\r?\n/).includes(`      ${line}`);
  const clip = clips.find((clip) => hasLine(clip, `internalID: ${id}`) || hasLine(clip, `name: ${name}`));
  const found = clip ?? (clips.length === 1 ? clips[0] : "");
  const frames = numberAt(found, "lastFrame") - numberAt(found, "firstFrame");
  if (!(frames > 0 && frames < Infinity)) return { ...EMPTY, guessReason: "uncutModel" };
  const loops = numberAt(found, "loopTime") === 1;
  return {
    seconds: frames / MODEL_FRAME_RATE,
    loops,
    hasEvents: found.includes(" functionName:"),
    guessReason: "modelClip",
  };
}
