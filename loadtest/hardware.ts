import { availableParallelism, cpus } from "node:os";

export function describeHardware(): string {
  return `${cpus()[0]?.model.trim() ?? "Unknown CPU"}, ${availableParallelism()} cores, Node ${process.version}`;
}
