"""The project that the clients are asked about. Each marker can reach the model by one route only."""

PROMPT = "apply_discount rounds the total the wrong way"
BODY = "round(total * remaining_share, 2)"
UNRELATED_BODY = "grams // 500 * parcel_rate"
CONSTRAINT = "Money is never stored as a float"
OWN_RULES = "Name every branch after a river"
FILES = {
    "AGENTS.md": f"# House rules\n\n{OWN_RULES}.\n",
    "shop/pricing.py": (
        f"def apply_discount(total, percent):\n    remaining_share = 1 - percent / 100\n    return {BODY}\n"
    ),
    "post/parcels.py": f"def postage(grams, parcel_rate):\n    return {UNRELATED_BODY}\n",
}
