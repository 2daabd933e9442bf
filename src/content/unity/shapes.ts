import { z } from "zod";
import { flag, listOf, number, reference } from "./asset.js";

/* The fields of Unity's classes that an import reads. */

const references = listOf(reference);
const text = z.string().default("");

export const controllerShape = z.object({
  m_Name: z.string(),
  m_AnimatorParameters: listOf(
    z.object({
      m_Name: z.string(),
      m_Type: z.enum(["1", "3", "4", "9"]),
      m_DefaultFloat: number,
      m_DefaultInt: number,
      m_DefaultBool: flag,
    }),
  ),
  m_AnimatorLayers: z.array(
    z.object({
      m_Name: z.string(),
      m_StateMachine: reference,
      m_SyncedLayerIndex: number.default(-1),
    }),
  ),
});

export const overrideShape = z.object({
  m_Name: z.string(),
  m_Controller: reference,
  m_Clips: listOf(z.object({ m_OriginalClip: reference, m_OverrideClip: reference })),
});

export const machineShape = z.object({
  m_Name: z.string(),
  m_ChildStates: listOf(z.object({ m_State: reference })),
  m_ChildStateMachines: listOf(z.object({ m_StateMachine: reference })),
  m_AnyStateTransitions: references,
  m_EntryTransitions: references,
  m_StateMachineTransitions: listOf(z.object({ first: reference, second: references })),
  m_StateMachineBehaviours: references,
  m_DefaultState: reference,
});

export const stateShape = z.object({
  m_Name: z.string(),
  m_Speed: number,
  m_CycleOffset: number.default(0),
  m_Transitions: references,
  m_StateMachineBehaviours: references,
  m_Motion: reference,
  m_SpeedParameterActive: flag,
  m_MirrorParameterActive: flag,
  m_CycleOffsetParameterActive: flag,
  m_TimeParameterActive: flag,
  m_SpeedParameter: text,
  m_MirrorParameter: text,
  m_CycleOffsetParameter: text,
  m_TimeParameter: text,
});

/** A transition from an Entry node or a sub-state machine has none of the timing fields. */
export const transitionShape = z.object({
  m_Conditions: listOf(
    z.object({ m_ConditionMode: z.string(), m_ConditionEvent: z.string(), m_EventTreshold: number }),
  ),
  m_DstStateMachine: reference,
  m_DstState: reference,
  m_Solo: flag,
  m_Mute: flag,
  m_IsExit: flag,
  m_TransitionDuration: number.default(0),
  m_TransitionOffset: number.default(0),
  m_ExitTime: number.default(0),
  m_HasExitTime: flag,
  m_CanTransitionToSelf: flag.prefault("1"),
});

export const blendTreeShape = z.object({
  m_Childs: listOf(z.object({ m_Motion: reference, m_TimeScale: number.default(1), m_DirectBlendParameter: text })),
  m_BlendParameter: text,
  m_BlendParameterY: text,
  m_BlendType: number.default(0),
});
