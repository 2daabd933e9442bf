import * as recast from "recast-navigation";
import * as generators from "recast-navigation/generators";
import { HOUND, hordeScene, PLAYERS, playerMove, playerStart, TILE } from "./scenes.js";

type Vector = { x: number; y: number; z: number };

/** What is used of the package. Its own types cannot be found under Node's resolution of modules. */
interface Recast {
  init(): Promise<void>;
  generateSoloNavMesh(positions: number[], indices: number[], settings: object): { navMesh?: object };
  NavMeshQuery: new (mesh: object) => { findNearestPoly(point: Vector): { nearestRef: number; nearestPoint: Vector } };
  Crowd: new (
    mesh: object,
    settings: object,
  ) => {
    addAgent(point: Vector, settings: object): { agentIndex: number; position(): Vector };
    update(seconds: number): void;
    raw: { requestMoveTarget(agent: number, polygon: number, point: number[]): void };
  };
}

const { init, generateSoloNavMesh, NavMeshQuery, Crowd } = { ...recast, ...generators } as unknown as Recast;

/** Detour's DT_CROWD_SEPARATION, and none of its dearer steering. */
const SEPARATION = 4;
/** An agent is told where its player is once in so many ticks, since each such call is a search. */
const TICKS_PER_REQUEST = 15;

/** The horde on Detour's crowd, in tiles. Returns its tick. */
export async function detourHorde(count: number): Promise<() => void> {
  await init();
  const { columns, rows, isWall, npcs } = hordeScene(count);
  const positions: number[] = [];
  const indices: number[] = [];
  for (let at = 0; at < columns * rows; at++) {
    const [x, z] = [at % columns, Math.floor(at / columns)];
    if (isWall(x, z)) continue;
    indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => positions.length / 3 + corner));
    positions.push(x, 0, z, x, 0, z + 1, x + 1, 0, z + 1, x + 1, 0, z);
  }
  const { navMesh } = generateSoloNavMesh(positions, indices, { cs: 0.25, ch: 0.2, walkableRadius: 1 });
  if (!navMesh) throw new Error("Recast made no mesh.");
  const radius = HOUND.spacing / 2 / TILE;
  const crowd = new Crowd(navMesh, { maxAgents: count, maxAgentRadius: radius });
  const query = new NavMeshQuery(navMesh);
  const settings = {
    radius,
    height: 1,
    maxSpeed: HOUND.speed / TILE,
    maxAcceleration: 40,
    collisionQueryRange: 3 * radius,
  };
  const agents = npcs.map(({ x, y }) =>
    crowd.addAgent(
      { x: x / TILE, y: 0, z: (y - HOUND.size / 2) / TILE },
      { ...settings, separationWeight: 2, updateFlags: SEPARATION },
    ),
  );
  const players = Array.from({ length: PLAYERS }, (_, index) => {
    const { x, y } = playerStart(index);
    return { x: x / TILE, y: 0, z: (y - 8) / TILE };
  });

  let tick = 0;
  return () => {
    const goals = players.map((player, index) => {
      const { moveX, moveY } = playerMove(index, tick);
      player.x += (moveX * 128) / 30 / TILE;
      player.z += (moveY * 128) / 30 / TILE;
      return query.findNearestPoly(player);
    });
    for (let i = tick++ % TICKS_PER_REQUEST; i < count; i += TICKS_PER_REQUEST) {
      const { x, z } = agents[i].position();
      const distances = players.map((player) => (player.x - x) * (player.x - x) + (player.z - z) * (player.z - z));
      const { nearestRef, nearestPoint } = goals[distances.indexOf(Math.min(...distances))];
      crowd.raw.requestMoveTarget(agents[i].agentIndex, nearestRef, [nearestPoint.x, nearestPoint.y, nearestPoint.z]);
    }
    crowd.update(1 / 30);
  };
}
