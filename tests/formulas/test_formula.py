import ctypes
import re
import subprocess
from fractions import Fraction

import pytest
from sage.all import GF, QQ, ZZ, Integer, PolynomialRing, dumps, loads, matrix

from cyclotori import Certificate, Formula, GenericTorus, named_formulas
from cyclotori_native.kernel import from_words, to_words
from cyclotori_native.toolchain import command_line

R = PolynomialRing(ZZ, "x, y")
X, Y = R.gens()
CIRCLE = [X**2 + Y**2 - 1]


def t2_square(x, y):
    xx = x**2
    return xx + xx - 1, (x + y) ** 2 - 1


def test_one_function_is_run_proved_and_counted():
    f = Formula(t2_square)
    assert f(GF(7)(2), GF(7)(2)) == (0, 1)
    assert f(matrix(2, 2, 1), matrix(2, 2, 0)) == (1, 0)
    certificate = f.prove([X**2 - Y**2, 2 * X * Y], modulo=CIRCLE)
    assert certificate.cofactors() == [[1], [1]]
    assert certificate.verify()
    assert f.cost() == {"M": 0, "S": 2, "I": 0, "D": 2, "A": 4, "A0": 3, "A1": 1, "A2": 0}
    assert loads(dumps(named_formulas("i-square").compile(7)))(1, 2) == (4, 4)


def test_a_wrong_formula_is_rejected_with_its_difference():
    with pytest.raises(
        ValueError, match=r"output 0 is wrong: the difference x\^2 \+ y\^2 - 1 remains"
    ):
        Formula(t2_square).prove([X**2 - Y**2, 2 * X * Y])
    with pytest.raises(ValueError, match=r"output 1 is wrong: the difference x\*y remains"):
        Formula(t2_square).prove([X**2 - Y**2, X * Y], modulo=CIRCLE)


def test_a_proof_over_the_rationals_alone_is_rejected():
    with pytest.raises(ValueError, match="not in characteristic 2"):
        Formula(lambda x, y: (x * x,)).prove([X * Y], modulo=[2 * X - 2 * Y])


def test_cofactors_over_the_integers_are_found_where_the_first_are_fractions():
    assert Formula(lambda x, y: (x * y * y,)).prove([R(0)], modulo=[2 * X, 3 * X]).verify()


def test_a_forged_certificate_does_not_verify():
    assert not Certificate([X], [Y], [[R(1)]]).verify()
    assert not Certificate([X], [2 * X], [[R.change_ring(QQ)(1) / 2]]).verify()


def test_division():
    certificate = Formula(lambda x, y: ((1 - x * x) / y, x / 2)).prove([Y, X / 2], modulo=CIRCLE)
    assert certificate.denominators() == [Y, 2]
    with pytest.raises(ValueError, match="which the relations kill"):
        Formula(lambda x, y: (x / (x * x + y * y - 1),)).prove([X / CIRCLE[0]], modulo=CIRCLE)


def test_targets_in_the_forms_that_users_have():
    x = PolynomialRing(ZZ, "x").gen()
    assert Formula(lambda x: (x - 1) * (x + 1)).prove(x**2 - 1).verify()
    assert Formula(lambda *v: (v[0] * v[1], 1)).prove([X * Y, 1], modulo=R.ideal(CIRCLE)).verify()
    a = GenericTorus(4, 3).generic_element()
    assert Formula(t2_square).prove(a * a, GenericTorus(4, 3).relations()).verify()


@pytest.mark.parametrize(
    ("function", "counts"),
    [
        (lambda a: (3 * a, Integer(5) * a, -a * 1000), {"M": 0, "S": 0}),
        (lambda a: (2**200 * a,), {"M": 1}),
        (lambda a: (a * a, a**5), {"M": 1, "S": 3, "D": 4}),
        (lambda a, b: (a / b, ~a, b**-2), {"M": 1, "S": 1, "I": 3}),
        (lambda a, b, c: (sum([a * b, b * c, c * a]),), {"M": 3, "D": 1, "A": 2}),
    ],
)
def test_costs(function, counts):
    assert {unit: Formula(function).cost()[unit] for unit in counts} == counts


