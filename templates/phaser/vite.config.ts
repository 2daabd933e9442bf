import { defineConfig } from "vite";

export default defineConfig({
  // Lets the client read TICKSTATE_PORT. A shorter prefix would put the server's secrets in the page.
  envPrefix: ["VITE_", "TICKSTATE_PORT"],
  // The game's server writes its rooms there all the time.
  server: { watch: { ignored: ["**/.tickstate/**"] } },
  // Maps and sheets stay files of their own. Phaser alone is past the default size for a warning.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 2500 },
});
