// Draws all the art of rooms/realm: node scripts/realm-art/draw.js
import { BEASTS, framesOf, PEOPLE } from "./figures.js";
import { sheet } from "./picture.js";
import { THINGS } from "./things.js";
import { TILES } from "./tiles.js";

const file = (name) => new URL(`../../rooms/realm/art/${name}.png`, import.meta.url);

for (const [name, draw] of Object.entries(BEASTS)) sheet(framesOf(draw)).save(file(`beasts/${name}`));
for (const [name, draw] of Object.entries(PEOPLE)) sheet(framesOf(draw)).save(file(name));
for (const [name, frames] of Object.entries(THINGS)) sheet(frames).save(file(name));
sheet(TILES, 8, 2).save(file("tiles"));
