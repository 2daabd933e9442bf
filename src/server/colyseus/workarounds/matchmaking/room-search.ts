import { matchMaker } from "@colyseus/core";

/**
 * Colyseus offers a newcomer the first open room, whatever its process, and has no hook to pass one over.
 * This wraps the driver's search. Only a search for a newcomer's room has the condition `locked: false`.
 */
export function skipRoomsOf(isSkipped: (processId: string) => boolean): void {
  const { driver } = matchMaker;
  const findOne = driver.findOne.bind(driver);
  driver.findOne = (async (conditions, sort) => {
    const first = await findOne(conditions, sort);
    if (!first || conditions.locked !== false || !isSkipped(first.processId)) return first;
    return (await driver.query(conditions, sort)).find(({ processId }) => !isSkipped(processId));
  }) as typeof driver.findOne;
}
