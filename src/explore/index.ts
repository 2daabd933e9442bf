export { type Exploration, explore, type ExploreOptions, type Progress } from "./explore.js";
export { type Finding, writeFindings } from "./findings.js";
