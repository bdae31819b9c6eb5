// Starts the 9router app in the folder given, for 9router.sh. 9router is set up
// through its API, so it starts on a port of its own, and PORT opens only once it is ready.
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const http = require("node:http");
const net = require("node:net");
const path = require("node:path");

const host = "127.0.0.1";
const { PORT, TOOLCERT_UPSTREAM, UPSTREAM_KEY } = process.env;

async function freePort() {
  const probe = net.createServer().listen(0, host);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

// Resolves to 9router's own HTTP server once that listens.
function startApp(app, port, password) {
  Object.assign(process.env, { HOSTNAME: host, PORT: port, INITIAL_PASSWORD: password });
  // Skips the start-up of its tunnels, and of the exit hook that edits the hosts file.
  global.__appBootstrapped = true;
  require(path.join(app, "custom-server.js")); // wraps http.createServer to mark local clients
  return new Promise((resolve) => {
    const create = http.createServer;
    http.createServer = (...args) => {
      http.createServer = create;
      const server = create(...args);
      return server.once("listening", () => resolve(server));
    };
    require(path.join(app, "server.js"));
  });
}

async function setUp(port, password) {
  let cookie = "";
  async function call(method, route, body) {
    const reply = await fetch(`http://${host}:${port}/api/${route}`, {
      method,
      headers: { "content-type": "application/json", cookie },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} /api/${route}: HTTP ${reply.status}: ${await reply.text()}`);
    cookie ||= reply.headers.get("set-cookie")?.split(";")[0] ?? "";
    return reply.json();
  }
  await call("POST", "auth/login", { password });
  const routes = { chat: { apiType: "chat" }, resp: { apiType: "responses" }, anth: { type: "anthropic-compatible" } };
  for (const [prefix, kind] of Object.entries(routes)) {
    const { node } = await call("POST", "provider-nodes", { name: prefix, prefix, ...kind, baseUrl: TOOLCERT_UPSTREAM });
    await call("POST", "providers", { provider: node.id, name: prefix, apiKey: UPSTREAM_KEY });
  }
  // It makes client keys itself, so toolcert could not know one. This admits local clients only.
  await call("PATCH", "settings", { requireApiKey: false });
}

async function main() {
  const port = await freePort();
  const password = randomUUID();
  const server = await startApp(process.argv[2], port, password);
  await setUp(port, password);
  // Hands over each socket, so that nothing stands between the client and 9router.
  const door = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => server.emit("connection", socket));
  await once(door.listen(Number(PORT), host), "listening");
  console.log(`9router is set up and listens on ${host}:${PORT}`);
}

main().catch((error) => {
  console.error("9router.cjs:", error);
  process.exit(1);
});
