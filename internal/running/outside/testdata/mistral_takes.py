"""Shows each recorded request to mistral-common's validator. Prints those that it refuses."""

import json
import sys

from mistral_common.exceptions import MistralCommonException
from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.protocol.instruct.validator import ValidationMode, get_validator
from mistral_common.tokens.tokenizers.base import TokenizerVersion

for line in sys.stdin:
    sample = json.loads(line)
    body = json.loads(sample["request"])
    # Version 11 has the strictest rules for calls, and version 15 is the first that takes an effort.
    version = TokenizerVersion("v15" if "reasoning_effort" in body else "v11")
    try:
        request = ChatCompletionRequest.from_openai(**body)
        get_validator(version, ValidationMode.serving).validate_request(request)
    except (MistralCommonException, ValueError, TypeError, AssertionError) as error:
        print(f"{sample['name']}: {str(error)[:300]!r}")
