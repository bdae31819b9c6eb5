// What 9router.cjs and omniroute.mjs share. Each of those gateways is set up through
// its API, so it starts on a port of its own, and PORT opens only once it is ready.
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const http = require("node:http");
const net = require("node:net");

const host = "127.0.0.1";
// Read before a gateway is given its own PORT.
const { PORT, TOOLCERT_UPSTREAM, UPSTREAM_KEY } = process.env;

async function freePort() {
  const probe = net.createServer().listen(0, host);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

// Runs load, and resolves to the first HTTP server that it makes, once that listens.
function serverOf(load) {
  return new Promise((resolve, reject) => {
    const create = http.createServer;
    http.createServer = (...args) => {
      const server = create(...args);
      return server.once("listening", () => resolve(server));
    };
    load().catch(reject);
  });
}

// Logs in to the gateway's API.
async function logIn(origin, password) {
  let cookie = "";
  async function call(method, route, body) {
    const reply = await fetch(`${origin}/api/${route}`, {
      method,
      headers: { "content-type": "application/json", cookie },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} /api/${route}: HTTP ${reply.status}: ${await reply.text()}`);
    cookie ||= reply.headers.get("set-cookie")?.split(";")[0] ?? "";
    return reply.json();
  }
  // Sends the models that begin with the prefix to the mock.
  async function addProvider(prefix, kind) {
    const { node } = await call("POST", "provider-nodes", { name: prefix, prefix, ...kind, baseUrl: TOOLCERT_UPSTREAM });
    await call("POST", "providers", { provider: node.id, name: prefix, apiKey: UPSTREAM_KEY });
  }
  await call("POST", "auth/login", { password });
  return { call, addProvider };
}

// start gets the gateway's own origin and resolves to its server. setUp gets what logIn returns.
async function serve(name, start, setUp) {
  try {
    const port = await freePort();
    const origin = `http://${host}:${port}`;
    const password = randomUUID();
    Object.assign(process.env, { HOSTNAME: host, PORT: port, INITIAL_PASSWORD: password });
    const server = await start(origin);
    await setUp(await logIn(origin, password));
    // Hands over each socket, so that nothing stands between the client and the gateway.
    const listener = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => server.emit("connection", socket));
    await once(listener.listen(Number(PORT), host), "listening");
    console.log(`${name} is set up and listens on ${host}:${PORT}`);
  } catch (error) {
    console.error(`${name} did not start:`, error);
    process.exit(1);
  }
}

module.exports = { serve, serverOf };
