summary: A local server, vLLM or llama.cpp, with the chat template of Qwen 3.5
extends: base/compatible
styles: [chat]
envelope:
  body: '{"error":{"message":{message},"type":"BadRequestError","param":null,"code":{status}}}'
rules:
  # llama.cpp and newer versions of vLLM take developer for system.
  - check: message-order
    api: chat
    not-after:
      system: &any [system, developer, user, assistant, tool]
      developer: *any
    message: System message must be at the beginning.
    source: https://github.com/vllm-project/vllm/issues/41114
    date: 2026-04
