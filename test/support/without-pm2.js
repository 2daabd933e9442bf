// A hook of module.register() would do, but it passes every import through a second thread, which slows each start.
import Module from "node:module";

const load = Module._load;
Module._load = (request, ...rest) => {
  if (/@pm2[\\/]io/.test(request)) throw new Error("@pm2/io is hidden.");
  return load(request, ...rest);
};