@pytest.mark.parametrize("p", [2, 3, 101, 2**61 - 1, 2**64 - 59, 2**255 - 19, 2**521 - 1])
def test_compiled_formulas_match_the_field(backend, p):
    def function(a, b):
        return a * b - 3, (a + 2 * b) ** 2 * Fraction(1, 7), -a, a / (b * b + b + 1) * QQ((5, 7))

    kernel, field = Formula(function).compile(p), GF(p)
    assert kernel.backend() == (backend if p > 2**512 else backend.replace("ifma", "avx2"))
    values = [0, 1, -1, p, p + 5, -(2**600), *(int(field.random_element()) for _ in range(6))]
    for a in values:
        for b in values:
            x, y = field(a), field(b)
            if y * y + y + 1:
                expected = (x * y - 3, (x + 2 * y) ** 2 / 7, -x, 5 * x / (y * y + y + 1) / 7)
                assert kernel(a, b) == tuple(map(int, expected)), (a, b)
            else:
                with pytest.raises(ZeroDivisionError):
                    kernel(a, b)


def test_to_c_stands_alone_and_keeps_a_name_as_text(tmp_path):
    source = Formula(lambda a, b: (a * b + 5,), name="*/ #error é\n\\").to_c()
    command = [*command_line("c", ("-Werror",), ()), "-o", tmp_path / "formula.so"]
    subprocess.run(command, input=source, text=True, check=True)
    library, p = ctypes.CDLL(tmp_path / "formula.so"), 2**255 - 19
    library.ct_new.restype = ctypes.c_void_p
    r_squared = pow(2, int(re.search(r"2\^(\d+) and the constants \(5\)", source)[1]), p)
    context = ctypes.c_void_p(library.ct_new(to_words([4]) + to_words([p, r_squared, 5], 4)))
    out = ctypes.create_string_buffer(32)
    assert library.ct_evaluate(context, out, to_words([p - 2, 2**200], 4), None, 1) == 0
    library.ct_free(context)
    assert from_words(out.raw, 4) == [(5 - 2**201) % p]


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Formula(3), TypeError, "made from a function"),
        (lambda: Formula(lambda a: (a if a else 1,)).cost(), TypeError, "branch"),
        (lambda: Formula(lambda a: (1 if a == 0 else a,)).cost(), TypeError, "branch"),
        (lambda: Formula(lambda a: (a * 0.5,)).cost(), TypeError, "constant 0.5"),
        (lambda: Formula(lambda a: (a + GF(7)(2),)).cost(), TypeError, "every ring"),
        (lambda: Formula(lambda a: (a ^ 2,)).cost(), TypeError, r"write \*\*"),
        (lambda: Formula(lambda a: (a**a,)).cost(), TypeError, "exponent"),
        (lambda: Formula(lambda a: None).cost(), TypeError, "returned nothing"),
        (lambda: Formula(lambda *a: a).cost(), TypeError, "inputs=n"),
        (lambda: Formula(lambda a: (a ** (2**60000),)).cost(), ValueError, "limit"),
        (lambda: Formula(lambda a: (a,)).prove([X]), ValueError, "1 inputs, but .* 2 variables"),
        (lambda: Formula(t2_square).prove([X]), ValueError, "2 outputs, but the target has 1"),
        (lambda: Formula(t2_square).prove(GF(5)["x, y"].gens()), TypeError, "over ZZ or QQ"),
        (lambda: Formula(t2_square).compile(15), ValueError, "not prime"),
        (lambda: Formula(lambda a: (a / 14,)).compile(7), ValueError, "no value modulo 7"),
        (lambda: Formula(t2_square).compile(7)(1), TypeError, "takes 2 inputs"),
        (lambda: Formula(t2_square).compile(7)(1, 0.5), TypeError, "must be an integer"),
        (lambda: Formula(t2_square).compile(7)(1, GF(5)(1)), ValueError, "modulo 5, not 7"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()


@pytest.mark.parametrize("name", named_formulas())
def test_a_named_formula_is_proved_and_a_slightly_wrong_one_is_not(name):
    formula = named_formulas(name)
    certificate = formula.certificate()
    assert certificate.verify()

    def wrong(*values):
        *outputs, last = formula(*values)
        return (*outputs, last + values[0])

    with pytest.raises(ValueError, match="is wrong"):
        Formula(wrong).prove(formula.target(), certificate.relations())
