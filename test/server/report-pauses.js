// Imported into a server, so that it prints each pause for reads.
const { wait } = Atomics;
Atomics.wait = (array, index, value, ms) => {
  if (ms <= 10) console.log("paused");
  return wait(array, index, value, ms);
};
