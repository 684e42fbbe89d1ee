"""Write `schemas/output/` from the types in `sg_ide/reports/`: `python tools/output_schemas.py`."""

import json
from pathlib import Path

import msgspec

from sg_ide.reports import (
    bench,
    check,
    code,
    config,
    doctor,
    export,
    graph,
    history,
    impact,
    index,
    memory,
    models,
    note,
    pack,
    routes,
    run,
    stats,
    view,
    why,
    wiring,
)
from sg_ide.reports.map import MapData

FOLDER = Path(__file__).parent.parent / "schemas" / "output"

# Each command, and the types that its `--json` can print.
OUTPUTS = {
    "ask": [models.AskData],
    "bench": [bench.BenchData],
    "check": [check.CheckData],
    "config": [config.ConfigData],
    "constraint": [memory.ConstraintChangeData, memory.ConstraintsData, memory.AggregateData],
    "decision": [memory.DecisionsData],
    "doctor": [doctor.DoctorData],
    "expand": [code.ExpandData],
    "get": [code.GetData],
    "graph": [
        graph.CallersData,
        graph.ReferencesData,
        routes.RoutesData,
        graph.CalleesData,
        graph.SymbolsData,
        graph.ExistsData,
        graph.GraphStatsData,
        export.ExportData,
        graph.WrittenData,
    ],
    "history": [history.HistoryData],
    "impact": [impact.ImpactData],
    "index": [index.IndexData],
    "log": [memory.LogData, memory.ClearedData],
    "map": [MapData],
    "note": [note.NotesData],
    "overview": [code.OverviewData],
    "route": [pack.PackData],
    "run": [run.RunData],
    "search": [code.SearchData],
    "stats": [stats.StatsData],
    "status": [index.StatusData],
    "summarize": [models.SummarizeData],
    "import": [wiring.ImportData],
    "unwire": [wiring.UnwireData],
    "view": [view.ViewData],
    "warm": [models.WarmData],
    "why": [why.WhyData],
    "wire": [wiring.WireData],
}


def schema_text(command: str) -> str:
    choices, definitions = msgspec.json.schema_components(OUTPUTS[command])
    if len(choices) == 1:
        top = definitions.pop(choices[0]["$ref"].rpartition("/")[2])
    else:
        top = {"type": "object", "oneOf": choices}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **top}
    schema["title"] = f"sg-ide {command} --json"
    return json.dumps(schema | ({"$defs": definitions} if definitions else {}), indent=2) + "\n"


if __name__ == "__main__":
    for name in OUTPUTS:
        (FOLDER / f"{name}.schema.json").write_bytes(schema_text(name).encode())
