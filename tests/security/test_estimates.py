import pytest

from cyclotori import Torus, find_subgroup, named_parameters
from cyclotori.security.estimates import estimate_field


def rows(group):
    return {row[0]: row[1:] for row in group.security().rows}


def test_the_calibration_and_the_usual_ratings_of_prime_fields():
    bits = [estimate_field(2**size - 1, 1).bits for size in (1024, 2048, 3072)]
    assert bits[2] == 128 and 70 <= bits[0] <= 82 and 100 <= bits[1] <= 112


def test_the_first_set_of_the_tori_paper():
    group = named_parameters("tori-table-2")[0]
    found = rows(group)
    assert (group.security().verdict, group.security().field_bits) == ("broken", 932)
    assert 76 <= found["Pollard's rho"][0] <= 80 and ": 31," in found["small subgroups"][1]
    assert found["index calculus in the torus"][0] == "unknown"


@pytest.mark.parametrize("name", named_parameters())
def test_nothing_is_called_secure_and_t30_is_never_rated_by_one_sieve(name):
    for group in named_parameters(name):
        assert "secure" not in repr(group.security()) and "obsolete" in repr(group.security())
        assert (group.degree() == 30) == ("index calculus in the torus" in rows(group))
        assert (group.degree() == 30) == ("function field sieve" in rows(group))


def test_a_subgroup_of_a_subfield_is_rated_there():
    group = Torus(6, 11).subgroup(3)
    assert group.security().field_bits == 7 and "proper subfield" in rows(group)["subfield"][1]
    q = find_subgroup(1, 700, 256, seed=1)
    assert Torus(1, q.base_field().order() ** 6).subgroup(q.order()).security().verdict == "broken"


def test_a_small_characteristic_or_a_short_order_is_broken():
    assert "quasi-polynomial" in Torus(521, 2).security().title
    assert find_subgroup(6, 512, 100, seed=1).security().verdict == "broken"
    assert Torus(6, 11).subgroup(1).security().verdict == "broken"
