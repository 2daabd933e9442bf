// One long machine, whose states each lead to the next and to another at random.
import { drawsFrom } from "../support.js";

function ringOf(states: number): [next: number, other: number][] {
  const draw = drawsFrom(states);
  return Array.from({ length: states }, (_, index) => [(index + 1) % states, (index + 2 + draw(states - 2)) % states]);
}

export function ringMachine(states: number): string {
  const lines = ringOf(states).map(
    ([next, other], index) =>
      `  step${index}: { transitions: [{ to: step${next}, when: speed > ${index} }, { to: step${other}, when: speed < ${-index} }] }`,
  );
  return ["id: ring", "params: { speed: 0 }", "states:", ...lines].join("\n");
}

/** The same, as Unity saves an Animator. */
export function ringController(states: number): string {
  const idOf = (state: number) => 10 + 3 * state;
  const transition = (id: number, to: number, mode: number, threshold: number) => `--- !u!1101 &${id}
AnimatorStateTransition:
  m_Conditions:
  - { m_ConditionMode: ${mode}, m_ConditionEvent: Speed, m_EventTreshold: ${threshold} }
  m_DstStateMachine: {fileID: 0}
  m_DstState: {fileID: ${idOf(to)}}
  m_HasExitTime: 0`;
  const objects = ringOf(states).map(
    ([next, other], index) => `--- !u!1102 &${idOf(index)}
AnimatorState:
  m_Name: Step${index}
  m_Speed: 1
  m_Motion: {fileID: 0}
  m_Transitions: [{fileID: ${idOf(index) + 1}}, {fileID: ${idOf(index) + 2}}]
${transition(idOf(index) + 1, next, 3, index)}
${transition(idOf(index) + 2, other, 4, -index)}`,
  );
  return `%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!91 &1
AnimatorController:
  m_Name: Ring
  m_AnimatorParameters:
  - { m_Name: Speed, m_Type: 1, m_DefaultFloat: 0, m_DefaultInt: 0 }
  m_AnimatorLayers:
  - { m_Name: Base, m_StateMachine: {fileID: 2} }
--- !u!1107 &2
AnimatorStateMachine:
  m_Name: Base
  m_ChildStates:
${objects.map((_, index) => `  - m_State: {fileID: ${idOf(index)}}`).join("\n")}
  m_DefaultState: {fileID: ${idOf(0)}}
${objects.join("\n")}
`;
}
