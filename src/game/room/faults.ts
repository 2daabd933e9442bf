const MAX_FAULTS_KEPT = 1000;

/** Notes an entity's fault, and forgets the oldest when there are too many. */
export function noteFault(faults: Map<string, string>, entity: string, message: string): void {
  faults.delete(entity);
  faults.set(entity, message);
  if (faults.size > MAX_FAULTS_KEPT) faults.delete(faults.keys().next().value!);
}
