import json
import signal
import time
from math import log2, prod

import pytest
from sage.all import ZZ, cyclotomic_value, is_prime, prime_range

from cyclotori import (
    AMNS,
    SearchExhausted,
    find_subgroup,
    generate_parameters,
    load_parameters,
    named_parameters,
    parameter_recipe,
    verify_parameters,
)
from cyclotori.parameters import sieve
from cyclotori.parameters.named import named_document
from cyclotori.parameters.requests import make_request
from cyclotori.parameters.strategies import Goal, Sieve
from cyclotori_experiments import cli
from cyclotori_native import workers

T30 = {"n": 30, "q_bits": 32, "l_bits": 160, "seed": 1}
COMMAND = ["generate", "torus", "--n", "30", "--q-bits", "32", "--l-bits", "160", "--seed", "1"]
SLOW = ["generate", "torus", "--n", "6", "--q-bits", "600", "--l-bits", "200", "--count", "40"]


def pairs(groups):
    return [(int(group.base_field().order()), int(group.order())) for group in groups]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def sets_in(path):
    return json.loads(path.read_bytes())["sets"] if path.exists() else []


@pytest.mark.parametrize(
    ("n", "first", "step"), [(30, 2**31 + 17, 198), (7, 2**70 + 3, 58), (2, 2**40 + 1, 2)]
)
def test_the_sieve_against_factoring(backend, n, first, step):
    segment = sieve.Segment(first, step, 1500, 8, 40, 30)
    levels = {}
    for q in range(first, first + 1500 * step, step):
        value = ZZ(cyclotomic_value(n, q))
        primes = [int(p) for p in prime_range(3000) if value % p == 0 and p % n == 1 and step % p]
        if (
            8 <= (level := sum(round(log2(p)) for p in primes)) <= 40
            and ZZ(q).trial_division(4096) == q
        ):
            levels[q] = level, primes
    best = sorted(sorted(levels, key=lambda q: -levels[q][0])[:30])
    assert sieve.sieve(n, 3000, segment) == [(q, levels[q][1]) for q in best] != []


@pytest.mark.parametrize(
    ("method", "sizes"),
    [
        ("l-first", (6, 80, 60)),
        ("q-first", (10, 32, 110)),
        ("ecm", (10, 32, (70, 80))),
        ("sieve", (10, 48, 120)),
    ],
)
def test_each_method(tmp_path, method, sizes):
    options = dict(zip(("n", "q_bits", "l_bits"), sizes), method=method, seed=2)
    groups = generate_parameters("torus", count=3, out=tmp_path / "f", **options)
    assert len(set(groups)) == 3 and groups[0] is find_subgroup(**options)
    assert (
        load_parameters(tmp_path / "f") == groups
        and verify_parameters(tmp_path / "f", prove=True)["ok"]
    )


def test_the_default_prefers_a_tuned_kernel():
    assert all(find_subgroup(30, bits, seed=1).backend() != "flint" for bits in (32, 64, 70))


@pytest.mark.parametrize(("residue", "modulus"), [(3, 31), (2, 31), (17, 61)])
def test_the_sieve_finds_the_sets_of_its_segment_whatever_factor_the_class_forces(residue, modulus):
    """31 divides Phi_30(q) for every q = 3 mod 31, and for no q = 2 mod 31."""
    strategy = Sieve(Goal(30, 32, 224, 228, (residue,), modulus))
    first, step, _ = strategy._progression("1", 0, None)
    small = prod(p for p in prime_range(2**16) if p % 30 == 1)
    expected = []
    for q in filter(is_prime, range(first, first + step * 2**16, step)):
        value = cyclotomic_value(30, ZZ(q))
        l = value // value.gcd(small)
        if 224 <= l.nbits() <= 228 and l.is_pseudoprime():
            expected.append((q, l))
    assert set(strategy.run("1", 0)) >= set(expected) != set()


