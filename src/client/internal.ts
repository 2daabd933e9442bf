/* What the other folders may use, beside the public names of index.ts. */
export type { GameInfo } from "./handshake.js";
