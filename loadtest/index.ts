export { type Budgets, findCapacity, missedBudgets } from "./capacity.js";
export { fetchOutline } from "./game-bot.js";
export { describeHardware } from "./hardware.js";
export { measure, type Result } from "./measure.js";
export { remoteServer, startOwnServer, startServer } from "./processes.js";
export { htmlReport } from "./report.js";
export { figure, formatTable, notesOf, rowsOf } from "./table.js";
