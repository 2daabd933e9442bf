import { createHash } from "node:crypto";

/*
 * Writes Unity's files from a short description.
 *
 *   controller  { params: { Speed: 0.5, Lives: { int: 3 }, Armed: false, Hit: "trigger" }, layers: { name: group } }
 *   group       { states, groups, start, entry, any, leave }, where `leave` are its transitions in its parent
 *   state       { name, clip, loops, speed, go, motion, more }, where `clip` is in seconds and `more` is further lines
 *   transition  { to, if: ["Hit", "!Armed", "Speed > 1"], exit, self, mute, solo, blend }, where `to` may be "Exit"
 */

export const HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
const MODES = { "": 1, "!": 2, ">": 3, "<": 4, "==": 6, "!=": 7 };

export const guidOf = (path) => createHash("md5").update(path).digest("hex");
export const motionOf = (path, id = 7400000) => `{fileID: ${id}, guid: ${guidOf(path)}, type: 2}`;
export const metaOf = (path, importer = "NativeFormatImporter:\n  userData: \n") => ({
  [`${path}.meta`]: `fileFormatVersion: 2\nguid: ${guidOf(path)}\n${importer}`,
});

export function clipText(seconds, loops, id = 7400000) {
  return `--- !u!74 &${id}
AnimationClip:
  m_SampleRate: 60
  m_AnimationClipSettings:
    serializedVersion: 2
    m_StartTime: 0.25
    m_StopTime: ${Math.fround(0.25 + seconds).toPrecision(8)}
    m_LoopTime: ${Number(Boolean(loops))}
  m_Events: []
`;
}

export const clipFiles = (path, seconds, loops) => ({ [path]: HEADER + clipText(seconds, loops), ...metaOf(path) });

export function parseCondition(text) {
  const [, not, name, test, threshold] = /^(!?)(.*?)(?: ([<>]|[=!]=) (\S+))?$/s.exec(text);
  return { name, test: test ?? not, threshold: Number(threshold ?? 0) };
}

