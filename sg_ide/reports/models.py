"""The answers to `ask`, `summarize` and `warm`."""

from typing import TYPE_CHECKING, Literal, TypedDict, cast

from sg_ide.models.endpoints import Endpoint
from sg_ide.reports import Report
from sg_ide.reports.symbols import SymbolData, symbol_data, symbol_line

if TYPE_CHECKING:
    from sg_ide.models.asking import CitedAnswer
    from sg_ide.models.summarizing import SummaryPlan


ModelTier = Literal["slm", "mlm", "llm"]


class ModelData(TypedDict):
    tier: ModelTier
    provider: str | None
    model: str | None


class SentSourceData(SymbolData):
    label: str
    cited: bool


class AskData(ModelData):
    answer: str
    probes: list[str]
    sources: list[SentSourceData]
    unverified: list[str]
    notices: list[str]


class SummarizeData(ModelData):
    cached: int
    planned: int
    written: int
    estimated_input_tokens: int
    estimated_output_tokens: int


class WarmData(TypedDict):
    provider: str
    model: str
    symbols: int
    cached: int
    embedded: int


def ask_report(answer: "CitedAnswer", endpoint: Endpoint) -> Report[AskData]:
    """Its text is what follows the streamed answer."""
    cited = dict.fromkeys(citation.source for citation in answer.citations if citation.source)
    data: AskData = {
        **_model_data(endpoint),
        "answer": answer.text,
        "probes": answer.probes,
        "sources": [{**symbol_data(s.symbol), "label": s.label, "cited": s in cited} for s in answer.sources],
        "unverified": [citation.text for citation in answer.citations if not citation.source],
        "notices": answer.notices,
    }
    return Report(data, "".join(f"\n[{source.label}] {symbol_line(source.symbol)}" for source in cited))


def summarize_report(plan: "SummaryPlan", endpoint: Endpoint, written: int | None) -> Report[SummarizeData]:
    """The estimate, until there is a number `written`."""
    data: SummarizeData = {
        **_model_data(endpoint),
        "cached": plan.cached,
        "planned": len(plan.prompts),
        "written": written or 0,
        "estimated_input_tokens": plan.input_tokens,
        "estimated_output_tokens": plan.output_tokens,
    }
    estimate = (
        f"Symbols to summarize: {len(plan.prompts):,} ({plan.cached:,} cached). Estimated tokens: "
        f"{plan.input_tokens:,} in, {plan.output_tokens:,} out. Model: {endpoint.label}."
    )
    return Report(data, estimate if written is None else f"Summaries written: {written:,}.")


def warm_report(endpoint: Endpoint, symbols: int, cached: int, embedded: int) -> Report[WarmData]:
    provider, model = endpoint.provider, endpoint.model
    return Report(
        WarmData(provider=provider, model=model, symbols=symbols, cached=cached, embedded=embedded),
        f"{cached + embedded:,} of {symbols:,} source symbols are embedded ({embedded:,} new) "
        f"with {endpoint.label}.",
    )


def _model_data(endpoint: Endpoint) -> ModelData:
    tier = cast(ModelTier, endpoint.use)
    return {"tier": tier, "provider": endpoint.provider or None, "model": endpoint.model or None}
