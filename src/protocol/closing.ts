/**
 * The close reason of a room that moves to another process. The code alone does not say so: the SDK uses it when
 * offline too.
 */
export const ROOM_IS_MOVING = "The room is moving to another process.";
