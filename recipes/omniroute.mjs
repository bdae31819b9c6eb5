// Starts the OmniRoute app in the folder given, for omniroute.sh.
import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { serve, serverOf } from "./gateway.cjs";

const app = process.argv[2];

function start(origin) {
  process.env.BASE_URL = origin; // where it calls itself; by default port 20128, whatever PORT is
  process.env.OMNIROUTE_API_KEY = readFileSync("client-key", "utf8");
  // The entry that its launcher runs: server.js plus the Responses WebSocket.
  return serverOf(() => import(pathToFileURL(path.join(app, "server-ws.mjs"))));
}

async function setUp({ call, addProvider }) {
  // Otherwise one scenario's upstream error or cached answer reaches the scenarios that follow.
  await call("PATCH", "resilience", {
    requestQueue: { autoEnableApiKeyProviders: false },
    connectionCooldown: { apikey: { baseCooldownMs: 0, useUpstreamRetryHints: false, maxBackoffSteps: 0 } },
    providerBreaker: { apikey: { failureThreshold: 1000, resetTimeoutMs: 1000 } },
    waitForCooldown: { enabled: false, maxRetries: 0 },
  });
  await call("PUT", "settings/cache-config", { semanticCacheEnabled: false });
  await addProvider("chat", { type: "openai-compatible", apiType: "chat" });
  await addProvider("resp", { type: "openai-compatible", apiType: "responses" });
}

await serve("OmniRoute", start, setUp);
