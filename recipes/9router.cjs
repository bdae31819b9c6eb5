// Starts the 9router app in the folder given, for 9router.sh.
const path = require("node:path");
const { serve, serverOf } = require("./gateway.cjs");

const app = process.argv[2];

function start() {
  // Skips the start-up of its tunnels, and of the exit hook that edits the hosts file.
  global.__appBootstrapped = true;
  require(path.join(app, "custom-server.js")); // wraps http.createServer to mark local clients
  return serverOf(async () => require(path.join(app, "server.js")));
}

async function setUp({ call, addProvider }) {
  await addProvider("chat", { apiType: "chat" });
  await addProvider("resp", { apiType: "responses" });
  await addProvider("anth", { type: "anthropic-compatible" });
  // It makes client keys itself, so toolcert could not know one. This admits local clients only.
  await call("PATCH", "settings", { requireApiKey: false });
}

serve("9router", start, setUp);