def test_any_number_of_workers_gives_the_same_sets():
    assert generate_parameters("torus", count=30, **T30) == generate_parameters(
        "torus", count=30, jobs=3, **T30
    )
    options = {"n": 4, "bits": 100, "count": 4, "seed": "word"}
    assert generate_parameters("amns", **options) == generate_parameters("amns", jobs=2, **options)
    with pytest.raises(ValueError, match="cannot hold"):
        generate_parameters("amns", n=4, bits=1000, jobs=2)


def test_number_systems(capsys, tmp_path):
    p = 2**127 - 1
    systems = generate_parameters("amns", prime=p, count=3)
    assert systems[0] is AMNS.for_prime(p) and [s.degree() for s in systems] == [3, 4, 5]
    assert cli.main(["generate", "amns", "--prime", hex(p), "--json"]) == 0
    output, errors = capsys.readouterr()
    (tmp_path / "f").write_text(output)
    assert load_parameters(tmp_path / "f") == systems[:1] and "Security" in errors
    [field] = generate_parameters("amns", extension=4, bits=100, seed=1)
    assert (field.degree(), field.method()) == (4, "float")


def test_a_search_goes_on_and_overwrites_nothing(tmp_path, capsys):
    path, expected = tmp_path / "f.json", generate_parameters("torus", count=9, **T30)
    generate_parameters("torus", count=2, out=path, **T30)
    document = json.loads(path.read_bytes())
    document["note"], document["sets"][0]["name"] = "mine", "first"
    path.write_text(json.dumps(document))
    assert generate_parameters("torus", count=9, out=path, **T30 | {"seed": None}) == expected
    saved = path.read_bytes()
    assert (json.loads(saved)["note"], sets_in(path)[0]["name"]) == ("mine", "first")
    assert generate_parameters("torus", count=3, out=path, **T30) == expected[:3]
    (other := tmp_path / "other").write_text("notes")
    for out, options in ((path, ["--seed", "2"]), (path, ["--l-bits", "161"]), (other, [])):
        assert cli.main([*COMMAND, *options, "--out", str(out)]) == 2
        assert "exists" in capsys.readouterr().err
    assert (path.read_bytes(), other.read_text()) == (saved, "notes")


@pytest.mark.parametrize(
    ("stop", "status", "jobs"), [(signal.SIGINT, 130, 2), (signal.SIGKILL, -9, 1)]
)
def test_the_same_command_after_an_interrupt(python, tmp_path, capsys, stop, status, jobs):
    path = tmp_path / "f.json"
    process = python("-m", "cyclotori_experiments", *SLOW, "--jobs", jobs, "--out", path)
    wait_for(lambda: sets_in(path))
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1] and process.returncode == status
    assert 0 < len(sets_in(path)) < 40
    seed = json.loads(path.read_bytes())["search"]["seed"]
    assert cli.main([*SLOW, "--out", str(path)]) == 0
    assert load_parameters(path) == generate_parameters(
        "torus", n=6, q_bits=600, l_bits=200, count=40, seed=seed
    )


def test_a_cluster_that_loses_a_worker(python, tmp_path):
    def dask(*arguments):
        return python(
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--scheduler-file",
            "cluster",
            "--dashboard-address",
            "127.0.0.1:0",
        )

    cluster = [dask("scheduler", "--port", 0)]
    try:
        cluster += [dask("worker", "--nthreads", 1, "--no-nanny") for _ in range(2)]
        wait_for(
            lambda: (
                (tmp_path / "cluster").exists() and (tmp_path / "cluster").read_text().endswith("}")
            )
        )
        address, path = json.loads((tmp_path / "cluster").read_text())["address"], tmp_path / "f"
        search = python(
            "-m", "cyclotori_experiments", *SLOW, "--seed", 5, "--scheduler", address, "--out", path
        )
        wait_for(lambda: sets_in(path))
        cluster[1].kill()
        assert len(sets_in(path)) < 40
        assert search.communicate(timeout=120)[0].count("Security") == 40
    finally:
        for process in cluster:
            process.kill()
            process.communicate()
    assert load_parameters(path) == generate_parameters(
        "torus", n=6, q_bits=600, l_bits=200, count=40, seed=5
    )


