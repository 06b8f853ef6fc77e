name: cyclotori
channels:
  - conda-forge
dependencies:
  - python=3.13
  - sagelib=10.9
  - pari=2.17
  - libflint=3.3
  - gmp=6.3
  - ntl=11.6
  - fpylll=0.6
  - conway-polynomials=0.10
  - ipywidgets=8.1
  - matplotlib=3.11
  - cryptography=50.0
  - c-compiler=2.0
  - cxx-compiler=2.0
  - gmpy2=2
  # Searches on a cluster
  - distributed=2026.8
  # Peers of the benchmarks
  - openssl=3
  - cryptopp=8.9
  # The manual and the notebooks
  - sphinx=9.1
  - myst-parser=5.0
  - jupytext=1.19
  - notebook=7.6
  # Installing and testing
  - pip
  - hatchling=1.32
  - editables=0.6
  - pytest=9.1
  - pytest-xdist=3
  - ruff=0.16
  - mypy=1.20
