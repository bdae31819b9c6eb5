// Package accounttest finds what a request holds that the account has no row for.
package accounttest

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/account"
	"github.com/toolcert/toolcert/wire"
)

// Unaccounted lists the members of a client's request, of its items and tools, and the headers, that have no row.
func Unaccounted(request *wire.Request, header http.Header) []string {
	missing := unaccounted(account.Request, "", gjson.Parse(request.Raw))
	for _, item := range request.Items {
		missing = append(missing, unaccounted(item.Type, "", gjson.Parse(item.Raw))...)
	}
	for _, tool := range request.Tools {
		missing = append(missing, unaccounted(string(tool.Kind), "", gjson.Parse(tool.Raw))...)
	}
	for _, ns := range request.Namespaces {
		missing = append(missing, unaccounted(string(wire.KindNamespace), "", gjson.Parse(ns.Raw))...)
	}
	for name := range header {
		if !slices.Contains(members(account.Header), strings.ToLower(name)) {
			missing = append(missing, "header "+name)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

func members(holder string) (all []string) {
	for _, row := range account.Load().Of(holder) {
		all = append(all, row.Members...)
	}
	return all
}

// unaccounted goes into a member that has rows for its own members.
func unaccounted(holder, prefix string, object gjson.Result) (missing []string) {
	known := members(holder)
	for key, value := range object.ForEach {
		path := prefix + key.Str
		switch {
		case slices.Contains(known, path) || value.Type == gjson.Null:
		case slices.ContainsFunc(known, func(member string) bool { return strings.HasPrefix(member, path+".") }):
			missing = append(missing, unaccounted(holder, path+".", value)...)
		default:
			missing = append(missing, holder+" "+path)
		}
	}
	return missing
}
