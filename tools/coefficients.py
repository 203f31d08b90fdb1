#!/usr/bin/env python3
"""Derives the constants and polynomials of the math formulas and writes them as C++. Needs mpmath."""

import argparse
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpmath import mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

Real = Any  # mpmath's numbers have no annotations.
Function = Callable[[Real], Real]

OUTPUT = Path(__file__).resolve().parent.parent / "optimized/include/serrate/detail/math/coefficients.inc"
FLOAT = 24
DOUBLE = 53
NODES = 96
REWEIGHTINGS = 16

mp.prec = 256


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def split(value: Real, *widths: int) -> list[Real]:
    """Pieces with the given numbers of bits, each the nearest to what the earlier ones leave."""
    pieces: list[Real] = []
    for bits in widths:
        pieces.append(rounded(value - sum(pieces), bits))
    return pieces


def factors(value: Real, bits: int) -> list[Real]:
    """Two numbers whose exact product is far nearer to value than one number can be."""
    candidates = [1 + mp.ldexp(step, 1 - bits) for step in range(1024)]
    first = min(candidates, key=lambda factor: abs(factor * rounded(value / factor, bits) - value))
    return [first, rounded(value / first, bits)]


def products(left: list[Real], right: list[Real]) -> list[Real]:
    return [a * b for a, b in zip(left, right, strict=True)]


@dataclass(frozen=True)
class Fit:
    """A polynomial to find. The weight turns its error into the error that the formula cares about."""

    function: Function
    weight: Function
    low: Real
    high: Real
    terms: int

    def solve(self, bits: int) -> tuple[list[Real], Real]:
        """The coefficients, lowest first, and the largest weighted error at the nodes."""
        middle, radius = mp.mpf(self.high + self.low) / 2, mp.mpf(self.high - self.low) / 2
        nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
        weights = [self.weight(x) for x in nodes]
        targets = products(weights, [self.function(x) for x in nodes])
        columns = [products(weights, [x**power for x in nodes]) for power in range(self.terms)]
        rows = list(zip(*columns, strict=True))

        def errors(coefficients: list[Real]) -> list[Real]:
            return [abs(mp.fdot(row, coefficients) - target) for row, target in zip(rows, targets, strict=True)]

        # Lawson's iteration: least squares tends to minimax as the worst nodes gain emphasis.
        emphasis = [mp.one] * NODES
        for _ in range(REWEIGHTINGS):
            stressed = [products(column, emphasis) for column in columns]
            gram = mp.matrix([[mp.fdot(row, column) for column in columns] for row in stressed])
            moments = mp.matrix([mp.fdot(row, targets) for row in stressed])
            emphasis = products(emphasis, errors(list(mp.lu_solve(gram, moments))))
            total = mp.fsum(emphasis)
            emphasis = [share / total for share in emphasis]

        # Rounding one coefficient at a time lets the later ones make up for it.
        coefficients: list[Real] = []
        for k in range(self.terms):
            coefficients.append(rounded(mp.lu_solve(gram[k:, k:], moments[k:, 0])[0], bits))
            moments -= gram[:, k] * coefficients[k]
        return coefficients, max(errors(coefficients))


def literal(value: Real) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}"


def constants(names: str, values: Callable[[int], list[Real]]) -> str:
    return "".join(
        f"template <class V>\nconstexpr double {name} = kIsFloat<V> ? {literal(single)} : {literal(double)};\n"
        for name, single, double in zip(names.split(), values(FLOAT), values(DOUBLE), strict=True)
    )


def double_constants(names: str, values: list[Real]) -> str:
    return "".join(
        f"constexpr double {name} = {literal(value)};\n" for name, value in zip(names.split(), values, strict=True)
    )


def wrap(code: str, first_indent: int, indent: int) -> str:
    return textwrap.fill(code, 120, initial_indent=" " * first_indent, subsequent_indent=" " * indent)


def evaluation(fit: Fit, bits: int, indent: int) -> str:
    coefficients, error = fit.solve(bits)
    call = "return polynomial("
    lines = wrap(f"{call}x, {', '.join(map(literal, coefficients))});", indent, indent + len(call))
    return f"{' ' * indent}// Error 2^{float(mp.log(error, 2)):.1f}.\n{lines}\n"


def function_template(name: str, meaning: str, body: str) -> str:
    return f"// {meaning}\ntemplate <class V>\nSERRATE_LANEWISE V {name}(V x) {{\n{body}}}\n"


def polynomial(name: str, meaning: str, fit: Callable[[int], Fit]) -> str:
    single, double = (evaluation(fit(bits), bits, 4) for bits in (FLOAT, DOUBLE))
    return function_template(name, meaning, f"  if constexpr (kIsFloat<V>) {{\n{single}  }} else {{\n{double}  }}\n")


def odd_tail(function: Function, limit: Real, terms: int) -> Fit:
    """P such that function(t) = t + t^3 P(t^2) up to the limit, by relative error."""
    return Fit(
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
        0,
        limit**2,
        terms,
    )


