// Starts the OmniRoute app in the folder given, for omniroute.sh. OmniRoute is set up
// through its API, so it starts on a port of its own, and PORT opens only once it is ready.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { pathToFileURL } from "node:url";

const host = "127.0.0.1";
const { PORT, TOOLCERT_UPSTREAM, UPSTREAM_KEY } = process.env;

async function freePort() {
  const probe = net.createServer().listen(0, host);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

// Resolves to OmniRoute's own HTTP server once that listens.
function startApp(app, port, password) {
  Object.assign(process.env, {
    HOSTNAME: host,
    PORT: port,
    BASE_URL: `http://${host}:${port}`, // where it calls itself; by default port 20128, whatever PORT is
    INITIAL_PASSWORD: password,
    OMNIROUTE_API_KEY: readFileSync("client-key", "utf8"),
  });
  return new Promise((resolve, reject) => {
    const create = http.createServer;
    http.createServer = (...args) => {
      const server = create(...args);
      return server.once("listening", () => resolve(server));
    };
    // The entry that its launcher runs: server.js plus the Responses WebSocket.
    import(pathToFileURL(path.join(app, "server-ws.mjs"))).catch(reject);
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
  // Otherwise one scenario's upstream error or cached answer reaches the scenarios that follow.
  await call("PATCH", "resilience", {
    requestQueue: { autoEnableApiKeyProviders: false },
    connectionCooldown: { apikey: { baseCooldownMs: 0, useUpstreamRetryHints: false, maxBackoffSteps: 0 } },
    providerBreaker: { apikey: { failureThreshold: 1000, resetTimeoutMs: 1000 } },
    waitForCooldown: { enabled: false, maxRetries: 0 },
  });
  await call("PUT", "settings/cache-config", { semanticCacheEnabled: false });
  for (const [prefix, apiType] of [["chat", "chat"], ["resp", "responses"]]) {
    const provider = { type: "openai-compatible", name: prefix, prefix, apiType, baseUrl: TOOLCERT_UPSTREAM };
    const { node } = await call("POST", "provider-nodes", provider);
    await call("POST", "providers", { provider: node.id, name: prefix, apiKey: UPSTREAM_KEY });
  }
}

try {
  const port = await freePort();
  const password = randomUUID();
  const server = await startApp(process.argv[2], port, password);
  await setUp(port, password);
  // Hands over each socket, so that nothing stands between the client and OmniRoute.
  const door = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => server.emit("connection", socket));
  await once(door.listen(Number(PORT), host), "listening");
  console.log(`OmniRoute is set up and listens on ${host}:${PORT}`);
} catch (error) {
  console.error("omniroute.mjs:", error);
  process.exit(1);
}
