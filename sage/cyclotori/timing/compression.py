"""The calls to C that make up compression, so that it can be timed without Python."""

from typing import Any

from cyclotori.fields.exponentiators import KernelExponentiator
from cyclotori.tori.charts import QuadraticChart, SexticChart
from cyclotori.tori.product import Product
from cyclotori.tori.theta import Rational, StablyRational
from cyclotori_native.kernel import Call


def _chart_calls(theta: Any) -> tuple[Any, Any]:
    """Functions that give the call for compressing and for decompressing."""
    if not (isinstance(theta, Rational) and isinstance(theta.chart, QuadraticChart | SexticChart)):
        raise ValueError("compression runs wholly in C, and is timed there, for T_2, T_6 and T_30")
    return theta.chart.encode.call, theta.chart.decode.call


def theta_calls(torus: Any, g: bytes, v: bytes) -> tuple[list[Call], list[Call]]:
    """The calls of theta(g, v), and those of its inverse, which are checked against theta
    itself."""
    theta = torus._theta(None)
    w = theta.forward(g, v)
    if not isinstance(theta, StablyRational) or type(theta.product) is not Product:
        encode, decode = _chart_calls(theta)
        return [encode(g)], [decode(w)]

    (encode_small, decode_small), (encode, decode) = map(_chart_calls, (theta.small, theta.large))
    product, small = theta.product, theta.product.small
    exponentiator = small._exponentiator(None)
    assert isinstance(exponentiator, KernelExponentiator)
    forward = [decode_small(v)]
    forward.append(product.multiply.call(g, forward[-1]()))
    forward.append(encode(forward[-1]()))
    backward = [decode(w)]
    backward.append(product.norm.call(z := backward[-1]()))
    backward.append(exponentiator.power_call(backward[-1](), product.root_exponent))
    one, y = small._arithmetic.one, backward[-1]()
    backward.append(
        Call(exponentiator.plan.kernel, "ct_multiply", len(y), one, y, small._methods.inverse)
    )
    backward += [product.multiply.call(z, backward[-1]()), encode_small(y)]
    if (forward[-1](), backward[-2](), backward[-1]()) != (w, g, v):
        raise ArithmeticError("the timed calls are not those of theta")
    return forward, backward