def test_a_process_that_dies_or_grows_is_replaced(tmp_path, monkeypatch):
    (tmp_path / "fragile.py").write_text(
        "import os, pathlib\nfrom cyclotori_native import workers\n"
        "def handle(task):\n"
        "    if task == 'grow':\n        workers._MOST_RESIDENT_BYTES = 0\n"
        "    elif task == 'always' or not pathlib.Path(task).exists():\n"
        "        task == 'always' or pathlib.Path(task).touch()\n        raise SystemExit('ouch')\n"
        "    return os.getpid()\nworkers.serve(handle)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with workers.local_pool("fragile", 1) as pool:
        once = str(tmp_path / "once")
        first, same, next_one = (pool.submit(task).result() for task in (once, "grow", once))
        assert first == same != next_one
        with pytest.raises(RuntimeError, match="3 times on one task: ouch"):
            pool.submit("always").result()


def test_more_sets_than_exist(tmp_path, capsys):
    every = {
        (q, l)
        for q in prime_range(128, 256)
        for l in cyclotomic_value(6, q).prime_divisors()
        if l.nbits() == 8
    }
    with pytest.raises(SearchExhausted, match=f"only {len(every)} sets.*every q") as error:
        generate_parameters("torus", n=6, q_bits=8, l_bits=8, count=100, out=tmp_path / "f")
    assert set(pairs(error.value.found)) == every == set(pairs(load_parameters(tmp_path / "f")))

    every = {q for q in range(2**17 + 1, 2**18, 2) if is_prime(q) and is_prime((q + 1) // 2)}
    command = [
        "generate",
        "torus",
        "--n",
        "2",
        "--q-bits",
        "18",
        "--l-bits",
        "17",
        "--count",
        "9999",
        "--json",
    ]
    assert (
        len(every) < 9999 and cli.main([*command[:-3], "--congruence", "1:2", *command[-3:]]) == 2
    )
    output, errors = capsys.readouterr()
    assert {
        int(entry["q"]) for entry in json.loads(output)["sets"]
    } == every and "repeats" in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["torus", "--n", "6", "--q-bits", "32", "--l-bits", "100"], "at most 64 bits"),
        (["torus", "--n", "6", "--q-bits", "32", "--l-bits", "1e2"], "198:202"),
        (["torus", "--n", "6", "--q-bits", "32", "--count", "0"], "count"),
        (["torus", "--n", "6", "--q-bits", "32", "--jobs", "2", "--scheduler", "x"], "not both"),
        (["amns", "--prime", "91"], "not prime"),
        (["amns", "--n", "4"], "give either"),
        (["amns", "--n", "4", "--bits", "1000"], "cannot hold"),
    ],
)
def test_a_hopeless_request_leaves_no_file(tmp_path, capsys, arguments, cause):
    assert cli.main(["generate", *arguments, "--out", str(tmp_path / "f")]) == 2
    errors = capsys.readouterr().err
    assert cause in errors and errors.count("\n") == 1 and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", named_parameters())
def test_named_sets_verify_and_their_seeds_make_them_again(tmp_path, capsys, name):
    assert cli.main(["parameters", name, "--out", str(tmp_path / "f")]) == 0
    assert verify_parameters(tmp_path / "f")["ok"]
    groups, search = named_parameters(name), named_document(name).entries.get("search")
    assert {group.security().verdict == "unbroken" for group in groups} == {
        name[-4:] in ("3072", "5400")
    }
    if name == "t30-64":  # the whole search takes minutes, so run its last task alone
        found = make_request(**search["request"]).run(
            search["seed"], search["phase"], search["task"]
        )
        assert sets_in(tmp_path / "f")[-1] in found
    elif search:
        assert generate_parameters(**parameter_recipe(name)) == groups
        assert groups[0].security().field_bits >= int(name[-4:])
