package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// foreignMember lets those members pass that the rule allows.
func (c *checker) foreignMember() {
	for _, misfit := range c.misfits() {
		if misfit.Foreign && !slices.Contains(c.rule.Allow, string(misfit.Member)) {
			c.reportMisfit(misfit, "no such member, which is another API's")
		}
	}
}

func (c *checker) requestShape() {
	for _, misfit := range c.misfits() {
		if !misfit.Foreign && misfit.Check == "" {
			c.reportMisfit(misfit, misfit.Expected)
		}
	}
}

// reportMisfit is silent about a tool, item or call that an earlier check has objected to.
func (c *checker) reportMisfit(misfit wire.Misfit, expected string) {
	at := misfit.At.Below + "."
	for _, v := range c.found {
		owner := v.At.Owner()
		if owner.Part == wire.PartBody || v.At.Below != "" && v.Check != ToolType && v.At.Below != "role" {
			owner = v.At
		}
		if strings.HasPrefix(string(at), string(c.req.Path(owner))+".") {
			return
		}
	}
	c.report(problem{at: misfit.At, member: string(misfit.Member), expected: expected, actual: misfit.Actual, message: misfit.Message})
}

// ownCheck reports what the API has found under the rule's check.
func (c *checker) ownCheck() {
	for _, misfit := range c.misfits() {
		if misfit.Check == string(c.rule.Check) {
			c.report(problem{at: misfit.At, tool: misfit.Tool, member: string(misfit.Member), expected: misfit.Expected, actual: misfit.Actual, message: misfit.Message})
		}
	}
}

// memberRefused is about the top-level members, or about those of the items that the rule is in.
func (c *checker) memberRefused() {
	check := func(key string, value gjson.Result, at wire.Ref, item int) {
		if !c.rule.Permits(key) && value.Type != gjson.Null && value.Raw != "[]" {
			c.report(problem{at: at.Member(key), member: key, value: key, item: item, expected: "no such member", actual: value.Raw})
		}
	}
	if c.rule.In == "" {
		for _, field := range c.req.Fields {
			check(field.Key, field.Value, wire.Ref{Part: wire.PartBody}, 0)
		}
		return
	}
	for i := range c.req.Items {
		if item := &c.req.Items[i]; item.Role == c.rule.In || item.Type == c.rule.In {
			for key, value := range gjson.Parse(item.Raw).ForEach {
				check(key.Str, value, wire.ItemRef(i), i)
			}
		}
	}
}

func (c *checker) valueRefused() {
	at := wire.Ref{Part: wire.PartBody, Below: wire.Path(c.rule.Field)}
	if value := c.req.At(at); value.Type != gjson.Null && !c.rule.Permits(value.String()) {
		c.report(problem{at: at, member: c.rule.Field, value: value.String(), expected: c.rule.permitted("a value"), actual: value.Raw})
	}
}

func (c *checker) valueRequired() {
	at := wire.Ref{Part: wire.PartBody, Below: wire.Path(c.rule.Field)}
	if value := c.req.At(at); !c.rule.Permits(value.String()) {
		c.report(problem{at: at, member: c.rule.Field, value: value.String(), expected: c.rule.permitted("a value"), actual: cmp.Or(value.Raw, "none")})
	}
}

func (c *checker) partRefused() {
	for i := range c.req.Items {
		for _, part := range c.req.API.ReadContent(c.req.Items[i].Content) {
			if part.Type != "" && !c.rule.Permits(part.Type) {
				c.report(problem{at: wire.ItemRef(i).Member("content"), value: part.Type, item: i, expected: c.rule.permitted("a type of part"), actual: part.Type})
			}
		}
	}
}

func (c *checker) optionsWithoutStream() {
	if options := c.req.Field("stream_options"); options.Type != gjson.Null && !c.req.Stream {
		c.report(problem{at: wire.MemberRef("stream_options"), expected: "no stream_options without a stream", actual: options.Raw})
	}
}

// Takes reports whether the provider has a place for that value, at a path in a request.
func (p *Profile) Takes(api wire.API, path, value string) bool {
	key, _, _ := strings.Cut(path, ".")
	return !slices.ContainsFunc(p.Rules, func(rule Rule) bool {
		return rule.covers(MemberRefused, api) && rule.In == "" && !rule.Permits(key) ||
			rule.covers(ForeignMember, api) && !slices.Contains(rule.Allow, key) && isForeign(api, key) ||
			(rule.covers(ValueRefused, api) || rule.covers(ValueRequired, api)) && rule.Field == path && !rule.Permits(value)
	})
}

// isForeign reports whether the API's schema takes a top-level member for another API's.
func isForeign(api wire.API, key string) bool {
	request, err := api.ReadRequest(&wire.Message{Body: rawjson.Object(key, "{}")})
	return err == nil && slices.ContainsFunc(api.CheckRequest(request), func(misfit wire.Misfit) bool { return misfit.Foreign })
}

// TakesInItem reports whether the provider takes items of that type, and in them that member.
func (p *Profile) TakesInItem(api wire.API, itemType, key string) bool {
	return !slices.ContainsFunc(p.Rules, func(rule Rule) bool {
		return rule.covers(ItemType, api) && !rule.Permits(itemType) || rule.covers(MemberRefused, api) && rule.In == itemType && !rule.Permits(key)
	})
}

// TakesAttachment reports whether the provider takes an "image" or a "file". Each API's type of part holds that word.
func (p *Profile) TakesAttachment(api wire.API, kind string) bool {
	rule, _ := p.Rule(PartRefused, api)
	isKind := func(partType string) bool { return strings.Contains(partType, kind) }
	return !slices.ContainsFunc(rule.Deny, isKind) && (rule.Allow == nil || slices.ContainsFunc(rule.Allow, isKind))
}

func (c *checker) messageOrder() {
	items := c.req.Items
	for i := 1; i < len(items); i++ {
		if role, before := items[i].Role, items[i-1].Role; slices.Contains(c.rule.NotAfter[role], before) {
			c.report(problem{at: wire.ItemRef(i).Member("role"), value: role, item: i, expected: "before this " + role + " message, a role that it may follow", actual: before})
		}
	}
	if last := len(items) - 1; last >= 0 && slices.Contains(c.rule.NotLast, items[last].Role) {
		c.report(problem{at: wire.ItemRef(last).Member("role"), value: items[last].Role, item: last, expected: "another role at the end", actual: items[last].Role})
	}
}
