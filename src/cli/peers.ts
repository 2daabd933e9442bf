import { readFileSync } from "node:fs";
import { shipped } from "./paths.js";

function missingPeers(): [name: string, range: string][] {
  const peers: Record<string, string> = JSON.parse(readFileSync(shipped("package.json"), "utf8")).peerDependencies;
  return Object.entries(peers).filter(([name]) => {
    try {
      return !import.meta.resolve(name);
    } catch {
      return true;
    }
  });
}

function advice(missing: [string, string][]): string {
  const packages = missing.map(([name, range]) => `"${name}@${range}"`).join(" ");
  return `Tickstate's peer dependencies are not all installed. Run: npm install ${packages}`;
}

/** For a command whose child processes import the peers, and would each print a stack. */
export function requirePeers(): void {
  const missing = missingPeers();
  if (missing.length > 0) throw new Error(advice(missing));
}

/** What to install, if the error is a failed import of a peer. `npm install --legacy-peer-deps` leaves them out. */
export function peerAdvice(error: NodeJS.ErrnoException): string | undefined {
  if (error.code !== "ERR_MODULE_NOT_FOUND") return undefined;
  const missing = missingPeers();
  return missing.some(([name]) => error.message.includes(`'${name}'`)) ? advice(missing) : undefined;
}
