// The whole soak of characters: npm run soak:travel -- [kills] [deploys]
import { describeHardware } from "../dist/loadtest/hardware.js";
import { soakTravel } from "./characters/travel-soak.js";

const [kills = 100, deploys = 20] = process.argv.slice(2).map(Number);
if (![kills, deploys].every((count) => Number.isInteger(count) && count >= 0 && count <= 1000)) {
  console.error("Give the kills and the deploys as whole numbers from 0 to 1000.");
  process.exit(2);
}

// The SDK warns of each socket that closes during its join.
console.warn = () => {};
console.log(describeHardware());
const onProgress = (left, { counts, failures }) =>
  left % 10 === 0 && console.log(`${left} to go:`, JSON.stringify(counts), ...new Set(failures));
const { failures, counts, logged } = await soakTravel({ kills, deploys, onProgress });
console.log("The processes logged:", logged);
console.log("The bots:", counts);
console.log(failures.length > 0 ? failures.join("\n") : "Nothing was doubled, lost or undone.");
process.exit(failures.length > 0 ? 1 : 0);
