# conda env create -f environment.yml && conda activate tot-lab && tot-lab start
name: tot-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.21
  - beautifulsoup4>=4.10
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - jupyterlab>=4.0
  - latex2mathml>=3.77
  - matplotlib-base>=3.9
  - mistune>=3.0
  - nbclient>=0.10
  - nbconvert-core>=7.16.5
  - nbformat>=5.9
  - nbval>=0.11
  - networkx>=3.2
  - numpy>=1.26
  - openai>=1.56
  - pandas>=2.2.1
  - pooch>=1.8
  - psutil>=5.9
  - pytest>=8
  - python-graphviz>=0.20
  - scipy>=1.11
  - tqdm>=4.66
  - typer>=0.15
  - pip
  - pip:
      - --editable .  # brings pygraphviz 2, whose wheel carries Graphviz
