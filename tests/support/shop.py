"""A small project to ask about."""

RULE = "Money is always integer cents."
DISCOUNT_PROMPT = "make apply_discount accept a coupon"
DISCOUNT_BODY = "return total - total * percent // 100"
REFUND_BODY = 'return gateway.send("refund", order.id, order.paid)'

FILES = {
    ".sg/constraints.md": f"- {RULE}\n",
    "shop/__init__.py": "",
    "shop/pricing.py": f'''\
def apply_discount(total, percent):
    """Take a percentage off a price."""
    if percent > 100:
        raise ValueError("percent out of range")
    {DISCOUNT_BODY}


def add_vat(total, country):
    return total + total * RATES[country] // 100
''',
    "shop/cart.py": """\
from shop.pricing import apply_discount


def checkout(cart):
    return apply_discount(sum(line.cents for line in cart.lines), cart.rebate)
""",
    "shop/refunds.py": f'''\
def issue_refund(order, gateway):
    """Pay an order back."""
    {REFUND_BODY}
''',
    "shop/shipping.py": """\
def estimate_delivery(parcel, carrier):
    return carrier.days_for(parcel.weight, parcel.postcode)
""",
    "accounts/login.py": """\
def verify_credentials(user, attempt):
    return user.hashed == stretch(attempt, user.salt)
""",
    "tests/test_pricing.py": """\
from shop.pricing import apply_discount


def test_half_price():
    assert apply_discount(200, 50) == 100
""",
}
