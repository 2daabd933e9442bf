/* What the other folders may use, beside the public names of index.ts. */
export { worldActions } from "./behaviour/actions.js";
export { AUDIENCES, INERT_ACTOR } from "./behaviour/actor.js";
export { NONE } from "./entities/body.js";
export { angleOf, wholeAngle } from "./spatial/angles.js";
export type { Change } from "./context.js";
export { RULES_VERSION, rulesVersionOf } from "./past/rules.js";
export type { Ray, ShotEffect } from "./effects/effects.js";
export type { Entity } from "./entities/entity.js";
export type { Pool } from "./entities/pool.js";
export { npcName } from "./entities/npc-name.js";
export { MAX_KINDS } from "./spatial/grid.js";
export { hashFormat1, hashWorld } from "./save/hash.js";
export { type Box, type Place, type Spawn, Tile, type TileMap } from "./terrain/map.js";
export { MAX_NPCS } from "./entities/npcs.js";
export { copyForPlayer } from "./entities/placement.js";
export { CHECKPOINT_VERSION, Player } from "./entities/player.js";
export {
  compileRules,
  defineWorldMachine,
  type GameData,
  type GameMap,
  hasSameCode,
  type Kind,
  kindsOf,
  outlineGame,
  type Role,
  VIEW_MARGIN,
} from "./rules.js";
export { SENSES } from "./behaviour/senses.js";
export { isClearLine, rayToWall } from "./terrain/rays.js";
export { nextMove } from "./combat/shots.js";
export { firstContact } from "./combat/sweeps.js";
export { boxAround, boxAt, overlap } from "./spatial/geometry.js";
export { Terrain } from "./terrain/terrain.js";
export { Space } from "./movement/space.js";
export {
  declaredType,
  type GameOutline,
  type MatchOutline,
  type OutlinedKind,
  joinOutlines,
  outlineKinds,
  outlineMatch,
} from "./others/outline.js";
export { isTrait, type Attribute, type Onlooker, type OthersView, type Trait } from "./others/attributes.js";
export { withoutRows } from "./others/tables.js";
export { WorldVocabulary } from "./others/vocabulary.js";
export { areEnemies, BUILT_IN_TEAMS, teamNames } from "./match/teams.js";
export { predictionContext } from "./prediction.js";
export { WORLD_TRIGGERS } from "./behaviour/triggers.js";
export type { WorldJob } from "./behaviour/tasks.js";
export { carryOver } from "./save/carry-over.js";
export { DamagedSave, pack, seal } from "./save/format.js";
export { readSave } from "./save/read.js";
export { constantsOf, describeWorld, type SavedWorld } from "./save/save.js";
export { blankOptions, finish, Simulation, type SimulationOptions } from "./simulation.js";
export type { WorldView } from "./state.js";
export { MOMENTS_PER_TICK, rewindTicks } from "./combat/rewind.js";
export { displacement } from "./movement/displacement.js";
export type { Departure, Ticket } from "./travel/journeys.js";
export { mapOf, rulesForRoom } from "./travel/maps.js";
export type { WorldShapes } from "./behaviour/actions.js";
export { MAP_FUNCTIONS, POINTS } from "./others/map-functions.js";
export type { MapView } from "./terrain/atlas.js";
