/* What the other folders may use, beside the public names of index.ts. */
export { Bytes } from "./wire/bytes.js";
export { Ids, SHORT_IDS_END } from "./wire/ids.js";
export { Entry, View, ViewedMap } from "./wire/viewed-map.js";
