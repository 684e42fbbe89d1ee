"""The answer to `run`."""

from typing import NotRequired, cast

from sg_ide.context.classify import PromptKind
from sg_ide.context.pack import Pack
from sg_ide.context.profiles import PackProfileName
from sg_ide.models.endpoints import Endpoint, missing_steps
from sg_ide.models.running import Run
from sg_ide.reports import Report
from sg_ide.reports.models import ModelData, ModelTier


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


def run_plan_report(pack: Pack, endpoint: Endpoint, is_named: bool) -> Report[RunData]:
    """What is about to be sent, and where."""
    reason = f"named with --tier in place of {pack.tier.name}" if is_named else pack.tier.reason
    data = RunData(
        kind=pack.kind,
        profile=pack.profile,
        confidence=round(pack.results.confidence, 2),
        estimated_tokens=pack.tokens,
        reason=reason,
        tier=cast(ModelTier, endpoint.use),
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


def run_report(plan: Report[RunData], run: Run) -> Report[RunData]:
    """It has no text, since the answer was streamed."""
    answer, notices = run.reply.text, list(run.reply.notices)
    return Report(
        {**plan.data, "executed": True, "answer": answer, "saved": run.saved, "notices": notices}, ""
    )
