import type { SourceLocation, Sources } from "../source/sources.js";
import type { ExportedFile } from "./file.js";
import * as format from "./format.js";
import type { Project } from "./project.js";

const MAX_GROUP_DEPTH = 32;

/** A layer or a group, with the offsets of its groups added to its own. */
export interface PlacedLayer {
  layer: format.Layer;
  group: PlacedLayer | undefined;
  path: PropertyKey[];
  location: (inner?: PropertyKey[]) => SourceLocation;
  x: number;
  y: number;
}

/** Every layer and group, each group before what is in it. */
export function readLayers(
  layers: unknown[],
  file: ExportedFile,
  project: Project,
  sources: Sources,
  group?: PlacedLayer,
): PlacedLayer[] {
  if (group && group.path.length > 2 * MAX_GROUP_DEPTH) {
    return sources.error(group.location(), `Groups nest deeper than ${MAX_GROUP_DEPTH}.`, "Flatten them.") ?? [];
  }
  return layers.flatMap((written, index) => {
    const path = [...(group?.path ?? []), "layers", index];
    const layer = file.parse(format.layer, written, path);
    if (!layer) return [];
    layer.properties = project.withDefaults("layer", layer.class, layer.properties);
    const [x, y] = [(group?.x ?? 0) + layer.offsetx, (group?.y ?? 0) + layer.offsety];
    const placed = {
      layer,
      group,
      path,
      location: (inner: PropertyKey[] = []) => file.locationOf([...path, ...inner]),
      x,
      y,
    };
    return layer.type === "group" ? [placed, ...readLayers(layer.layers, file, project, sources, placed)] : [placed];
  });
}
