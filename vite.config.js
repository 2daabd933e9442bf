export default {
  root: "src/web",
  base: "./",
  logLevel: "warn",
  build: { outDir: "../../dist/page", emptyOutDir: true, assetsDir: "", chunkSizeWarningLimit: 1000 },
};
