summary: Like strict, but drops namespace tools without an error
extends: strict
styles: [chat, responses-flat]
ignores-namespaces: true
