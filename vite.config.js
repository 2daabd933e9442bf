/** Builds the game's page, or with `--mode inspector` the page at `/inspector`. */
export default ({ mode }) => {
  const [root, outDir] =
    mode === "inspector" ? ["src/web/inspect", "../../../dist/inspector"] : ["src/web", "../../dist/page"];
  return {
    root,
    base: "./",
    logLevel: "warn",
    build: {
      outDir,
      emptyOutDir: true,
      assetsDir: "",
      chunkSizeWarningLimit: 1000,
      license: { fileName: "licenses.md" },
    },
  };
};
