/* What the other folders may use, beside the public names of index.ts. */
export { difference, exclude, forEachIndex, isEmpty } from "./bit-set.js";
export { ParamWriter } from "./params.js";
export { Ids, SHORT_IDS_END, Traffic } from "./wire/ids.js";
export { bitsOf } from "./wire/layout.js";
export { type Audience, Patch, type Recipient } from "./wire/patch.js";
export { Entry, ViewedMap } from "./wire/viewed-map.js";
export { directFields, type FieldWriter } from "./wire/field-writer.js";