def pick(bits: int, single: Real, double: Real) -> Real:
    return single if bits == FLOAT else double


def even_tail(function: Function, limit: Real, terms: int) -> Fit:
    """P such that function(t) = 1 + t^2 P(t^2) up to the limit, by relative error."""
    return Fit(lambda x: (function(mp.sqrt(x)) - 1) / x, lambda x: x / function(mp.sqrt(x)), 0, limit**2, terms)


def with_margin(limit: Real) -> Real:
    """An argument reduction picks its multiple with a rounded factor, so it can overshoot a little."""
    return limit * (1 + mp.ldexp(1, -12))


def exponential() -> Iterator[str]:
    limit = with_margin(mp.ln2 / 2)

    def exp_tail(x: Real) -> Real:
        return (mp.expm1(x) - x) / x**2

    yield constants("kLn2 kLn2Low", lambda bits: split(mp.ln2, bits, bits))
    yield constants("kLog2E", lambda bits: split(1 / mp.ln2, bits))
    yield polynomial(
        "exp_tail",
        "exp(x) = 1 + x + x^2 P(x) for |x| <= ln(2)/2.",
        lambda bits: Fit(exp_tail, lambda x: x**2 / mp.exp(x), -limit, limit, pick(bits, 5, 10)),
    )
    yield polynomial(
        "expm1_tail",
        "expm1(x) = x + x^2 P(x) for |x| <= ln(2)/2.",
        lambda bits: Fit(exp_tail, lambda x: x**2 / abs(mp.expm1(x)), -limit, limit, pick(bits, 6, 11)),
    )
    yield polynomial(
        "sinh_tail",
        "sinh(t) = t + t^3 P(t^2) for |t| <= ln(2)/2.",
        lambda bits: odd_tail(mp.sinh, limit, pick(bits, 3, 5)),
    )
    yield polynomial(
        "cosh_tail",
        "cosh(t) = 1 + t^2 P(t^2) for |t| <= ln(2)/2.",
        lambda bits: even_tail(mp.cosh, limit, pick(bits, 3, 5)),
    )
    yield polynomial(
        "coth_tail",
        "t coth(t) = 1 + t^2 P(t^2) for |t| <= ln(2)/4.",
        lambda bits: even_tail(lambda t: t * mp.coth(t), limit / 2, pick(bits, 2, 5)),
    )


def logarithmic() -> Iterator[str]:
    limit = with_margin((mp.sqrt(2) - 1) / (mp.sqrt(2) + 1))

    def log_tail(scale: Real, terms: int) -> Fit:
        fit = odd_tail(mp.atanh, limit, terms)
        return Fit(lambda x: scale * fit.function(x), lambda x: fit.weight(x) / scale, fit.low, fit.high, terms)

    def beyond_cube(x: Real) -> Real:
        return 2 * (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1 - x / 3) / x**2

    yield constants("kSqrtHalf", lambda bits: split(mp.sqrt(0.5), bits))
    yield constants("kLog2ELow", lambda bits: split(1 / mp.ln2, bits, bits)[1:])
    yield polynomial(
        "log_tail",
        "log(m) = 2 s + s^3 P(s^2) for s = (m - 1) / (m + 1) and m within a factor sqrt(2) of 1.",
        lambda bits: log_tail(2, pick(bits, 3, 7)),
    )
    yield polynomial(
        "log2_tail",
        "log2(m) = 2 log2(e) s + s^3 P(s^2), likewise.",
        lambda bits: log_tail(2 / mp.ln2, pick(bits, 3, 7)),
    )
    yield constants("kTwoThirds kTwoThirdsLow", lambda bits: split(mp.mpf(2) / 3, bits, bits))
    yield polynomial(
        "long_log_tail",
        "log(m) = 2 s + 2/3 s^3 + s^5 P(s^2), likewise, to more bits than an element has.",
        lambda bits: Fit(beyond_cube, lambda x: x**2 / 2, 0, limit**2, pick(bits, 3, 7)),
    )


def trigonometric() -> Iterator[str]:
    limit = with_margin(mp.pi / 4)

    def angle_bits(bits: int) -> Real:
        return pick(bits, 12, 23)

    def t_cot_t(t: Real) -> Real:
        return t * mp.cot(t)

    yield constants("kHalfPi kHalfPiLow", lambda bits: split(mp.pi / 2, bits, bits))
    yield constants("kTwoOverPi", lambda bits: split(2 / mp.pi, bits))
    yield (
        "// kHalfPiLow in two pieces. The first is short, so that its product with n up to the limit is exact.\n"
        + constants(
            "kHalfPiSecond kHalfPiThird", lambda bits: split(mp.pi / 2, bits, bits - angle_bits(bits), bits)[1:]
        )
        + constants("kAngleLimit", lambda bits: [2 ** angle_bits(bits)])
    )
    yield two_over_pi_digits()
    yield polynomial(
        "sin_tail", "sin(t) = t + t^3 P(t^2) for |t| <= pi/4.", lambda bits: odd_tail(mp.sin, limit, pick(bits, 3, 6))
    )
    yield polynomial(
        "cos_tail", "cos(t) = 1 + t^2 P(t^2) for |t| <= pi/4.", lambda bits: even_tail(mp.cos, limit, pick(bits, 4, 7))
    )
    yield polynomial(
        "cot_tail",
        "t cot(t) = 1 + t^2 P(t^2) for |t| <= pi/4.",
        lambda bits: even_tail(t_cot_t, limit, pick(bits, 4, 9)),
    )


