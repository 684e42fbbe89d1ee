"""The answers to `run`, `ask`, `summarize` and `warm`."""

from typing import TYPE_CHECKING, NotRequired, TypedDict, cast

from sg_ide.context.classify import PromptKind
from sg_ide.context.profiles import PackProfileName
from sg_ide.context.tier import TierName
from sg_ide.models.endpoints import Endpoint, missing_steps
from sg_ide.reports import Report
from sg_ide.reports.code import SymbolData, symbol_data, symbol_line

if TYPE_CHECKING:
    from sg_ide.context.pack import Pack
    from sg_ide.models.asking import CitedAnswer
    from sg_ide.models.running import Run
    from sg_ide.models.summarizing import SummaryPlan


class ModelData(TypedDict):
    tier: TierName
    provider: str | None
    model: str | None


class RunData(ModelData):
    kind: PromptKind
    profile: PackProfileName
    confidence: float
    estimated_tokens: int
    reason: str
    executed: bool
    missing: NotRequired[list[str]]
    answer: NotRequired[str]
    saved: NotRequired[str]
    notices: NotRequired[list[str]]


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


def run_plan_report(pack: "Pack", endpoint: Endpoint, is_named: bool) -> Report[RunData]:
    """What is about to be sent, and where."""
    reason = f"named with --tier in place of {pack.tier.name}" if is_named else pack.tier.reason
    data = RunData(
        kind=pack.kind,
        profile=pack.profile,
        confidence=round(pack.results.confidence, 2),
        estimated_tokens=pack.tokens,
        reason=reason,
        tier=cast(TierName, endpoint.use),
        provider=endpoint.provider or None,
        model=endpoint.model or None,
        executed=False,
    )
    size = f"about {pack.tokens:,} tokens (estimated), {pack.profile} profile"
    return Report(data, f"Pack:   {size}\nTier:   {endpoint.use}\nReason: {reason}\nModel:  {endpoint.label}")


def dry_run_report(plan: Report[RunData], endpoint: Endpoint) -> Report[RunData]:
    steps = missing_steps(endpoint)
    ending = " ".join(["Nothing was sent.", *steps, "--execute sends the pack."])
    return Report({**plan.data, "missing": steps}, f"{plan.text}\n{ending}")


def run_report(plan: Report[RunData], run: "Run") -> Report[RunData]:
    """It has no text, since the answer was streamed."""
    answer, notices = run.reply.text, list(run.reply.notices)
    return Report(
        {**plan.data, "executed": True, "answer": answer, "saved": run.saved, "notices": notices}, ""
    )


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
    tier = cast(TierName, endpoint.use)
    return {"tier": tier, "provider": endpoint.provider or None, "model": endpoint.model or None}
