import { basename } from "node:path";
import type { z } from "zod";
import { LIMITS, quote } from "../../fsm/internal.js";
import { type Asset, type Reference, refuse, SAVE_AGAIN } from "./asset.js";
import type { Condition, Gate, Group, Layer, Parameter, State, Transition } from "./model.js";
import type { Motions } from "./motions.js";
import type { ImportWarnings } from "./notes.js";
import type { Project } from "./project.js";
import { machineShape, stateShape, transitionShape } from "./shapes.js";

/** By `m_ConditionMode`: the test, and the types of parameter that it is for. */
const MODES = new Map<string, [Condition["test"], Parameter["type"][]]>([
  ["1", ["if", ["boolean", "trigger"]]],
  ["2", ["ifNot", ["boolean"]]],
  ["3", [">", ["number"]]],
  ["4", ["<", ["number"]]],
  ["6", ["==", ["number"]]],
  ["7", ["!=", ["number"]]],
]);

interface Context {
  asset: Asset;
  project: Project;
  notes: ImportWarnings;
  parameters: Map<string, Parameter>;
  motions: Motions;
  /** The names of the parameters that states are played by. */
  playback: Set<string>;
  /** The ids of the states and state machines that have been read. */
  seen: Set<string>;
}

/** Reads one layer: first its states, and then the transitions between them. */
export class LayerReader {
  private readonly states = new Map<string, State>();
  private readonly groups = new Map<string, Group>();
  private readonly anyState: Transition[] = [];
  private readonly links: (() => void)[] = [];

  constructor(private readonly context: Context) {}

  read(name: string, machine: Reference | undefined): Layer {
    const isThere = machine !== undefined && machine.fileID !== "0";
    const root = isThere ? this.readGroup(machine, undefined, name) : newGroup(name, name);
    for (const link of this.links) link();
    return { root, states: [...this.states.values()], anyState: this.anyState };
  }

  private readGroup(reference: Reference, parent: Group | undefined, layerName?: string): Group {
    const written = this.readPart(reference, "AnimatorStateMachine", machineShape);
    const name = layerName ?? written.m_Name;
    const group = newGroup(name, parent ? `${parent.path}.${name}` : name);
    this.groups.set(reference.fileID, group);
    this.noteScripts(written.m_StateMachineBehaviours);
    this.links.push(() => {
      this.anyState.push(...this.readList(written.m_AnyStateTransitions, "Any State", group));
      const { branches } = group.entry;
      // With no default state, it could not be entered where none of these holds.
      if (branches.length > 0)
        branches.unshift(...this.readList(written.m_EntryTransitions, `${group.path}.Entry`, group, true));
      for (const { first, second } of written.m_StateMachineTransitions) {
        const child = this.groups.get(first.fileID);
        child?.exit.branches.unshift(...this.readList(second, child.path, group, true));
      }
    });
    const isNamed = ({ fileID }: Reference) => fileID !== "0";
    for (const { m_State } of written.m_ChildStates)
      if (isNamed(m_State)) group.states.push(this.readState(m_State, group));
    for (const { m_StateMachine: child } of written.m_ChildStateMachines)
      if (isNamed(child)) group.groups.push(this.readGroup(child, group));

    const inner = group.groups.find(({ entry }) => entry.branches.length > 0);
    const start = this.states.get(written.m_DefaultState.fileID) ?? group.states[0] ?? inner?.entry;
    if (start) group.entry.branches.push({ to: start, conditions: [] });
    group.exit.branches.push({ to: (parent ?? group).entry, conditions: [] });
    return group;
  }

  private readState(reference: Reference, group: Group): State {
    const { asset, notes, motions, parameters, playback } = this.context;
    const written = this.readPart(reference, "AnimatorState", stateShape);
    const { m_Name: name, m_Speed: speed } = written;
    const path = `${group.path}.${name}`;
    const multiplier = written.m_SpeedParameterActive ? parameters.get(written.m_SpeedParameter) : undefined;
    const motion = motions.of(written.m_Motion, asset);
    const state: State = {
      name,
      path,
      motion,
      speed,
      multiplier: multiplier?.type === "number" ? multiplier : undefined,
      transitions: [],
    };
    for (const use of ["Speed", "Mirror", "CycleOffset", "Time"] as const)
      if (written[`m_${use}ParameterActive`]) playback.add(written[`m_${use}Parameter`]);
    if (written.m_CycleOffset !== 0) notes.add("offset");
    if (motion.hasEvents) notes.add("event", quote(name));
    this.noteScripts(written.m_StateMachineBehaviours);
    this.states.set(reference.fileID, state);
    this.links.push(() => (state.transitions = this.readList(written.m_Transitions, path, group)));
    return state;
  }

