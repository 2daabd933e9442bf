/** The arguments of the baseline's process. It runs at the rates of the game that it is compared with. */
export const [NPC_COUNT, TICK_RATE, PATCH_EVERY] = process.argv.slice(2).map(Number);
