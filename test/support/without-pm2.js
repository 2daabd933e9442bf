import { register } from "node:module";

const hook = `export const resolve = (name, context, next) => name === "@pm2/io" ? Promise.reject(new Error("hidden")) : next(name, context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