def two_over_pi_digits() -> str:
    count = 22  # Enough for 2^-128 of a quarter turn in the largest double.
    with mp.workprec((count + 2) * DOUBLE):
        digits = [mp.floor(mp.ldexp(mp.frac(mp.ldexp(2 / mp.pi, DOUBLE * i)), DOUBLE)) for i in range(count)]
    table = wrap(", ".join(literal(mp.ldexp(digit, -DOUBLE)) for digit in digits) + "};", 6, 6)
    return (
        "// 2/pi is the sum of two_over_pi_digit(i) 2^(-53 i).\n"
        f"constexpr int kTwoOverPiDigitCount = {count};\n"
        "SERRATE_HIDDEN SERRATE_LANEWISE double two_over_pi_digit(int i) {\n"
        f"  static constexpr double kDigits[kTwoOverPiDigitCount] = {{\n{table}\n  return kDigits[i];\n}}\n"
    )


def inverse_trigonometric() -> Iterator[str]:
    atan_limit = mp.mpf(35) / 64  # Just above tan(1/2).
    yield constants("kHalfPiFactor kHalfPiCofactor", lambda bits: factors(mp.pi / 2, bits))
    yield polynomial(
        "asin_tail",
        "asin(t) = t + t^3 P(t^2) for |t| <= 1/2.",
        lambda bits: odd_tail(mp.asin, 0.5, pick(bits, 5, 12)),
    )
    yield double_constants("kAtanTailLimit", [atan_limit])
    yield polynomial(
        "atan_tail",
        "atan(t) = t + t^3 P(t^2) for |t| <= kAtanTailLimit.",
        lambda bits: odd_tail(mp.atan, atan_limit, pick(bits, 6, 13)),
    )


def error_function() -> Iterator[str]:
    border = mp.mpf(27) / 32

    def saturation(bits: int) -> Real:
        return mp.mpf(pick(bits, 4, 6))

    def small_ratio(x: Real) -> Real:
        return mp.erf(mp.sqrt(x)) / mp.sqrt(x)

    def erfc_exponent(bits: int) -> Fit:
        # The floor keeps the far end near enough that erf rounds to 1 there.
        floor = mp.ldexp(1, -bits)
        return Fit(
            lambda x: mp.log(4 * mp.erfc(border + x), 2),
            lambda x: mp.ln2 * (mp.erfc(border + x) + floor),
            0,
            saturation(bits) - border,
            pick(bits, 7, 19),
        )

    yield double_constants("kErfBorder", [border]) + constants("kErfSaturation", lambda bits: [saturation(bits)])
    yield polynomial(
        "erf_tail",
        "erf(t) = t + t P(t^2) for |t| <= kErfBorder.",
        lambda bits: Fit(lambda x: small_ratio(x) - 1, lambda x: 1 / small_ratio(x), 0, border**2, pick(bits, 6, 12)),
    )
    yield polynomial("erfc_exponent", "erfc(kErfBorder + x) = 2^P(x) / 4 up to kErfSaturation.", erfc_exponent)
    yield polynomial(
        "exp2_tail",
        "2^x = 1 + x P(x) for |x| <= 1/2.",
        lambda bits: Fit(lambda x: (2**x - 1) / x, lambda x: abs(x) / 2**x, -0.5, 0.5, pick(bits, 6, 11)),
    )


def algebraic() -> Iterator[str]:
    def from_below(bits: int) -> Fit:
        shortfall = mp.mpf(2) ** pick(bits, -15.75, -21)  # A little more than the error of the fit.
        return Fit(lambda x: (1 - shortfall) / mp.sqrt(x), mp.sqrt, 3 / 4, 27 / 32, pick(bits, 3, 4))

    yield polynomial("rsqrt_of_seed_ratio", "P(x) is just under 1/sqrt(x) for 3/4 <= x <= 27/32.", from_below)


def source() -> str:
    families = [exponential, logarithmic, trigonometric, inverse_trigonometric, error_function, algebraic]
    heading = "// Written by tools/coefficients.py. Do not edit.\n// clang-format off\n"
    return "\n".join([heading, *(definition for family in families for definition in family())])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the file is stale")
    if not parser.parse_args().check:
        OUTPUT.write_text(source())
    elif not OUTPUT.exists() or OUTPUT.read_text() != source():
        print(f"{OUTPUT} is stale: run tools/coefficients.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
