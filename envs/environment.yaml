# From the checkout: conda env create --file envs/environment.yaml
name: speechsyntax
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable ..
