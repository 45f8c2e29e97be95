from collections.abc import Mapping
from typing import Any

import msgspec
from rest_framework.renderers import BaseRenderer

# DRF's error messages are a subclass of str.
ENCODER = msgspec.json.Encoder(enc_hook=str.__str__)


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return ENCODER.encode(data)
