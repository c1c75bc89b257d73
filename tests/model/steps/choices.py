"""Random values that several steps need."""

from decimal import Decimal
from fractions import Fraction


def text(number):
    return f"{Decimal(number.numerator) / number.denominator:f}"


def some_quantity(random, most=8):
    return Fraction(random.randint(1, most * 8), 8) if random.random() < 0.3 else random.randint(1, most)


def some_of(random, candidates, most):
    return random.sample(candidates, random.randint(0, min(most, len(candidates))))


def mostly(random, candidates, is_apt):
    """One that a step applies to, now and then one that it does not, or None."""
    apt = [each for each in candidates if is_apt(each) or random.random() < 0.05]
    return random.choice(apt) if apt else None
