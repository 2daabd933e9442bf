import { quote } from "../../fsm/internal.js";
import { Asset, refuse, type Reference } from "./asset.js";
import { LayerReader } from "./layer.js";
import type { Controller, Parameter } from "./model.js";
import { keyOf, Motions } from "./motions.js";
import type { ImportWarnings } from "./notes.js";
import { Project } from "./project.js";
import { controllerShape, overrideShape } from "./shapes.js";

const [FLOAT, INT, BOOL] = ["1", "3", "4"];

/** An Animator controller, or the one that an override controller names, with the override's clips and name. */
export function readController(file: string, notes: ImportWarnings): Controller {
  const project = new Project(file);
  const { asset, name, overrides } = followOverride(new Asset(file), project);
  const written = asset.read(controllerIn(asset), controllerShape);
  const parameters = new Map<string, Parameter>();
  for (const { m_Name: name, m_Type, m_DefaultFloat, m_DefaultInt, m_DefaultBool } of written.m_AnimatorParameters) {
    if (m_Type === FLOAT) parameters.set(name, { name, type: "number", initial: m_DefaultFloat });
    else if (m_Type === INT) parameters.set(name, { name, type: "number", initial: m_DefaultInt });
    else parameters.set(name, { name, type: m_Type === BOOL ? "boolean" : "trigger", initial: m_DefaultBool });
  }

  const motions = new Motions(project, overrides);
  const context = { asset, project, notes, parameters, motions, playback: new Set<string>(), seen: new Set<string>() };
  const layers = written.m_AnimatorLayers.map(({ m_Name, m_StateMachine, m_SyncedLayerIndex }) => {
    const isSynced = m_SyncedLayerIndex >= 0;
    if (isSynced) notes.add("synced", quote(m_Name));
    return new LayerReader(context).read(m_Name, isSynced ? undefined : m_StateMachine);
  });
  if (layers.every(({ states }) => states.length === 0))
    refuse({ file: asset.file }, "The controller has no states.", "Add some in Unity's Animator window.");
  if (layers.length > 1) notes.add("weight");
  const played = [...motions.blendParameters, ...context.playback].flatMap((name) => parameters.get(name) ?? []);
  return { name: name ?? written.m_Name, parameters: [...parameters.values()], layers, playback: new Set(played) };
}

function followOverride(asset: Asset, project: Project) {
  const overrides = new Map<string, Reference>();
  const id = asset.idOfFirst("AnimatorOverrideController");
  if (id === undefined) return { asset, name: undefined, overrides };
  const { m_Name: name, m_Controller, m_Clips } = asset.read(id, overrideShape);
  const base = m_Controller.guid && project.find(m_Controller.guid);
  if (!base) {
    const remedy = "Import it inside its Unity project, with the .meta files, or import that controller itself.";
    refuse({ file: asset.file }, "This is an override controller, and the controller under it was not found.", remedy);
  }
  for (const { m_OriginalClip: original, m_OverrideClip: clip } of m_Clips) {
    // The controller names a clip inside itself with no guid.
    const key = keyOf(original.guid === m_Controller.guid ? { fileID: original.fileID } : original);
    if (clip.fileID !== "0") overrides.set(key, clip);
  }
  return { asset: new Asset(base), name, overrides };
}

function controllerIn(asset: Asset): string {
  const { file } = asset;
  if (asset.idOfFirst("StateMachine") !== undefined)
    refuse({ file }, "This controller was saved by Unity 4.", "Open it in Unity 5 or later, change it and save it.");
  const id = asset.idOfFirst("AnimatorController");
  if (id !== undefined) return id;
  const [first] = asset.objects.values();
  const what = first ? `holds a Unity ${first.type}, and no Animator controller` : "is not a Unity Animator controller";
  refuse({ file }, `The file ${what}.`, "Name a .controller or .overrideController file.");
}
