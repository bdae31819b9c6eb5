// Package wire is one model of the requests and replies of every upstream API, and
// the interface behind which each API has a package of its own. It also reads JSON
// bodies and server-sent events.
//
// Goals: one reading of a request for the mock, the translators and the judge;
// every value keeps its raw JSON and its place, so that it can be forwarded
// unchanged or pointed at.
//
// Non-goals: policy, and the keys of any API. Nothing here says that a name is too
// long. Package apis lists the APIs.
package wire
