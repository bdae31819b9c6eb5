"""LiteLLM's custom_auth hook for litellm.sh: any key may ask for a response, and nothing else.

Running without a master key would also take any key, but would open the admin API.
"""

from fastapi import HTTPException, Request
from litellm.proxy._types import UserAPIKeyAuth


async def admit(request: Request, api_key: str) -> UserAPIKeyAuth:
    if request.scope["path"] not in ("/v1/responses", "/v1/responses/compact", "/v1/models"):
        raise HTTPException(403, "this recipe serves only /v1/responses, /v1/responses/compact and /v1/models")
    return UserAPIKeyAuth(api_key=api_key)
