"""Has OpenAI's SDK read each recorded reply with strict validation. Prints those that it refuses."""

import json
import sys

import httpx2
import openai

reply = None
client = openai.OpenAI(
    api_key="unused",
    base_url="http://127.0.0.1/v1",
    max_retries=0,
    http_client=httpx2.Client(transport=httpx2.MockTransport(lambda request: reply)),
    _strict_response_validation=True,
)

for line in sys.stdin:
    sample = json.loads(line)
    streamed = not sample["reply"].startswith("{")
    content_type = "text/event-stream" if streamed else "application/json"
    reply = httpx2.Response(200, headers={"content-type": content_type}, text=sample["reply"])
    try:
        if sample["path"].endswith("/chat/completions"):
            answer = client.chat.completions.create(model="m", messages=[], stream=streamed)
        else:
            answer = client.responses.create(model="m", input="", stream=streamed)
        if streamed:
            list(answer)
    except openai.OpenAIError as error:
        print(f"{sample['name']}: {str(error.__cause__ or error)[:600]!r}")