  private readPart<T>(reference: Reference, type: string, shape: z.ZodType<T>): T {
    const { asset, seen } = this.context;
    const { file } = asset;
    if (asset.typeOf(reference) !== type) {
      const where = reference.guid ? "is in another file" : "is missing, so the file may be cut short";
      refuse({ file }, `The ${type} ${quote(reference.fileID)} ${where}.`, SAVE_AGAIN);
    }
    if (seen.has(reference.fileID)) refuse({ file }, `The ${type} ${reference.fileID} is in two places.`, SAVE_AGAIN);
    if (seen.size > LIMITS.states)
      refuse({ file }, `The controller has more than ${LIMITS.states} states.`, "Split it.");
    seen.add(reference.fileID);
    return asset.read(reference.fileID, shape);
  }

  /** A transition to Exit leads to the Exit node of `group`. Only a gate's transitions may be unconditional. */
  private readList(list: Reference[], source: string, group: Group, isOfGate = false): Transition[] {
    const { asset, notes } = this.context;
    const leaveOut = (why: string) => {
      notes.add("invalid", `one from ${quote(source)} ${why}`);
      return [];
    };
    const ids = new Map(list.map((reference) => [reference.fileID, asset.typeOf(reference)]));
    const all = [...ids].flatMap(([id, type]) =>
      type?.endsWith("Transition") ? asset.read(id, transitionShape) : leaveOut("that is missing from the file"),
    );
    const hasSolo = all.some(({ m_Solo }) => m_Solo);
    return all.flatMap((written) => {
      if (written.m_Mute || (hasSolo && !written.m_Solo)) return [];
      const to = written.m_IsExit ? group.exit : this.destinationOf(written);
      if (!to) return leaveOut("that leads to no state");
      const conditions: Condition[] = [];
      for (const { m_ConditionMode, m_ConditionEvent, m_EventTreshold: threshold } of written.m_Conditions) {
        const parameter = this.context.parameters.get(m_ConditionEvent);
        if (!parameter) return leaveOut(`that tests the missing parameter ${quote(m_ConditionEvent)}`);
        const [test, types] = MODES.get(m_ConditionMode) ?? [];
        if (!test || !types!.includes(parameter.type))
          return leaveOut(`whose test does not fit the type of ${quote(m_ConditionEvent)}`);
        conditions.push({ parameter, test, threshold });
      }
      // A state starts just after time 0, so Unity first reaches an exit time of 0 at the end of the clip.
      const time = written.m_ExitTime > 0 ? written.m_ExitTime : 1;
      const exitTime = written.m_HasExitTime && !isOfGate ? time : undefined;
      if (!isOfGate && exitTime === undefined && conditions.length === 0)
        return leaveOut("that has no condition and no exit time");
      if (written.m_TransitionDuration > 0) notes.add("blend");
      if (written.m_TransitionOffset !== 0) notes.add("offset");
      return { to, conditions, exitTime, mayReturnToSelf: written.m_CanTransitionToSelf };
    });
  }

  private destinationOf({ m_DstState, m_DstStateMachine }: z.infer<typeof transitionShape>): State | Gate | undefined {
    const entry = this.groups.get(m_DstStateMachine.fileID)?.entry;
    return this.states.get(m_DstState.fileID) ?? (entry?.branches.length ? entry : undefined);
  }

  private noteScripts(behaviours: Reference[]): void {
    const { asset, project, notes } = this.context;
    for (const behaviour of behaviours) {
      if (asset.typeOf(behaviour) !== "MonoBehaviour") continue;
      // Only the script is read, since its own fields may be written in ways that are not YAML.
      const guid = /m_Script: .*guid: (\w+)/.exec(asset.objects.get(behaviour.fileID)!.text)?.[1];
      const script = guid && project.find(guid);
      notes.add("script", script ? quote(basename(script)) : `one with the guid ${guid ?? 0}`);
    }
  }
}

function newGroup(name: string, path: string): Group {
  const group = { name, path, states: [], groups: [] } as unknown as Group;
  group.entry = { side: "Entry", group, branches: [] };
  group.exit = { side: "Exit", group, branches: [] };
  return group;
}
