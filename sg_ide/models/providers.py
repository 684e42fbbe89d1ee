"""The kinds of server that a user can name. None is used until it is named."""

from typing import NamedTuple

TIERS = ("slm", "mlm", "llm")
EMBEDDINGS = "embeddings"
LOCAL = "local"


class Provider(NamedTuple):
    protocol: str
    url: str = ""
    url_variable: str = ""
    """The variable by which the provider's own tools are pointed at a gateway."""
    key_variable: str = ""
    tier_models: tuple[str, str, str] = ("", "", "")
    embedding_model: str = ""


PROVIDERS = {
    "anthropic": Provider(
        "anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_KEY",
        ("claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"),
    ),
    "openai": Provider(
        "openai",
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        "OPENAI_API_KEY",
        ("gpt-5.4-mini", "gpt-5.4-mini", "gpt-5.5"),
        "text-embedding-3-small",
    ),
    "google": Provider(
        "openai",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        key_variable="GEMINI_API_KEY",
        tier_models=("gemini-flash-lite-latest", "gemini-flash-latest", "gemini-pro-latest"),
        embedding_model="gemini-embedding-001",
    ),
    "ollama": Provider("openai", "http://localhost:11434/v1"),
    "compatible": Provider("openai"),
    LOCAL: Provider("onnx", embedding_model="Xenova/all-MiniLM-L6-v2"),
}

CHAT_PROVIDERS = tuple(name for name in PROVIDERS if name != LOCAL)
EMBEDDING_PROVIDERS = tuple(name for name in PROVIDERS if name != "anthropic")
