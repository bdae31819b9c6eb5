# Providers that copy Chat Completions without its custom tools and allowed_tools. The SDKs of Groq,
# Mistral and xAI have neither, DeepSeek and Kimi are reported to refuse them, and no source gives them to Gemini.
extends: base/sdk
rules:
  - check: tool-type
    api: chat
    allow: [function]
    source: pypi.org/project/mistralai 3.14.0, pypi.org/project/groq 1.7.0, pypi.org/project/xai-sdk 1.21.0
    date: undated

  - check: choice-unsupported
    api: chat
    deny: [allowed]
    source: pypi.org/project/mistralai 3.14.0, pypi.org/project/groq 1.7.0, pypi.org/project/xai-sdk 1.21.0
    date: undated
