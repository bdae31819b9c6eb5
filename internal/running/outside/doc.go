// Package outside has only tests. They show the traffic of a whole run to validators that toolcert's
// authors did not write: OpenAI's Python SDK and mistral-common.
package outside
