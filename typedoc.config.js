import { readFileSync } from "node:fs";
import { Converter } from "typedoc";

const { name, exports } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
/** Each export that has types, such as `./fsm`, with its source file less the extension. */
const entries = Object.entries(exports).flatMap(([subpath, { types }]) =>
  types ? { subpath, source: types.replace(/^\.\/dist\/|\.d\.ts$/g, "") } : [],
);

/** Names each page after its export. Typedoc would name it after the source file. */
function nameModules(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.children) {
      const { subpath } = entries.find(({ source }) => [module.name, `${module.name}/index`].includes(source));
      module.name = subpath.slice("./".length);
    }
  });
}

/** `npm run docs` writes docs/api, and fails if a public export or member has no comment. */
export default {
  name: `API of ${name}`,
  entryPoints: entries.map(({ source }) => `${source}.ts`),
  plugin: ["typedoc-plugin-markdown", nameModules],
  out: "docs/api",
  readme: "none",
  router: "module",
  excludeInternal: true,
  excludeExternals: true,
  excludeProtected: true,
  disableSources: true,
  // The build checks the types.
  skipErrorChecking: true,
  validation: { notDocumented: true, notExported: false },
  treatWarningsAsErrors: true,
  sort: ["source-order"],
  sortEntryPoints: false,
  hidePageHeader: true,
  hideBreadcrumbs: true,
  pageTitleTemplates: { module: `${name}/{name}` },
  useCodeBlocks: true,
  parametersFormat: "table",
  interfacePropertiesFormat: "table",
  classPropertiesFormat: "table",
  typeAliasPropertiesFormat: "table",
  typeDeclarationFormat: "table",
  propertyMembersFormat: "table",
  tableColumnSettings: { hideInherited: true, hideOverrides: true, hideSources: true },
};