/** The controller as `Assets/Hero/Hero.controller`, with its clips in another folder. `extra` is further objects. */
export function unityProject({ params = {}, layers, extra = "" }) {
  const files = metaOf("Assets/Hero/Hero.controller");
  const objects = [];
  // Neighbours that a double cannot tell apart.
  let lastId = -9000000000000000000n;
  const add = (kind, type, body, id = ++lastId) => {
    objects.push(`--- !u!${kind} &${id}\n${type}:\n  m_ObjectHideFlags: 1\n${body}\n`);
    return `{fileID: ${id}}`;
  };
  const list = (items) => (items.length === 0 ? " []" : items.map((item) => `\n  - ${item}`).join(""));
  const text = (name) => (/^\w[\w ]*\w$/.test(name) ? name : JSON.stringify(name));

  const writeLayer = ([layerName, root]) => {
    const ids = new Map();
    const idOf = (key) => ids.get(key) ?? ids.set(key, ++lastId).get(key);
    const groupNames = (group) => Object.entries(group.groups ?? {}).flatMap(([key, g]) => [key, ...groupNames(g)]);
    const writeTransition = (isOfGate) => (go) => {
      const isGroup = [layerName, ...groupNames(root)].includes(go.to);
      const conditions = (go.if ?? []).map(parseCondition).map(({ name, test, threshold }) => {
        return `m_ConditionMode: ${MODES[test]}\n    m_ConditionEvent: ${text(name)}\n    m_EventTreshold: ${threshold}`;
      });
      const body = `  m_Name: 
  m_Conditions:${list(conditions)}
  m_DstStateMachine: {fileID: ${isGroup ? idOf(go.to) : 0}}
  m_DstState: {fileID: ${isGroup || go.to === "Exit" ? 0 : idOf(go.to)}}
  m_Solo: ${Number(go.solo ?? 0)}
  m_Mute: ${Number(go.mute ?? 0)}
  m_IsExit: ${Number(go.to === "Exit")}`;
      if (isOfGate) return add(1109, "AnimatorTransition", body);
      const times = `  m_TransitionDuration: ${go.blend ?? 0}
  m_ExitTime: ${go.exit ?? 0.75}
  m_HasExitTime: ${Number(go.exit !== undefined)}
  m_CanTransitionToSelf: ${Number(go.self ?? 1)}`;
      return add(1101, "AnimatorStateTransition", `${body}\n${times}`);
    };
    const writeState = ([key, { name = key, clip, loops, speed = 1, go = [], motion = "{fileID: 0}", more = "" }]) => {
      const path = `Assets/Clips/${layerName}-${key}.anim`;
      if (clip) Object.assign(files, clipFiles(path, clip, loops));
      const body = `  m_Name: ${text(name)}
  m_Speed: ${speed}
  m_Transitions:${list(go.map(writeTransition(false)))}
  m_Motion: ${clip ? motionOf(path) : motion}${more}`;
      return `serializedVersion: 1\n    m_State: ${add(1102, "AnimatorState", body, idOf(key))}`;
    };
    const writeGroup = (key, { name = key, states = {}, groups = {}, start, entry = [], any = [] }) => {
      const leaving = Object.entries(groups).map(([inner, { leave = [] }]) => {
        const second = list(leave.map(writeTransition(true))).replaceAll("\n", "\n  ");
        return `first: {fileID: ${idOf(inner)}}\n    second:${second}`;
      });
      const first = start ?? Object.keys(states)[0];
      const body = `  m_Name: ${text(name)}
  m_ChildStates:${list(Object.entries(states).map(writeState))}
  m_ChildStateMachines:${list(Object.entries(groups).map((inner) => `m_StateMachine: ${writeGroup(...inner)}`))}
  m_AnyStateTransitions:${list(any.map(writeTransition(false)))}
  m_EntryTransitions:${list(entry.map(writeTransition(true)))}
  m_StateMachineTransitions:${leaving.length > 0 ? list(leaving) : " {}"}
  m_DefaultState: {fileID: ${first === undefined ? 0 : idOf(first)}}`;
      return add(1107, "AnimatorStateMachine", body, idOf(key));
    };
    const machine = writeGroup(layerName, root);
    return `m_Name: ${text(layerName)}\n    m_StateMachine: ${machine}\n    m_SyncedLayerIndex: ${root.synced ?? -1}`;
  };

  const parameters = Object.entries(params).map(([name, value]) => {
    const type = typeof value === "string" ? 9 : { number: 1, object: 3, boolean: 4 }[typeof value];
    return `m_Name: ${text(name)}
    m_Type: ${type}
    m_DefaultFloat: ${type === 1 ? value : 0}
    m_DefaultInt: ${value.int ?? 0}
    m_DefaultBool: ${Number(value === true || value === "set trigger")}`;
  });
  const written = Object.entries(layers).map(writeLayer);
  const body = `  m_Name: Hero\n  m_AnimatorParameters:${list(parameters)}\n  m_AnimatorLayers:${list(written)}`;
  add(91, "AnimatorController", body, 9100000);
  return { ...files, "Assets/Hero/Hero.controller": HEADER + objects.join("") + extra };
}

/** The controller of docs/unity.md. */
export const HERO = {
  params: { Speed: 0, Attack: "trigger" },
  layers: {
    "Base Layer": {
      any: [{ to: "Swing", if: ["Attack"], self: false, blend: 0.1 }],
      states: {
        Idle: { clip: 1, loops: true, go: [{ to: "Run", if: ["Speed > 0.1"] }] },
        Run: { clip: 0.5, loops: true, go: [{ to: "Idle", if: ["Speed < 0.1"] }] },
        Swing: { clip: 0.6, go: [{ to: "Idle", exit: 0.75 }] },
      },
    },
  },
};
